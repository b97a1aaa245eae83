// What the panels have in common.
import { button, type Child, checkbox, h } from "../dom";
import type { Link } from "../link";
import type { Switch } from "../protocol";

export const title = (text: string) => h("p", { class: "title" }, text);

/** A titled panel, with a button that closes it if it can be closed. */
export function panel(name: string, close: (() => void) | null, ...children: Child[]) {
  const shut = close && button("×", { class: "close", "aria-label": `Close ${name}` }, close);
  return h(
    "div",
    {
      class: `panel ${name.toLowerCase().replaceAll(" ", "-")}`,
      role: "group",
      "aria-label": name,
    },
    h("div", { class: "heading" }, title(name), shut ?? ""),
    ...children,
  );
}

/** A checkbox for one of the widget's traits. */
export const traitSwitch = (link: Link, name: Switch, text: string) =>
  checkbox(text, { "data-action": name.replace("_", "-") }, (on) => link.set(name, on));
