// The bar of controls. It lies above all else that changes, so nothing ever moves it.
import { attributes, button, h, svg } from "./dom";
import { PANELS } from "./generated/panels";
import type { Table } from "./protocol";

/** Each control's label, tip and icon. */
const MOVING = {
  undo: ["Undo", "Take back a move (U)", "M7 4 3 8l4 4M3 8h9a4 4 0 0 1 0 8H9"],
  redo: ["Redo", "Play it again (R)", "m13 4 4 4-4 4m4-4H8a4 4 0 0 0 0 8h3"],
  restart: ["Restart", "Back to the start of this deal", "M5 4v12M15 4l-7 6 7 6z"],
  hint: ["Hint", "A fair hint, which cannot see the stock (H)", "M8 17h4M8 14v-2a5 5 0 1 1 4 0v2z"],
  "solver-hint": [
    "Solver",
    "A hint from the solver, which sees the stock",
    "M2 10q8-10 16 0-8 10-16 0zm6 0a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
  ],
};
export type Command = keyof typeof MOVING;
const [FIRST, ...OTHERS] = PANELS.filter((p) => "button" in p).map((p) => ({ [p.name]: p.button }));
const CONTROLS: Record<string, string[]> = Object.assign({}, FIRST, MOVING, ...OTHERS, {
  fullscreen: ["Full", "Full screen", "M3 7V3h4m6 0h4v4m0 6v4h-4m-6 0H3v-4"],
});
const ALWAYS = PANELS.filter(({ isControl }) => !isControl).map(({ name }) => name);

export function createBar(press: (control: string) => void) {
  const buttons = Object.entries(CONTROLS).map(([name, [label = "", title, d]]) => {
    const icon = svg("svg", { viewBox: "0 0 20 20", "aria-hidden": true }, svg("path", { d }));
    const element = button(icon, { "data-action": name, title }, () => press(name));
    element.append(label);
    return { name, element };
  });
  const values = { class: "controls", style: `--count:${buttons.length - 1}` };
  const element = h("div", values, ...buttons.map(({ element }) => element));

  /** `pressed` says, of each control that stays down, whether it is. */
  function update(table: Table, pressed: Record<string, boolean>) {
    const [back, forth] = table.show
      ? [
          table.show.at || typeof table.practice?.right === "boolean",
          table.show.last - table.show.at,
        ]
      : [table.played, table.future];
    // Only dimmed: a click may be right by the time that Python sees it.
    const idle: Record<string, boolean> = { undo: !back, restart: !back, redo: !forth };
    const offered = [...table.controls, ...ALWAYS, document.fullscreenEnabled && "fullscreen"];
    // A full bar leaves the solver out, and each hint offers it.
    const folded = offered.includes("hint") && offered.includes("today") && "solver-hint";
    for (const { name, element } of buttons) {
      element.hidden = !offered.includes(name) || name === folded;
      element.classList.toggle("idle", !!idle[name]);
      attributes(element, { "aria-pressed": pressed[name] });
    }
  }

  return { element, update };
}
