// The odds panel. Python works out and words every number; this only lays them out.
import { changeDetector, h, svg } from "../dom";
import type { Link } from "../link";
import type { Card, Odds, Row } from "../protocol";
import { label, plural, RANKS, rankLabel } from "../words";
import { panel, traitSwitch } from "./panel";

const rows = (list: Row[]) =>
  h("dl", {}, ...list.map(([ask, answer]) => h("div", {}, h("dt", {}, ask), h("dd", {}, answer))));

function unseenChart(counts: number[]) {
  const bars = counts.map((count, i) => {
    const bar = h("i", { style: `height:${count * 0.5}em` });
    return h("div", {}, h("span", {}, `${count}`), bar, h("b", {}, rankLabel(RANKS.charAt(i))));
  });
  const said = counts.map((count, i) => `${rankLabel(RANKS.charAt(i))}: ${count}`).join(", ");
  return h("div", { class: "bars", role: "img", "aria-label": said }, ...bars);
}

function recordChart(record: NonNullable<Odds["record"]>) {
  const [turned, predicted, seen] = record.at(-1) ?? [0, 0, 0];
  const top = Math.max(4, Math.ceil(predicted), seen);
  const x = (turned: number) => 22 + (turned / 24) * 230;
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
      svg("path", { class: "axis", d: `M${x(0)} ${y(top)}V${y(0)}H${x(24)}` }),
      svg("path", { class: "predicted", d: path(1) }),
      svg("path", { class: "seen", d: path(2) }),
      text(`${top}`, 17, 12, "end"),
      text("0", 17, 49, "end"),
      text("cards turned", x(12), 57, "middle"),
      text("24", x(24), 57, "end"),
    ),
    h(
      "p",
      { class: "legend" },
      h("span", { class: "predicted" }, `predicted ${predicted.toFixed(2)}`),
      h("span", { class: "seen" }, `seen ${seen}`),
    ),
  ];
}

export function createOdds(link: Link) {
  const [heading, body, foot, chance] = [h("span"), h("div"), h("div"), h("b")];
  const wanted = traitSwitch(link, "show_chance", "Chance to win");
  const close = () => link.set("show_odds", false);
  const element = panel(
    "Odds",
    close,
    body,
    h("div", { class: "chance" }, wanted.element, chance),
    foot,
  );
  element.querySelector(".title")?.replaceChildren(heading);
  const changed = changeDetector();

  /** `card` is the selected or focused one. */
  function update(card: Card | undefined) {
    const { odds, controls } = link.table;
    element.hidden = !odds || !link.option("show_odds");
    element.classList.toggle("fixed", !controls.includes("odds"));
    wanted.input.checked = link.option("show_chance");
    if (!odds || !changed([odds, card])) return;
    const aside = (text: string) => h("p", { class: "aside" }, text);
    const partner = card && odds.partners[card];
    const partners = partner
      ? [
          h("p", { class: "title" }, `A partner for ${label(card)}`),
          typeof partner === "string" ? aside(partner) : rows(partner),
        ]
      : [aside("Select a card for its partner's odds.")];
    const total = odds.unseen.reduce((a, b) => a + b);
    heading.textContent = total ? `${plural(total, "unseen card")}, by rank` : "No unseen cards";
    chance.textContent = odds.chance;
    body.replaceChildren(...(total ? [unseenChart(odds.unseen)] : []));
    foot.replaceChildren(
      ...[[...odds.rows, ...odds.pins]].filter((list) => list.length).map(rows),
      ...(odds.rows.length ? [h("div", { class: "partner-odds" }, ...partners)] : []),
      ...(odds.record ? recordChart(odds.record) : []),
      ...odds.notes.map(aside),
    );
  }

  return { element, update };
}
