// What the panels have in common.
import { button, type Child, checkbox, h } from "../dom";
import type { Link } from "../link";
import type { Card, Switches } from "../protocol";

/** What a panel may ask of its board. */
export interface Board {
  link: Link;
  /** Close the open drawer. */
  close(): void;
  /** The selected card, or else the focused one. */
  card(): Card | undefined;
  /** Scroll the page, if need be, so that the table is in sight. */
  showTable(): void;
}

/** What a panel's file exports. */
export interface Panel {
  /**
   * A drawer opens from the bar, one at a time. The others show themselves when they have
   * something to say: beside the table, or in a strip above it.
   */
  place: "drawer" | "side" | "top";
  /** Its label, tip and icon on the bar. The icon is an SVG path, 20 units square. */
  button?: [label: string, tip: string, icon: string];
  /** The trait that its button sets, if it is not a drawer. */
  trait?: "show_odds";
  create(board: Board): {
    element: HTMLElement;
    /** Redraw it from the link's table. A drawer is redrawn only while it is open. */
    update(): void;
    /** A drawer is told when it opens and closes. */
    toggled?(open: boolean): void;
  };
}

export const title = (text: string) => h("p", { class: "title" }, text);
export const aside = (text: string) => h("p", { class: "aside" }, text);

/** A row of puzzles: each right, wrong, or still to try. */
export function marks(results: (boolean | null)[], at?: number) {
  const mark = (right: boolean | null, i: number) => {
    const kind = right === null ? "to try" : right ? "right" : "wrong";
    const values = { role: "img", "aria-label": `${i + 1}: ${kind}`, "data-kind": kind };
    const sign = { "to try": `${i + 1}`, right: "✓", wrong: "✗" }[kind];
    return h("span", { ...values, "aria-current": i === at ? "step" : null }, sign);
  };
  return h("span", { class: "marks" }, ...results.map(mark));
}

/** A titled panel, with a button that closes it. */
export function panel(name: string, close: () => void, ...children: Child[]) {
  const shut = button("×", { class: "close", "aria-label": `Close ${name}` }, close);
  const kind = name.toLowerCase().replaceAll(" ", "-");
  return h(
    "div",
    { class: `panel ${kind}`, role: "group", "aria-label": name, tabindex: -1 },
    h("div", { class: "heading" }, title(name), shut),
    ...children,
  );
}

type Flag = { [K in keyof Switches]: Switches[K] extends boolean ? K : never }[keyof Switches];

/** A checkbox for one of the widget's traits. */
export function traitSwitch(link: Link, name: Flag, text: string) {
  const values = { "data-action": name.replaceAll("_", "-") };
  const box = checkbox(text, values, (on) => link.set(name, on));
  const update = () => {
    box.input.checked = link.option(name);
  };
  return { ...box, update };
}
