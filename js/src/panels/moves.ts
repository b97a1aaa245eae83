// The moves so far, or those of the line on show.
import { attributes, button, changeDetector, h, setText } from "../dom";
import { moveLabel, plural, spoken } from "../words";
import { aside, type Panel, panel } from "./panel";

/** How many of the moves taken back are listed. */
const AHEAD = 150;

export default {
  place: "drawer",
  button: ["Moves", "The moves so far", "M4 5h1m3 0h8M4 10h1m3 0h8M4 15h1m3 0h8"],
  create({ link, close }) {
    const heading = h("p");
    const list = h("div", { class: "move-list" });
    const changed = changeDetector();

    // The list is one tab stop, and these keys go through it.
    list.addEventListener("keydown", (event) => {
      const steps = [...list.children] as HTMLElement[];
      const at = steps.indexOf(event.target as HTMLElement);
      const columns = getComputedStyle(list).gridTemplateColumns.split(" ").length;
      const targets: Record<string, number> = {
        ArrowLeft: at - 1,
        ArrowRight: at + 1,
        ArrowUp: at - columns,
        ArrowDown: at + columns,
        Home: 0,
        End: steps.length - 1,
      };
      const to = targets[event.key];
      if (to === undefined) return;
      event.preventDefault();
      steps[to]?.focus();
    });

    function update() {
      const { show, moves } = link.table;
      const { played, recent, future } =
        show && moves
          ? { played: show.at, recent: moves, future: show.last - show.at }
          : link.table;
      if (!changed([played, recent, future])) return;
      const skipped = Math.max(played - recent.length, 0);
      const first = skipped && skipped + 1;
      const count = played + Math.min(future, AHEAD) + 1 - first;
      const sum = `${plural(played, "move")}${future ? `, and ${future} taken back` : ""}`;
      setText(heading, show ? `After ${played} of ${plural(show.last, "move")}` : sum);
      while (list.children.length > count) list.lastElementChild?.remove();
      while (list.children.length < count) {
        const step = button("", {}, () =>
          link.send({ action: "step", to: Number(step.dataset.to) }),
        );
        list.append(step);
      }
      [...list.children].forEach((step, i) => {
        const [to, move] = [first + i, recent[first + i - skipped - 1]];
        setText(step, to ? `${to}. ${move ? moveLabel(move) : "…"}` : "start");
        attributes(step, {
          "data-to": to,
          "aria-current": to === played ? "step" : null,
          "aria-label": to ? `${to}. ${move ? moveLabel(move, spoken) : "taken back"}` : null,
          tabindex: to === played ? 0 : -1,
        });
      });
      const current = list.children[played - first] as HTMLElement;
      list.scrollTop = current.offsetTop - list.clientHeight / 2;
    }

    const advice = aside("Looking back is no help. Playing another move from there is.");
    const toggled = (open: boolean) => {
      if (open)
        queueMicrotask(() =>
          list.querySelector<HTMLElement>("[aria-current]")?.focus({ preventScroll: true }),
        );
    };
    return { element: panel("Moves", close, heading, list, advice), update, toggled };
  },
} satisfies Panel;
