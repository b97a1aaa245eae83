import assert from "node:assert/strict";
import { test } from "node:test";
import { createLink } from "../src/link";
import { readChance } from "../src/percentages";
import type { Action, Gesture, Model, Move, Position, Spot, Table } from "../src/protocol";
import { partnersOf, predict } from "../src/selection";
import { aloud, announcement, cardName } from "../src/words";

const spot = (card: string, where: string): Spot => [card, where, [0, 0, 0, 0], true];
const position = {
  spots: [spot("Kd", "row 1"), spot("6h", "row 2"), spot("Kc", "waste 2")],
  covers: { Kd: ["6h", "7s"], "6h": [], "7s": [] },
} as unknown as Position;
const pair: Move = { kind: "remove", cards: ["6h", "7s"] };
const table = {
  deal: 1,
  acks: {},
  legal: [pair, { kind: "remove", cards: ["Kc"] }, { kind: "store", cards: ["6h"] }],
  playable: ["6h", "7s", "Kc"],
  selected: [],
  played: 1,
  recent: [{ kind: "draw", cards: [] }],
  status: "playing",
  position,
} as unknown as Table;

const clicks = (...cards: string[]): Gesture[] =>
  cards.map((card, n) => ({ action: "card", card, client: "a", n, deal: 1 }));

test("the selection is predicted as Python will decide it", () => {
  assert.deepEqual(predict(table, clicks("7s")), { selected: ["7s"], leaving: [] });
  assert.deepEqual(predict(table, clicks("7s", "7s")), { selected: [], leaving: [] });
  assert.deepEqual(predict(table, clicks("7s", "6h")), { selected: [], leaving: ["7s", "6h"] });
  assert.deepEqual(predict(table, clicks("7s", "Kc")), { selected: [], leaving: ["Kc"] });
  assert.deepEqual(predict(table, clicks("7s", "Kd")), { selected: [], leaving: [] });
  assert.deepEqual(predict({ ...table, deal: 2 }, clicks("7s")).selected, []);
  assert.deepEqual(partnersOf(table, "7s"), ["6h"]);
});

test("gestures are repeated until they are acknowledged", () => {
  const state: Record<string, unknown> = { _table: JSON.stringify(table) };
  const handlers: Record<string, () => void> = {};
  let broken = false;
  const link = createLink({
    get: (name: string) => state[name],
    set: (name: string, value: unknown) => Object.assign(state, { [name]: value }),
    on: (name: string, handler: () => void) => Object.assign(handlers, { [name]: handler }),
    save_changes: () => assert(!broken),
  } as unknown as Model);
  const draw: Action = { action: "stock" };
  const sent = () => (state._gestures as Gesture[]).map(({ n }) => n);
  link.send(draw);
  link.send(draw);
  assert.deepEqual(sent(), [1, 2]);
  const acks = { [link.pending[0]?.client ?? ""]: 1, other: 9 };
  state._table = JSON.stringify({ ...table, acks });
  handlers["change:_table"]?.();
  broken = true;
  link.send(draw);
  assert.deepEqual(sent(), [2, 3]);
  assert.equal(link.offline, true);
});

test("a card that may only be stored is selected, and leaves for the store", () => {
  const store: Gesture = { action: "store", client: "a", n: 2, deal: 1 };
  assert.deepEqual(predict(table, clicks("6h")), { selected: ["6h"], leaving: [] });
  assert.deepEqual(predict(table, [...clicks("6h"), store]), { selected: [], leaving: ["6h"] });
});

test("names say where a card is and what covers it", () => {
  assert.deepEqual(
    position.spots.map((each) => cardName(each, position)),
    [
      "king of diamonds, row 1, covered by 6 of hearts and 7 of spades",
      "6 of hearts, row 2, exposed",
      "king of clubs, waste 2, exposed",
    ],
  );
});

test("moves are announced", () => {
  const after = { ...table, played: 2, recent: [pair], playable: ["Kd", "Kc"] };
  assert.equal(
    announcement(table, after),
    "Removed 6 of hearts and 7 of spades. Now playable: king of diamonds.",
  );
  assert.equal(announcement(after, table), "Took back 1 move.");
  assert.equal(aloud("10♥ is covered by A♣"), "10 of hearts is covered by ace of clubs");
});

test("a chance is read as it was meant, or not at all", () => {
  for (const text of [
    "1/4",
    " 1 / 4",
    "¼",
    "1 in 4",
    "0.25",
    ".25",
    "0,25",
    "25",
    "25 %",
    "25.0%",
  ]) {
    assert.equal(readChance(text), 0.25, text);
  }
  assert.deepEqual(["0", "1", "1%", "0.5%", "100"].map(readChance), [0, 1, 0.01, 0.005, 1]);
  for (const text of ["", "x", "1/0", "0/0", "5/4", "101", "-1", "1:3", "1/4%", "1e-1"]) {
    assert.equal(readChance(text), null, text);
  }
});

test("a page that is waiting asks again, once for each answer", (context) => {
  context.mock.timers.enable({ apis: ["Date"] });
  const state = { _table: JSON.stringify({ ...table, unsettled: true }) };
  const handlers: Record<string, () => void> = {};
  const send = context.mock.fn();
  const on = (name: string, handler: () => void) => Object.assign(handlers, { [name]: handler });
  const link = createLink({ get: () => state._table, on, send } as unknown as Model);
  const asked = (wait: number) => {
    context.mock.timers.tick(wait);
    link.askAgain();
    return send.mock.callCount();
  };
  assert.deepEqual([asked(100), asked(1000), asked(1000)], [0, 1, 1]);
  handlers["change:_table"]?.();
  assert.equal(asked(1000), 2);
  state._table = JSON.stringify(table);
  handlers["change:_table"]?.();
  assert.equal(asked(1000), 2);
});
