// The one place that starts a game: the rules, winnable or not, a seed, or today's deal.
import { attributes, button, changeDetector, checkbox, h, setText } from "../dom";
import type { Rules, Switches } from "../protocol";
import { type Panel, panel, traitSwitch } from "./panel";

function select(name: string, choices: Record<string, string>, set: (value: string) => void) {
  const element = h("select", { "data-option": name, tabindex: 0 });
  element.append(...Object.entries(choices).map(([value, text]) => new Option(text, value)));
  element.addEventListener("change", () => set(element.value));
  return element;
}

const named = (text: string, control: HTMLElement) => h("label", { class: "line" }, text, control);
const sizeOf = ({ rows, ranks, suits }: Pick<Rules, "rows" | "ranks" | "suits">) => ({
  rows,
  ranks,
  suits,
});
const same = (a: object, b: object) => JSON.stringify(a) === JSON.stringify(b);

const ACCEPTS = "A seed of one word, a deal's name, a game code or a typed deal";

export default {
  place: "drawer",
  button: ["New", "Start a game", "M10 4v12M4 10h12"],
  create({ link, close }) {
    let rules = link.table.rules;
    const changed = changeDetector();
    const choose = (change: Partial<Rules>) => {
      rules = { ...rules, ...change };
      update();
    };

    const presets = link.table.new.presets.map((preset) => {
      const input = h("input", { type: "radio", name: "rules", "data-preset": preset.name });
      input.addEventListener("change", () => choose({ ...preset.rules, ...sizeOf(rules) }));
      const about = h("small");
      const words = h("span", {}, h("b", {}, preset.title), " ", about);
      return {
        ...preset,
        input,
        about,
        element: h("label", { class: "check preset" }, input, words),
      };
    });
    const size = select("size", {}, (value) =>
      choose(sizeOf(link.table.new.sizes[+value] ?? rules)),
    );
    const counts = Object.fromEntries([1, 2, 3, 4, 5].map((n) => [n, `${n}`]));
    const passes = select("passes", { ...counts, none: "no limit" }, (value) =>
      choose({ passes: Number(value) || null }),
    );
    const draws = { single: "one card", threes: "three cards", spread: "three, onto three wastes" };
    const stock = select("stock", { ...draws, columns: "none: columns" }, (value) =>
      choose({ stock: value }),
    );
    const flags = Object.entries({
      stock_face_up: "The stock's top card is face up",
      overlap: "A card may pair with its only cover",
      store: "A store for one card",
      goal: "Every card must go",
    }).map(([name, text]) => ({
      name: name as keyof Rules,
      ...checkbox(text, { "data-option": name }, (on) =>
        choose({ [name]: name === "goal" ? (on ? "deck" : "pyramid") : on }),
      ),
    }));
    const custom = h(
      "details",
      {},
      h("summary", { tabindex: 0 }, "Other rules"),
      named("Draw ", stock),
      named("Passes ", passes),
      ...flags.map(({ element }) => element),
    );

    const winnable = traitSwitch(link, "winnable_only", "Winnable only");
    const levels = { "": "any difficulty", easy: "easy", medium: "medium", hard: "hard" };
    const difficulty = select("difficulty", levels, (value) =>
      link.set("difficulty", (value || null) as Switches["difficulty"]),
    );
    difficulty.ariaLabel = "Difficulty";
    // Not an input, which would run a pasted deal's rows together.
    const typed = h("textarea", { rows: 1, placeholder: "random", "data-option": "seed" });
    attributes(typed, { tabindex: 0, spellcheck: false, autocapitalize: "off", title: ACCEPTS });
    const understood = h("p", { class: "understood", role: "status" });
    const edited = changeDetector();
    /** Whether Python has yet to answer Deal. The form closes only once that has dealt. */
    let dealing = false;
    /** Whether Python has read the form since it was opened. */
    let touched = false;
    const start = (today: boolean) => {
      if (dealing) return;
      dealing = touched = true;
      edited([rules, typed.value]);
      link.send({ action: "new", rules, today, seed: typed.value });
    };
    typed.addEventListener("input", update);
    typed.addEventListener("keydown", (event) => {
      // Safari ends an IME's composition before its Enter arrives, and marks that by the key code.
      if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
      event.preventDefault();
      start(false);
    });

    const element = panel(
      "New game",
      close,
      h("div", { role: "radiogroup", "aria-label": "Rules" }, ...presets.map((p) => p.element)),
      custom,
      h(
        "div",
        { class: "foot" },
        named("Size ", size),
        h("div", { class: "line" }, winnable.element, difficulty),
        h(
          "div",
          { class: "line" },
          named("Seed ", typed),
          button("Deal", { "data-action": "deal", class: "primary" }, () => start(false)),
          button(
            "Today's",
            { "data-action": "todays-deal", title: "Today's deal, the same for everyone" },
            () => start(true),
          ),
        ),
        understood,
      ),
    );

    /** Show how Python reads the form, asking again after each change. */
    function showReading() {
      if (link.pending.length) return;
      const { reading } = link.table.new;
      if (dealing) {
        dealing = false;
        if (!reading?.refused) return queueMicrotask(close);
      }
      if (edited([rules, typed.value])) {
        touched = true;
        return queueMicrotask(() => link.send({ action: "read-form", rules, seed: typed.value }));
      }
      if (!touched) return;
      setText(understood, reading?.words ?? "");
      understood.classList.toggle("warning", !!reading?.refused);
    }

    function update() {
      const { sizes } = link.table.new;
      if (changed(sizes))
        size.replaceChildren(...sizes.map(({ title }, i) => new Option(title, `${i}`)));
      size.selectedIndex = sizes.findIndex((each) => same(sizeOf(each), sizeOf(rules)));
      for (const preset of presets) {
        preset.input.checked = same({ ...preset.rules, ...sizeOf(rules) }, rules);
        setText(preset.about, `${preset.line} ${size.selectedIndex ? "" : preset.claim}`);
      }
      custom.open ||= !presets.some(({ input }) => input.checked);
      const count = `${rules.passes ?? "none"}`;
      if (!passes.querySelector(`[value="${count}"]`)) passes.append(new Option(count, count));
      [passes.value, stock.value] = [count, rules.stock];
      for (const { name, input } of flags)
        input.checked = [true, "deck"].includes(rules[name] as string);
      winnable.update();
      difficulty.value = link.option("difficulty") ?? "";
      // A seed names its own deal.
      winnable.input.disabled = !!typed.value.trim();
      difficulty.disabled = winnable.input.disabled;
      showReading();
    }

    /** It always opens on the rules in force, with no seed left from before. */
    function toggled() {
      [rules, typed.value] = [link.table.rules, ""];
      dealing = touched = false;
      edited([rules, ""]);
      setText(understood, "");
    }

    return { element, update, toggled };
  },
} satisfies Panel;
