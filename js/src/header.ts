// The strip above the table: the deal's name, the pass, the score and the clock.
import { h, setText } from "./dom";
import type { Link } from "./link";
import { clockText } from "./words";

export function createHeader(link: Link) {
  const [rules, seed] = [h("b"), h("span", { class: "seed" })];
  const [left, pass, score, clock] = [h("b"), h("b"), h("b"), h("b")];
  const figures = Object.entries({ Left: left, Pass: pass, Score: score, Time: clock }).map(
    ([name, value]) => h("span", { "data-figure": name.toLowerCase() }, `${name} `, value),
  );
  const element = h(
    "div",
    { class: "header" },
    h("div", { class: "name" }, rules, " ", seed),
    h("div", { class: "figures" }, ...figures),
  );

  function tick() {
    const { seconds, runs } = link.table.clock;
    const since = link.offline ? 0 : (Date.now() - link.received) / 1000;
    setText(clock, clockText(seconds + Math.min(since, runs)));
  }

  function update() {
    const { table } = link;
    setText(rules, table.title);
    setText(seed, table.seed === null ? "typed deal" : `seed ${table.seed}`);
    setText(left, `${table.position.left}`);
    setText(pass, `${table.position.pass} of ${table.rules.passes ?? "∞"}`);
    (pass.parentElement as HTMLElement).hidden = table.rules.passes === 1;
    setText(score, `${table.position.score}`);
    tick();
  }

  return { element, update, tick };
}
