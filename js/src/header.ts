// The strip above the table: the deal's name, the pass, the score and the clock.
import { attributes, h, setText } from "./dom";
import type { Link } from "./link";
import { clockText, puzzleName } from "./words";

export function createHeader(link: Link) {
  const [rules, seed] = [h("b"), h("span", { class: "seed" })];
  const picked = h("span", { class: "picked" }, " (winnable)");
  const name = h("div", { class: "name" }, rules, picked, " ", seed);
  const unsaved = h("span", { class: "unsaved", role: "alert" }, "Not saved");
  const [left, pass, score, clock] = [h("b"), h("b"), h("b"), h("b")];
  const figures = Object.entries({ Left: left, Pass: pass, Score: score, Time: clock }).map(
    ([name, value]) => h("span", { "data-figure": name.toLowerCase() }, `${name} `, value),
  );
  const element = h(
    "div",
    { class: "header" },
    h("div", { class: "line" }, name, unsaved),
    h("div", { class: "figures" }, ...figures),
  );

  function tick() {
    const { seconds, runs } = link.table.clock;
    const since = link.kernel() === "gone" ? 0 : (Date.now() - link.received) / 1000;
    setText(clock, clockText(seconds + Math.min(since, runs)));
  }

  function update() {
    const { table } = link;
    setText(rules, table.title);
    picked.hidden = !table.winnable_only || !!table.practice;
    const deal = table.seed === null ? "typed deal" : `seed ${table.seed}`;
    setText(seed, table.practice ? puzzleName(table.practice) : deal);
    attributes(name, { title: table.practice ? null : table.options });
    for (const figure of [score, clock])
      (figure.parentElement as HTMLElement).hidden = !!table.practice;
    attributes(unsaved, { title: table.trouble, hidden: table.trouble ? null : "" });
    setText(left, `${table.position.left}`);
    setText(pass, `${table.position.pass_number} of ${table.position.passes ?? "∞"}`);
    (pass.parentElement as HTMLElement).hidden = table.position.passes === 1;
    setText(score, `${table.position.score}`);
    tick();
  }

  return { element, update, tick };
}
