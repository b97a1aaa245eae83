// The cards. Each keeps its node while it is known, so focus survives and moves slide by CSS.
import { BACK, face } from "./art";
import { attributes, h } from "./dom";
import { fromStock, toStock } from "./motion";
import type { Card, Point, Position, Spot } from "./protocol";
import { cardName, isRed } from "./words";

/** The cards that stand out, by why. */
export type Marks = Record<
  "playable" | "selected" | "leaving" | "partner" | "hinted" | "named" | "mistaken" | "fanned",
  Card[]
>;

/** Set the variables that the styles turn into a place, on a wide table and on a tall one. */
export function place(element: HTMLElement, point: Point, names = ["x", "y"]) {
  [...names.map((name) => `--wide-${name}`), ...names.map((name) => `--tall-${name}`)].forEach(
    (name, i) => {
      element.style.setProperty(name, `${point[i]}`);
    },
  );
  return element;
}

const looks = new WeakMap<HTMLElement, string>();
const areaOf = ([, where]: Spot) => where.replace(/^row.*/, "pyramid").replace(/ .*/, "");

/** Bring a card's node up to date. Most cards do not change in a move, and are left alone. */
function dress(node: HTMLElement, spot: Spot, z: number, position: Position, marks: Marks) {
  const [card, where, at, shows] = spot;
  const covers = position.covers[card] ?? [];
  const classes = Object.keys(marks).filter((mark) => marks[mark as keyof Marks].includes(card));
  if (covers.length) classes.push("covered");
  const look = `${where} ${at} ${z} ${shows} ${covers} ${classes}`;
  if (looks.get(node) === look) return;
  looks.set(node, look);
  for (const name of [...Object.keys(marks), "covered"]) {
    node.classList.toggle(name, classes.includes(name));
  }
  node.classList.toggle("buried", !shows);
  place(node, at).style.setProperty("--z", `${z}`);
  const live = shows && where !== "discard";
  attributes(node, {
    "data-card": live ? card : null,
    "data-area": areaOf(spot),
    "aria-label": live ? cardName(spot, position) : null,
    "aria-pressed": classes.includes("playable") ? classes.includes("selected") : null,
    inert: live ? null : "",
  });
}

/** Each spot's height in the stack, which stays the same while the cards before it go. */
function heights({ spots }: Position): number[] {
  let depth = 0;
  return spots.map(([, where, at], i) => {
    depth = spots[i - 1]?.[1] === where ? depth + 1 : 0;
    if (where.startsWith("row")) return 2 + Math.round(at[1] * 4);
    return (where === "discard" ? 50 : 20) + depth;
  });
}

export function createCards() {
  const element = h("div", { class: "cards" });
  const nodes = new Map<Card, HTMLButtonElement>();
  let lastDeal: unknown;

  function create(card: Card) {
    const node = h("button", { type: "button", class: `card ${isRed(card) ? "red" : "black"}` });
    node.tabIndex = -1;
    node.innerHTML = `${face(card)}<span class="back">${BACK}</span>`;
    nodes.set(card, node);
    return node;
  }

  function retire(card: Card, node: HTMLElement, delay: number) {
    nodes.delete(card);
    attributes(node, { "data-card": null, inert: "" });
    toStock(node, delay);
  }

  /** Show a position. Cards fly from wherever they were, unless `deal` is another one. */
  function update(position: Position, marks: Marks, deal: unknown) {
    const now = new Map(position.spots.map((spot) => [spot[0], spot]));
    const zs = heights(position);
    const dealing = deal !== lastDeal;
    lastDeal = deal;
    if (dealing) {
      element.replaceChildren();
      nodes.clear();
    }
    const gone = [...nodes].filter(([card]) => !now.has(card)).reverse();
    gone.forEach(([card, node], i) => {
      retire(card, node, i * 12);
    });
    let order = 0;
    for (const [i, spot] of position.spots.entries()) {
      const [card, where] = spot;
      const known = nodes.get(card);
      const node = known ?? create(card);
      dress(node, spot, zs[i] ?? 0, position, marks);
      const turn = marks.fanned.indexOf(card);
      if (turn >= 0) node.style.setProperty("--turn", `${(turn + 0.5) / marks.fanned.length}`);
      // A dropped card lies where it was let go until Python has answered.
      if (node.style.transform && !node.matches(".leaving, .dragged")) node.style.transform = "";
      if (!known) {
        element.append(node);
        if (where !== "discard") fromStock(node, (dealing ? 14 : 40) * order++);
      }
    }
  }

  return {
    element,
    update,
    node: (card: Card) => nodes.get(card),
  };
}
