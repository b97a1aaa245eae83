// The cards in the discard and the wastes.
import { changeDetector, h } from "../dom";
import type { Card } from "../protocol";
import { capital, isRed, label, plural, spoken } from "../words";
import { type Panel, panel, title } from "./panel";

function chip(card: Card | null) {
  const name = card ? spoken(card) : "unseen";
  const values = { class: card && isRed(card) ? "red" : "", role: "img", "aria-label": name };
  return h("span", values, card ? label(card) : "?");
}

export const chips = (cards: (Card | null)[]) => h("div", { class: "chips" }, ...cards.map(chip));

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
          const cards = spots.filter(([, where]) => where === name).map(([card]) => card);
          return [
            title(`${capital(name)}: ${plural(size, "card")}${size > 1 ? ", top first" : ""}`),
            chips(cards.reverse()),
          ];
        }),
      );
    }

    return { element: panel("Piles", close, body), update };
  },
} satisfies Panel;
