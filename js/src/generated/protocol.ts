// Made from pyramid_widget/widget by `python -m tests.protocol`. Do not edit it.

/** The place of the stock, a waste, a column, the store or the discard. */
export interface Pile {
  name: string;
  area: string;
  at: [number, number, number, number];
  size: number;
}

/** The cards on the table, and where they lie. */
export interface Position {
  size: [number, number, number, number];
  piles: Array<Pile>;
  spots: Array<[string, string, [number, number, number, number], boolean]>;
  covers: Record<string, Array<string>>;
  pass_number: number;
  passes: number | null;
  score: number;
  left: number;
}

/** A move, and the cards that it takes. */
export interface Move {
  kind: "remove" | "store" | "draw" | "redeal";
  cards: Array<string>;
}

/** The options of ``pw.Rules``. */
export interface Rules {
  passes: number | null;
  stock_face_up: boolean;
  overlap: boolean;
  goal: string;
  stock: string;
  store: boolean;
  rows: number;
  ranks: number;
  suits: number;
}

/** The seconds so far, and for how many more the clock runs. */
export interface Clock {
  seconds: number;
  runs: number;
}

/** The line under the table. */
export interface Message {
  text: string;
  tone: "note" | "refusal";
  id: number;
  leads_to: "take-back-deal" | "solver-hint" | "forecast" | null;
}

/** A line of play that is on the table in place of the game. */
export interface Show {
  kind: "solver" | "review" | "puzzle";
  at: number;
  last: number;
  caption: string;
}

/** All that the page knows, but for the panels. */
export interface Table {
  deal: number;
  controls: Array<string>;
  position: Position;
  status: "playing" | "won" | "lost";
  legal: Array<Move>;
  playable: Array<string>;
  selected: Array<string>;
  played: number;
  recent: Array<Move>;
  bonus: number;
  future: number;
  rules: Rules;
  title: string;
  opening: string;
  seed: string | null;
  winnable_only: boolean;
  tags: Array<string>;
  about_tags: string;
  how_to_resume: string;
  resume: string;
  clock: Clock;
  trouble: string | null;
  message: Message | null;
  hint: Move | null;
  named: Array<string>;
  show: Show | null;
}

/** What the transport adds to a table. */
export interface Receipt {
  acks: Record<string, number>;
  unsettled: boolean;
  asked: number;
}

/** One of the games on offer. */
export interface Preset {
  name: string;
  title: string;
  line: string;
  claim: string;
  rules: Rules;
}

/** One of the sizes on offer. The first is the full game. */
export interface SizeChoice {
  title: string;
  rows: number;
  ranks: number;
  suits: number;
}

/** What the form's choices and text were understood as, or why they are refused. */
export interface Reading {
  words: string;
  refused: boolean;
}

/** What there is to choose from. */
export interface Choices {
  presets: Array<Preset>;
  sizes: Array<SizeChoice>;
  reading: Reading | null;
}

/** The question. The page learns the exact chance only after the player's answer. */
export interface Question {
  question: string;
  waiting: boolean;
  room: boolean;
  news: string;
  score: string;
}

/** A poll that has been counted. The page learns the chance only once that is shown. */
export interface Histogram {
  counts: Array<number>;
  mean: number;
  said: string;
  chance: number | null;
  truth: string;
  outcome: string;
}

/** What the lecturer does next, and all that is on show. */
export interface Room {
  step: "paste" | "reveal" | "draw" | "idle";
  understood: number;
  reading: string;
  histogram: Histogram | null;
  scores: Array<[string, string]>;
  leaders: Array<[string, string]>;
}

/** The puzzles in hand. It tells nothing of one that has had no try. */
export interface Lesson {
  title: string;
  at: number;
  marks: Array<boolean | null>;
  daily: boolean;
  stock: Array<string | null>;
  unseen: Array<string>;
  right: boolean | null;
  tried: Array<string>;
  advice: string;
}

