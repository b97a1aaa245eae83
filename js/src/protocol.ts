// What Python sends and accepts. The shapes are generated from Python's; these name their parts.
import type { AnyModel } from "@anywidget/types";
import type * as Python from "./generated/protocol";

export type * from "./generated/protocol";
export { SWITCHES } from "./generated/protocol";

/** A card's name, such as "Th". */
export type Card = string;
/** x in card widths and y in card heights: on a wide table, and then on a tall one. */
export type Point = Python.Pile["at"];
/** A face-up card, its row or pile, its place, and whether any of it shows. */
export type Spot = Python.Position["spots"][number];
export type Table = Python.Table & Python.Panels & Python.Receipt;
export type Gesture = Python.Action & { client: string; n: number; deal: number };
export type Model = AnyModel<Python.Switches & { _table: string; _gestures: Gesture[] }>;
