// What to show as selected before Python answers. It knows no rule, only Python's legal moves.
import type { Card, Gesture, Move, Table } from "./protocol";

type Known = Pick<Table, "deal" | "legal" | "playable" | "selected">;

const allows = (table: Known, kind: Move["kind"], cards: Card[]) =>
  table.legal.some(
    (move) =>
      move.kind === kind &&
      move.cards.length === cards.length &&
      move.cards.every((card) => cards.includes(card)),
  );

export const isLegal = (table: Known, cards: Card[]) => allows(table, "remove", cards);
export const canStore = (table: Known, card: Card) => allows(table, "store", [card]);

export const partnersOf = (table: Known, card: Card): Card[] =>
  table.playable.filter((other) => isLegal(table, [card, other]));

/** The selected card, and those that a pending gesture is about to remove. */
export function predict(table: Known, pending: Gesture[]): { selected: Card[]; leaving: Card[] } {
  let selected = table.selected;
  const leaving: Card[] = [];
  for (const gesture of pending.filter(({ deal }) => deal === table.deal)) {
    let cards: Card[] = [];
    if (gesture.action === "drop") cards = gesture.cards;
    if (gesture.action === "card" && table.playable.includes(gesture.card)) {
      const alone = !selected.length || isLegal(table, [gesture.card]);
      cards = alone ? [gesture.card] : [...selected, gesture.card];
    }
    const stored = gesture.action === "store" && (gesture.card ?? selected[0]);
    if (stored && canStore(table, stored)) leaving.push(stored);
    const goes = isLegal(table, cards);
    if (goes) leaving.push(...cards);
    selected = !goes && gesture.action === "card" && cards.length === 1 ? cards : [];
  }
  return { selected, leaving };
}
