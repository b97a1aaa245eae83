// The cards in the discard and the wastes.
import { changeDetector, h } from "../dom";
import type { Card } from "../protocol";
import { capital, isRed, label, plural, spoken } from "../words";
import { type Panel, panel, title } from "./panel";

const chip = (card: Card) =>
  h(
    "span",
    { class: isRed(card) ? "red" : "", role: "img", "aria-label": spoken(card) },
    label(card),
  );

export default {
  place: "drawer",
  create({ link, close }) {
    const body = h("div");
    const changed = changeDetector();

    function update() {
      const { piles, spots } = link.table.position;
      if (!changed(spots)) return;
      const listed = piles.filter(({ area }) => area === "discard" || area === "waste");
      body.replaceChildren(
        ...[...listed.slice(-1), ...listed.slice(0, -1)].flatMap(({ name, size }) => {
          const cards = spots.filter(([, where]) => where === name).map(([card]) => chip(card));
          return [
            title(`${capital(name)}: ${plural(size, "card")}${size > 1 ? ", top first" : ""}`),
            h("div", { class: "chips" }, ...cards.reverse()),
          ];
        }),
      );
    }

    return { element: panel("Piles", close, body), update };
  },
} satisfies Panel;
