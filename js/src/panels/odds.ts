// The odds panel. Python works out and words every number; this only lays them out.
import { changeDetector, h, svg } from "../dom";
import type { Odds } from "../protocol";
import { label, moveLabel, plural, RANKS, rankLabel } from "../words";
import { aside, type Panel, panel, traitSwitch } from "./panel";

/** An answer's second line is the figure for a fair shuffle, where this deal is not one. */
function row([ask, answer]: Odds["rows"][number]) {
  const [figure = "", fair] = answer.split("\n");
  const beside = fair ? [h("dd", { class: "fair" }, fair)] : [];
  return h("div", {}, h("dt", {}, ask), h("dd", {}, figure), ...beside);
}

const rows = (list: Odds["rows"]) => h("dl", {}, ...list.map(row));

function unseenChart(counts: number[]) {
  const bars = counts.map((count, i) => {
    const bar = h("i", { style: `height:${count * 0.5}em` });
    return h("div", {}, h("span", {}, `${count}`), bar, h("b", {}, rankLabel(RANKS.charAt(i))));
  });
  const said = counts.map((count, i) => `${rankLabel(RANKS.charAt(i))}: ${count}`).join(", ");
  return h("div", { class: "bars", role: "img", "aria-label": said }, ...bars);
}

function recordChart(record: NonNullable<Odds["record"]>, stock: number) {
  const [turned, predicted, seen] = record.at(-1) ?? [0, 0, 0];
  const top = Math.max(4, Math.ceil(predicted), seen);
  const x = (turned: number) => 22 + (turned / stock) * 230;
  const y = (pairs: number) => 46 - (pairs / top) * 40;
  const path = (column: 1 | 2) =>
    `M${x(0)} ${y(0)}${record.map((point) => `L${x(point[0])} ${y(point[column])}`).join("")}`;
  const text = (words: string, at: number, height: number, anchor: string) =>
    svg("text", { x: at, y: height, "text-anchor": anchor }, words);
  const summary = `predicted ${predicted.toFixed(2)}, seen ${seen}, in ${turned} turned`;
  return [
    h("p", { class: "title" }, "Turned cards that had a partner"),
    svg(
      "svg",
      { class: "record", viewBox: "0 0 260 60", role: "img", "aria-label": summary },
      svg("path", { class: "axis", d: `M${x(0)} ${y(top)}V${y(0)}H${x(stock)}` }),
      svg("path", { class: "predicted", d: path(1) }),
      svg("path", { class: "seen", d: path(2) }),
      text(`${top}`, 17, 12, "end"),
      text("0", 17, 49, "end"),
      text("cards turned", x(stock / 2), 57, "middle"),
      text(`${stock}`, x(stock), 57, "end"),
    ),
    h(
      "p",
      { class: "legend" },
      h("span", { class: "predicted" }, `predicted ${predicted.toFixed(2)}`),
      h("span", { class: "seen" }, `seen ${seen}`),
    ),
  ];
}

export default {
  place: "side",
  button: ["Odds", "The odds", "M5 16v-5m5 5V4m5 12V8"],
  trait: "show_odds",
  create(board) {
    const { link } = board;
    const [heading, body, foot, figure, more] = [h("span"), h("div"), h("div"), h("b"), h("div")];
    const chance = traitSwitch(link, "show_chance", "Chance to win");
    const each = traitSwitch(link, "show_move_chances", "Each move's");
    const chances = h(
      "div",
      { class: "chance" },
      ...[
        chance.element,
        each.element,
        figure,
        h("small", {}, "These two are for following the hints. Turning one on counts as help."),
      ],
    );
    const element = panel("Odds", () => link.set("show_odds", false), body, chances, more, foot);
    element.querySelector(".title")?.replaceChildren(heading);
    const changed = changeDetector();

    function update() {
      const [{ odds, controls }, card] = [link.table, board.card()];
      element.hidden = !odds || !link.option("show_odds");
      element.classList.toggle("fixed", !controls.includes("odds"));
      chance.update();
      each.update();
      if (!odds || !changed([odds, card])) return;
      const partner = card && odds.partners[card];
      const partners = partner
        ? [
            h("p", { class: "title" }, `A partner for ${label(card)}`),
            typeof partner === "string" ? aside(partner) : rows(partner),
          ]
        : [aside("Select a card for its partner's odds.")];
      const total = odds.unseen.reduce((a, b) => a + b);
      heading.textContent = total ? `${plural(total, "unseen card")}, by rank` : "No unseen cards";
      const moves = odds.chances?.moves ?? [];
      figure.textContent = odds.chances?.figure ?? "";
      more.replaceChildren(
        ...(moves.length ? [rows(moves.map(([move, words]) => [moveLabel(move), words]))] : []),
      );
      body.replaceChildren(...(total ? [unseenChart(odds.unseen)] : []));
      foot.replaceChildren(
        ...[[...odds.rows, ...odds.pins]].filter((list) => list.length).map(rows),
        ...(odds.rows.length ? [h("div", { class: "partner-odds" }, ...partners)] : []),
        ...(odds.record ? recordChart(odds.record, odds.stock) : []),
        ...odds.notes.map(aside),
      );
    }

    return { element, update };
  },
} satisfies Panel;
