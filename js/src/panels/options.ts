// How the board looks, and this deal's name.
import { checkbox, copyButton, h, setText } from "../dom";
import { aside, type Panel, panel, title, traitSwitch } from "./panel";

export default {
  place: "drawer",
  button: ["Options", "How the board looks", "M3 6h14M3 14h14M7 3v6m6 2v6"],
  create({ link, close }) {
    const name = h("code");
    const copy = copyButton("the deal's name", name, () => link.table.options ?? "");
    const advice = aside("A friend who pastes this into New gets the same deal and rules.");
    const switches = [
      traitSwitch(link, "show_values", "Show the values of aces and courts"),
      traitSwitch(link, "show_partners", "Light up the selected card's partners"),
    ];
    const plain = checkbox(
      "Plain theme, for projectors and print",
      { "data-action": "theme" },
      (on) => link.set("theme", on ? "plain" : "egypt"),
    );

    function update() {
      setText(name, link.table.options ?? "It was typed, so it has no seed.");
      copy.hidden = advice.hidden = link.table.options === null;
      for (const each of switches) each.update();
      plain.input.checked = link.option("theme") === "plain";
    }

    const boxes = [...switches, plain].map(({ element }) => element);
    const deal = [title("This deal"), h("div", { class: "line" }, name, copy), advice];
    return { element: panel("Options", close, ...boxes, ...deal), update };
  },
} satisfies Panel;
