// Each move's chance, on the cards and piles that make it.
import { place } from "./cards";
import { changeDetector, h } from "./dom";
import type { Card, Point, Table } from "./protocol";

export function createChances() {
  const element = h("div", { class: "move-chances", "aria-hidden": true });
  const changed = changeDetector();

  /** A card shows its best move. Once one is selected, its partners and the store show theirs. */
  function update(table: Table, selected: Card | undefined) {
    const moves = (ranked(table) ?? []).filter(
      ([{ cards }]) => !selected || cards.includes(selected),
    );
    if (!changed([moves, selected])) return;
    const { spots, piles } = table.position;
    const labels = new Map<Point | undefined, [string, boolean]>();
    for (const row of [...moves].reverse()) {
      const [{ kind, cards }, words] = row;
      const pile = kind === "remove" || (kind === "store" && !selected) ? null : kind;
      const on = cards.filter((card) => card !== selected || cards.length === 1);
      const points = pile
        ? [piles.find(({ area }) => area === (pile === "store" ? pile : "stock"))?.at]
        : on.map((card) => spots.find(([name]) => name === card)?.[2]);
      const text = kind === "remove" || pile === "store" ? words : `${kind} ${words}`;
      for (const point of points) labels.set(point, [text, row === ranked(table)?.[0]]);
    }
    element.replaceChildren(
      ...[...labels].flatMap(([point, [text, best]]) =>
        point
          ? place(h("div", { class: "spot" }, h("b", { class: best ? "best" : "" }, text)), point)
          : [],
      ),
    );
  }

  return { element, update };
}

const ranked = (table: Table) => table.odds?.chances?.moves;
