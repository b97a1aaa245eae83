// Names for the eye and for a screen reader.
import type { Card, Lesson, Move, Position, Spot, Table } from "./protocol";

export const RANKS = "A23456789TJQK";
const RANK_NAMES: Record<string, string> = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const SUIT_NAMES: Record<string, string> = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
const SUIT_SIGNS: Record<string, string> = { c: "♣", d: "♦", h: "♥", s: "♠" };

export const rankLabel = (card: Card) => card.charAt(0).replace("T", "10");
export const isRed = (card: Card) => "dh".includes(card.charAt(1));
export const label = (card: Card) => `${rankLabel(card)}${SUIT_SIGNS[card.charAt(1)]}\ufe0e`;
export const spoken = (card: Card) =>
  `${RANK_NAMES[card.charAt(0)] ?? card.charAt(0)} of ${SUIT_NAMES[card.charAt(1)]}`;
export const plural = (n: number, noun: string) => `${n} ${noun}${n === 1 ? "" : "s"}`;
export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const puzzleName = ({ at, marks }: Lesson) => `Puzzle ${at + 1} of ${marks.length}`;

export function moveLabel({ kind, cards }: Move, name = label) {
  return [...(kind === "remove" ? [] : [kind]), ...cards.map(name)].join(" ");
}

/** Spell out the cards in one of Python's messages. */
export const aloud = (text: string) =>
  text.replace(/(10|[A2-9JQK])([♣♦♥♠])/g, (_, rank: string, sign: string) =>
    spoken(rank.replace("10", "T") + "cdhs".charAt("♣♦♥♠".indexOf(sign))),
  );

export function clockText(time: number): string {
  const [seconds, minutes] = [Math.floor(time), Math.floor(time / 60)];
  const two = (n: number) => `${n % 60}`.padStart(2, "0");
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`}:${two(seconds)}`;
}

export function cardName([card, where]: Spot, position: Position): string {
  const covers = position.covers[card] ?? [];
  const state = covers.length ? `covered by ${covers.map(spoken).join(" and ")}` : "exposed";
  return `${spoken(card)}, ${where}, ${state}`;
}

/** Whether a move in the game has just emptied a row. */
export const bonusWon = (before: Table, after: Table) =>
  before.deal === after.deal && after.played > before.played && after.bonus > 0;

/** What happened between two tables. */
export function announcement(before: Table, after: Table): string {
  const gained = after.played - before.played;
  const last = after.recent.at(-1);
  const freed = after.playable.filter((card) => !before.playable.includes(card)).map(spoken);
  const parts: string[] = [];
  if (after.practice) return before.deal === after.deal ? "" : `${puzzleName(after.practice)}.`;
  if (before.practice) return "Back to your game.";
  if (before.deal !== after.deal) parts.push("New deal.");
  else if (!gained) return "";
  else if (gained < 0) parts.push(`Took back ${plural(-gained, "move")}.`);
  else if (gained !== 1 || !last) parts.push(`Now at move ${after.played}.`);
  else {
    const cards = last.cards.map(spoken).join(" and ");
    const done = { remove: `Removed ${cards}.`, store: `Stored ${cards}.`, draw: "Drew." };
    parts.push({ ...done, redeal: `Redealt, for pass ${after.position.pass_number}.` }[last.kind]);
    if (after.bonus) parts.push(`Row cleared, for ${after.bonus} points.`);
    if (freed.length) parts.push(`Now playable: ${freed.join(", ")}.`);
  }
  if (after.status === "won") parts.push(`You won, with ${after.position.score} points.`);
  if (after.status === "lost") parts.push("No moves are left. The game is lost.");
  return parts.join(" ");
}
