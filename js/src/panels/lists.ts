// The moves so far, and the cards in the piles.
import { attributes, button, changeDetector, h, setText } from "../dom";
import type { Link } from "../link";
import type { Card } from "../protocol";
import { capital, isRed, label, moveLabel, plural, spoken } from "../words";
import { panel, title } from "./panel";

/** How many of the moves taken back are listed. */
const AHEAD = 150;

export function createMoves(link: Link, close: () => void) {
  const heading = h("p");
  const list = h("div", { class: "move-list" });
  const changed = changeDetector();

  function update() {
    const { played, recent, future } = link.table;
    if (!changed([played, recent, future])) return;
    const skipped = played - recent.length;
    const first = skipped && skipped + 1;
    const count = played + Math.min(future, AHEAD) + 1 - first;
    setText(heading, `${plural(played, "move")}${future ? `, and ${future} taken back` : ""}`);
    while (list.children.length > count) list.lastElementChild?.remove();
    while (list.children.length < count) {
      const step = button("", {}, () => link.send({ action: "jump", to: Number(step.dataset.to) }));
      list.append(step);
    }
    [...list.children].forEach((step, i) => {
      const [to, move] = [first + i, recent[first + i - skipped - 1]];
      setText(step, to ? `${to}. ${move ? moveLabel(move) : "…"}` : "start");
      attributes(step, {
        "data-to": to,
        "aria-current": to === played ? "step" : null,
        "aria-label": to ? `${to}. ${move ? moveLabel(move, spoken) : "taken back"}` : null,
        tabindex: to === played ? 0 : -1,
      });
    });
    const current = list.children[played - first] as HTMLElement;
    list.scrollTop = current.offsetTop - list.clientHeight / 2;
  }

  return { element: panel("Moves", close, heading, list), update };
}

export function createPiles(link: Link, close: () => void) {
  const body = h("div");
  const changed = changeDetector();
  const chip = (card: Card) =>
    h(
      "span",
      { class: isRed(card) ? "red" : "", role: "img", "aria-label": spoken(card) },
      label(card),
    );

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
}
