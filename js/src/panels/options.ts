// This deal's seed, and how the board looks.
import { checkbox, copyButton, h, setText } from "../dom";
import type { Link } from "../link";
import { panel, traitSwitch } from "./panel";

export function createOptions(link: Link, close: () => void) {
  const seed = h("code");
  const copy = copyButton("the seed", seed, () => link.table.seed ?? "");
  const values = traitSwitch(link, "show_values", "Show 1, 11, 12, 13 on aces and courts");
  const partners = traitSwitch(link, "show_partners", "Light up the selected card's partners");
  const plain = checkbox(
    "Plain theme, for projectors and print",
    { "data-action": "theme" },
    (on) => link.set("theme", on ? "plain" : "egypt"),
  );
  const line = h("div", { class: "line" }, "Seed ", seed, copy);

  function update() {
    setText(seed, link.table.seed ?? "none: this deal was typed");
    copy.hidden = link.table.seed === null;
    values.input.checked = link.option("show_values");
    partners.input.checked = link.option("show_partners");
    plain.input.checked = link.option("theme") === "plain";
  }

  const switches = [values, partners, plain].map(({ element }) => element);
  return { element: panel("Options", close, ...switches, line), update };
}
