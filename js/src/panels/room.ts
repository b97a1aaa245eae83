// A lecture hall's forecasts: paste them, show them, show the chance, and draw.
import { button, changeDetector, h, setText, svg } from "../dom";
import type { Histogram } from "../protocol";
import { type Panel, title } from "./panel";

const FORMS = "Paste a column, with or without names.\nOr type hands in bands:\n0-20: 3\n20-40: 11";

function chart({ counts, mean, chance, said, truth }: Histogram) {
  const [top, wide] = [Math.max(...counts), 560 / counts.length];
  const x = (share: number) => 24 + 560 * share;
  const text = (words: string, at: number, y: number, kind = "") =>
    svg("text", { x: at, y, class: kind, "text-anchor": "middle" }, words);
  const bars = counts.flatMap((count, i) => {
    const [left, height] = [x(i / counts.length), (140 * count) / top];
    const bar = svg("rect", { x: left + 2, y: 226 - height, width: wide - 4, height });
    return count ? [bar] : [];
  });
  const sizes = counts.map((count, i) =>
    text(count ? `${count}` : "", x((i + 0.5) / counts.length), 220 - (140 * count) / top, "size"),
  );
  const line = (share: number, kind: string, y: number) =>
    svg("path", { class: kind, d: `M${x(share)} ${y + 6}V226` });
  const name = (share: number, kind: string, y: number) =>
    text(kind, Math.min(Math.max(x(share), 46), 562), y, `${kind} size`);
  return svg(
    "svg",
    { viewBox: "0 0 620 256", role: "img", "aria-label": `${said} ${truth}` },
    ...bars,
    svg("path", { class: "axis", d: `M${x(0)} 226H${x(1)}` }),
    ...[0, 20, 40, 60, 80, 100].map((tick) => text(`${tick}%`, x(tick / 100), 251)),
    line(mean, "mean", 48),
    ...(chance === null ? [] : [line(chance, "chance", 20), name(chance, "chance", 20)]),
    name(mean, "mean", 48),
    ...sizes,
  );
}

const list = (name: string, rows: [string, string][]) =>
  h(
    "div",
    {},
    title(name),
    h("dl", {}, ...rows.map(([who, score]) => h("div", {}, h("dt", {}, who), h("dd", {}, score)))),
  );

export default {
  place: "side",
  create({ link }) {
    const box = h("textarea", { rows: 5, tabindex: 0, placeholder: FORMS, spellcheck: "false" });
    box.setAttribute("aria-label", "The room's forecasts");
    box.dataset.option = "room";
    const reading = h("p", { class: "reading", role: "status", tabindex: 0 });
    const [shown, standing] = [h("div", { class: "shown" }), h("div", { class: "standing" })];
    /** Whether the lecturer has left the last poll's result for the next poll. */
    let pasting = false;
    let timer = 0;
    const text = () => box.value.slice(0, 1_000_001);
    const act = (words: string, action: string, kind: string, then: () => void) =>
      button(words, { "data-action": action, class: kind }, then);
    const buttons = {
      count: act("Show the room", "count-room", "primary", () => {
        if (text().trim()) link.send({ action: "count-room", text: text() });
      }),
      skip: act("Skip", "skip-poll", "", () => link.send({ action: "skip-poll" })),
      reveal: act("Show the chance", "reveal", "primary", () => link.send({ action: "reveal" })),
      change: act("Change", "change-poll", "", () => {
        link.send({ action: "count-room", text: "" });
        link.send({ action: "read-room", text: text() });
      }),
      draw: act("Draw", "room-draw", "primary", () => link.send({ action: "stock" })),
      next: act("Next poll", "next-poll", "primary", () => {
        pasting = true;
        update();
        box.focus();
      }),
    };
    box.addEventListener("input", () => {
      clearTimeout(timer);
      timer = window.setTimeout(() => link.send({ action: "read-room", text: text() }), 120);
    });
    const idle = h("p", {}, "There is nothing to forecast here.");
    const line = h("div", { class: "steps" }, ...Object.values(buttons));
    // The next step's button takes the last one's place, so a double click would skip a step.
    line.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
    const form = h("div", {}, box, reading);
    const named = { class: "panel hall", role: "group", "aria-label": "The room", tabindex: -1 };
    const element = h("div", named, line, form, shown, idle, standing);
    const changed = changeDetector();

    function update() {
      const { room } = link.table;
      element.hidden = !room;
      if (!room) return;
      const { step, histogram, scores, leaders } = room;
      if (step !== "paste") pasting = false;
      if (step === "draw") box.value = "";
      const open = step === "paste" && (pasting || !histogram);
      const hadFocus = line.matches(":focus-within");
      form.hidden = buttons.count.hidden = buttons.skip.hidden = !open;
      buttons.reveal.hidden = buttons.change.hidden = step !== "reveal";
      buttons.draw.hidden = step !== "draw";
      buttons.next.hidden = step !== "paste" || open;
      buttons.count.classList.toggle("idle", !room.understood);
      idle.hidden = step !== "idle";
      shown.hidden = open;
      if (hadFocus && !line.querySelector(":focus:not([hidden])"))
        line.querySelector<HTMLElement>(".primary:not([hidden])")?.focus();
      setText(reading, room.reading);
      if (!changed([histogram, scores, leaders])) return;
      const lines = histogram ? [histogram.said, histogram.truth, histogram.outcome] : [];
      shown.replaceChildren(
        ...(histogram ? [chart(histogram)] : []),
        h("div", { role: "status" }, ...lines.map((words) => h("p", {}, words))),
      );
      standing.replaceChildren(
        ...(scores.length ? [list("Brier: low is good", scores)] : []),
        ...(leaders.length ? [list("Leaders", leaders)] : []),
      );
    }

    return { element, update };
  },
} satisfies Panel;
