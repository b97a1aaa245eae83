// The bar of controls. It lies above all else that changes, so nothing ever moves it.
import { attributes, button, h, svg } from "./dom";
import type { Table } from "./protocol";

/** Each control's label, tip and icon. */
const CONTROLS = {
  new: ["New", "Start a game", "M10 4v12M4 10h12"],
  undo: ["Undo", "Take back a move (U)", "M7 4 3 8l4 4M3 8h9a4 4 0 0 1 0 8H9"],
  redo: ["Redo", "Play it again (R)", "m13 4 4 4-4 4m4-4H8a4 4 0 0 0 0 8h3"],
  restart: ["Restart", "Back to the start of this deal", "M5 4v12M15 4l-7 6 7 6z"],
  hint: ["Hint", "A fair hint, which cannot see the stock (H)", "M8 17h4M8 14v-2a5 5 0 1 1 4 0v2z"],
  "solver-hint": [
    "Solver",
    "A hint from the solver, which sees the stock",
    "M2 10q8-10 16 0-8 10-16 0zm6 0a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
  ],
  odds: ["Odds", "The exact odds", "M5 16v-5m5 5V4m5 12V8"],
  moves: ["Moves", "The moves so far", "M4 5h1m3 0h8M4 10h1m3 0h8M4 15h1m3 0h8"],
  games: ["Games", "Your games and totals", "M3 7h10v10H3zm4-4h10v10"],
  options: ["Options", "How the board looks", "M3 6h14M3 14h14M7 3v6m6 2v6"],
  help: ["Help", "The rules and the keys", "M6 7a4 4 0 1 1 6 3q-2 1-2 3m0 3v1"],
  fullscreen: ["Full", "Full screen", "M3 7V3h4m6 0h4v4m0 6v4h-4m-6 0H3v-4"],
} as const;
export type Control = keyof typeof CONTROLS;

export function createBar(press: (control: Control) => void) {
  const buttons = Object.entries(CONTROLS).map(([name, [label, title, d]]) => {
    const icon = svg("svg", { viewBox: "0 0 20 20", "aria-hidden": true }, svg("path", { d }));
    const element = button(icon, { "data-action": name, title }, () => press(name as Control));
    element.append(label);
    return { name, element };
  });
  const element = h("div", { class: "controls" }, ...buttons.map(({ element }) => element));

  /** `pressed` says, of each control that stays down, whether it is. */
  function update(table: Table, pressed: Record<string, boolean>) {
    const [back, forth] = table.show
      ? [table.show.at, table.show.last - table.show.at]
      : [table.played, table.future];
    // Only dimmed: a click may be right by the time that Python sees it.
    const idle: Record<string, boolean> = { undo: !back, restart: !back, redo: !forth };
    const offered = [...table.controls, "help", document.fullscreenEnabled && "fullscreen"];
    for (const { name, element } of buttons) {
      element.hidden = !offered.includes(name);
      element.classList.toggle("idle", !!idle[name]);
      attributes(element, { "aria-pressed": pressed[name] });
    }
  }

  return { element, update };
}
