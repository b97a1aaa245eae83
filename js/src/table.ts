// The table: the scenery, the piles and the cards, wherever Python says that they lie.
import { BACK, SCENERY } from "./art";
import { createCards, type Marks, place } from "./cards";
import { createChances } from "./chances";
import { attributes, button, changeDetector, h, setText } from "./dom";
import type { Pile, Table } from "./protocol";
import { capital, plural } from "./words";

export function createTable(press: (area: string) => void) {
  const cards = createCards();
  const places = h("div");
  const chances = createChances();
  const area = h("div", { class: "area" }, places, cards.element, chances.element);
  const element = h("div", { class: "table", role: "group", "aria-label": "Table" });
  element.innerHTML = SCENERY;
  element.append(area);
  const rearranged = changeDetector();
  let nodes: ReturnType<typeof create>[] = [];

  function create(pile: Pile) {
    const slot = place(h("div", { class: "slot" }), pile.at);
    const label = h("span");
    const values = { class: `pile ${pile.area}-button`, "data-action": pile.area };
    const clickable = ["stock", "store", "discard"].includes(pile.area);
    const cover = clickable
      ? button(label, values, () => press(pile.area))
      : h("div", { class: "pile" }, label);
    if (clickable && pile.area !== "discard") cover.tabIndex = -1;
    if (pile.area === "stock") slot.innerHTML = `<span class="back">${BACK}</span>`;
    cover.hidden = pile.area === "column";
    return { slot, label, cover: place(cover, pile.at) };
  }

  function dressStock(
    { size }: Pile,
    { slot, label, cover }: (typeof nodes)[number],
    table: Table,
  ) {
    const redeals = [...table.legal, table.hint].some((move) => move?.kind === "redeal");
    const faceUp = table.position.spots.some(([, where]) => where === "stock");
    const turn = size ? "draw" : "redeal";
    attributes(slot, { "data-holds": size ? "cards" : redeals ? "redeal" : "nothing" });
    slot.style.setProperty("--thickness", `${Math.ceil(size / 6)}`);
    setText(label, redeals ? "Redeal" : `${faceUp ? "Draw" : "Stock"} ${size}`);
    const name = `${label.textContent}: ${size ? "draw" : "the stock is empty"}`;
    attributes(cover, { "data-action": turn, "aria-label": name });
    cover.classList.toggle("face-up", faceUp);
    cover.classList.toggle("hinted", table.hint?.kind === turn);
  }

  function update(table: Table, marks: Marks) {
    const { piles, size } = table.position;
    if (rearranged([size, piles.map(({ name, at }) => [name, at])])) {
      nodes = piles.map(create);
      places.replaceChildren(...nodes.flatMap(({ slot, cover }) => [slot, cover]));
      place(element, size, ["width", "height"]);
      place(element, piles.find((pile) => pile.area === "stock")?.at ?? [0, 0, 0, 0], [
        "from-x",
        "from-y",
      ]);
    }
    cards.update(table.position, marks, table.deal);
    chances.update(table, marks.selected[0]);
    for (const [i, node] of nodes.entries()) {
      const pile = piles[i] as Pile;
      // "Waste 2" would read as the second of several.
      const several = pile.name !== pile.area;
      const count = several ? plural(pile.size, "card") : `${capital(pile.area)} ${pile.size}`;
      if (pile.area === "stock") dressStock(pile, node, table);
      else setText(node.label, pile.area === "store" ? "Store" : count);
      if (pile.area === "waste" || pile.area === "discard")
        node.label.dataset.count = `${pile.size}`;
      if (pile.area === "store") {
        attributes(node.cover, {
          inert: pile.size ? "" : null,
          title: "Store the selected card (S)",
        });
        node.cover.classList.toggle("hinted", table.hint?.kind === "store");
      }
      if (pile.area === "discard")
        node.cover.title = `Look through the ${plural(pile.size, "card")} removed`;
    }
  }

  return { element, cards, update };
}
