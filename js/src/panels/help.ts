// The rules in force, as Python words them, and the keys.
import { changeDetector, h } from "../dom";
import { type Panel, panel, title } from "./panel";

const KEYS = {
  "← →": "playable cards",
  "↑ ↓": "every row",
  "Enter, Space": "choose",
  "D, S, H": "draw, store, hint",
  "U, R": "undo, redo",
  Escape: "close a panel, or leave",
};
const REACHING =
  "Click the board, or Tab to it from its cell, before using these keys. Outside the board they are the notebook's, where D, D deletes a cell and Z brings it back.";

export default {
  place: "drawer",
  button: ["Help", "The rules and the keys", "M6 7a4 4 0 1 1 6 3q-2 1-2 3m0 3v1"],
  create({ link, close }) {
    const rules = h("div", { class: "paragraphs" });
    const changed = changeDetector();
    const keys = Object.entries(KEYS).map(([key, use]) =>
      h("div", {}, h("dt", {}, key), h("dd", {}, use)),
    );
    const element = panel(
      "How to play",
      close,
      rules,
      title("Keys"),
      h("p", {}, REACHING),
      h("dl", {}, ...keys),
    );

    function update() {
      const { help } = link.table;
      if (changed(help)) rules.replaceChildren(...help.map((line) => h("p", {}, line)));
    }

    return { element, update };
  },
} satisfies Panel;