/** A review. */
export interface Judgement {
  summary: string;
  curve: Array<[number, boolean]>;
  marks: Array<[number, string, string]>;
  warning: string | null;
  has_puzzles: boolean;
}

/** What is known about a finished game. */
export interface Ending {
  par: number | null;
  why: string | null;
  judgement: Judgement | null;
  accuracy: [number, number] | null;
  honours: Array<string>;
}

/** The chance to win by following the hints, and each move's, best first. */
export interface Chances {
  figure: string;
  moves: Array<[Move, string]>;
}

/** All from the player's views alone. */
export interface Odds {
  unseen: Array<number>;
  rows: Array<[string, string]>;
  partners: Record<string, Array<[string, string]> | string>;
  pins: Array<[string, string]>;
  record: Array<[number, number, number]> | null;
  stock: number;
  notes: Array<string>;
  chances: Chances | null;
}

/** Today's results, and the days before. */
export interface Calendar {
  date: string;
  rules: string;
  deal: string;
  marks: Array<boolean | null>;
  days: Record<string, boolean>;
  run: number;
  line: string;
  missed: number;
}

/** What the reviews of the latest finished games show. */
export interface Progress {
  games: number;
  accuracy: number | null;
  trend: [number | null, number | null];
  commonest: [string, number, string] | null;
}

/** The totals under one rule set. */
export interface RulesTotals {
  title: string;
  played: number;
  won: number;
  unassisted: number;
  streak: number;
  score: number | null;
  seconds: number | null;
}

/** One try. A deal's first has its title, and the later ones are listed beneath it. */
export interface ListedGame {
  name: string;
  played: number;
  title: string;
  result: string;
  current: boolean;
  number: number;
}

/** The totals, those of the rules in force first, and a page of games from the latest. */
export interface Games {
  progress: Progress | string;
  puzzles: [number, number, number];
  records: Array<RulesTotals>;
  games: Array<ListedGame>;
  page: number;
  more: boolean;
  notes: Array<string>;
}

export interface Panels {
  new: Choices;
  forecast: Question | null;
  room: Room | null;
  practice: Lesson | null;
  review: Ending | null;
  odds: Odds | null;
  moves: Array<Move> | null;
  today: Calendar | null;
  games: Games | null;
  piles: null;
  options: string | null;
  help: Array<string>;
}

export interface Switches {
  show_odds: boolean;
  show_chance: boolean;
  show_move_chances: boolean;
  show_values: boolean;
  show_partners: boolean;
  winnable_only: boolean;
  difficulty: "easy" | "medium" | "hard" | null;
  theme: "egypt" | "plain";
}

export const SWITCHES = ["show_odds", "show_chance", "show_move_chances", "show_values", "show_partners", "winnable_only", "difficulty", "theme"] as const;

export type Action =
  | { action: "card"; card: string }
  | { action: "close" }
  | { action: "drop"; cards: Array<string> }
  | { action: "hint" }
  | { action: "redo" }
  | { action: "restart" }
  | { action: "solver-hint" }
  | { action: "step"; to: number }
  | { action: "stock" }
  | { action: "store"; card?: string | null }
  | { action: "take-back-deal" }
  | { action: "undo" }
  | { action: "new"; rules?: Rules | string | null; seed?: string; today?: boolean }
  | { action: "read-form"; rules: Rules; seed: string }
  | { action: "predict"; chance: number }
  | { action: "count-room"; text: string }
  | { action: "read-room"; text: string }
  | { action: "reveal" }
  | { action: "skip-poll" }
  | { action: "next-puzzle" }
  | { action: "replay-missed" }
  | { action: "could-win" }
  | { action: "practise-these" }
  | { action: "retry" }
  | { action: "review"; at?: number | null }
  | { action: "calendar"; is_open: boolean }
  | { action: "todays-puzzles" }
  | { action: "games"; page: number | null }
  | { action: "practise-commonest" }
  | { action: "reopen"; name: string };
