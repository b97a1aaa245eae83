// What Python sends and accepts. pyramid_widget/widget/table.py and dealer.py have the same shapes.
import type { AnyModel } from "@anywidget/types";

/** A card's name, such as "Th". */
export type Card = string;
/** x in card widths and y in card heights: on a wide table, and then on a tall one. */
export type Point = [number, number, number, number];
/** A face-up card, its row or pile, its place, and whether any of it shows. */
export type Spot = [card: Card, where: string, at: Point, shows: boolean];

export interface Pile {
  name: string;
  area: string;
  at: Point;
  size: number;
}

export interface Position {
  size: Point;
  piles: Pile[];
  /** Later ones lie over earlier ones. */
  spots: Spot[];
  covers: Record<Card, Card[]>;
  pass: number;
  score: number;
  left: number;
}

export interface Move {
  kind: "remove" | "store" | "draw" | "redeal";
  cards: Card[];
}

export interface Rules {
  passes: number | null;
  stock_face_up: boolean;
  overlap: boolean;
  goal: string;
  stock: string;
  store: boolean;
}

/** A question and its answer, both worded by Python. */
export type Row = [string, string];

export interface Odds {
  unseen: number[];
  rows: Row[];
  /** A card's odds of a partner, or why it has none. */
  partners: Record<Card, Row[] | string>;
  pins: Row[];
  /** The cards turned, the pairs predicted and the pairs seen so far. */
  record: [number, number, number][] | null;
  notes: string[];
  chance: string | null;
}

/** A line of play on show in place of the game. */
export interface Show {
  kind: "solver" | "review";
  at: number;
  last: number;
  caption: string;
  review?: {
    summary: string;
    /** The chance before each move and after the last, and whether each is exact. */
    curve: [number, boolean][];
    /** The position before a move, its verdict, and words for it. */
    marks: [number, string, string][];
  };
}

export interface Games {
  records: {
    title: string;
    rate: string;
    played: number;
    won: number;
    unassisted: number;
    streak: number;
    score: number | null;
    seconds: number | null;
  }[];
  games: { name: string; played: number; title: string; result: string; current: boolean }[];
  page: number;
  more: boolean;
  notes: string[];
}

export interface Table {
  deal: number;
  acks: Record<string, number>;
  controls: string[];
  position: Position;
  status: "playing" | "won" | "lost";
  legal: Move[];
  playable: Card[];
  selected: Card[];
  played: number;
  recent: Move[];
  future: number;
  rules: Rules;
  title: string;
  help: string[];
  presets: { name: string; title: string; line: string; rules: Rules }[];
  seed: string | null;
  winnableOnly: boolean;
  assisted: boolean;
  /** Python that restores the game. */
  resume: string;
  /** The seconds so far, and for how many more the clock runs. */
  clock: { seconds: number; runs: number };
  journal: boolean;
  trouble: string | null;
  message: { text: string; tone: "note" | "refusal"; id: number } | null;
  hint: Move | null;
  /** The deal's best score, once the game is over. */
  par: number | null;
  /** Why a lost game never had a win, if a simple count shows it. */
  why: string | null;
  show: Show | null;
  games: Games | null;
  ask: { question: string; waiting: boolean; lines: string[] } | null;
  odds: Odds | null;
}

export type Command =
  | ("stock" | "undo" | "redo" | "restart" | "hint" | "solver-hint")
  | ("review" | "could-win" | "retry" | "close");

export type Action =
  | { action: Command }
  | { action: "card"; card: Card }
  | { action: "drop"; cards: Card[] }
  | { action: "store"; card?: Card }
  | { action: "jump" | "step"; to: number }
  | { action: "new"; seed?: string; rules?: Rules; today?: boolean }
  | { action: "games"; page: number | null }
  | { action: "reopen"; name: string }
  | { action: "predict"; chance: number };

export type Gesture = Action & { client: string; n: number; deal: number };

export const SWITCHES = [
  "show_odds",
  "show_chance",
  "show_values",
  "show_partners",
  "winnable_only",
] as const;
export type Switch = (typeof SWITCHES)[number];
export type Options = Record<Switch, boolean> & { theme: string; difficulty: string | null };
export type Model = AnyModel<Options & { _table: string; _gestures: Gesture[] }>;
