// What is written on the table itself: a row's bonus, a puzzle's verdict, and a win's result.
import { attributes, changeDetector, h } from "./dom";
import { arrive } from "./motion";
import type { Table } from "./protocol";
import { bonusWon, plural } from "./words";

const BONUS_STAYS = 1800;

const figure = (value: string, name: string, about: string) =>
  h("div", {}, h("small", {}, name), h("b", {}, value), h("small", {}, about));

function resultOf({ position: { score }, review }: Table) {
  const par = review?.par ?? null;
  const against = score === par ? "the most possible" : `of a possible ${par}`;
  const figures = [figure(`${score}`, "Score", par === null ? "points" : against)];
  if (review?.accuracy) {
    const [sound, all] = review.accuracy;
    figures.push(
      all
        ? figure(
            `${Math.round((100 * sound) / all)}%`,
            "Accuracy",
            `${sound} of ${plural(all, "real choice")}`,
          )
        : figure("–", "Accuracy", "no real choice"),
    );
  }
  return [
    h("strong", {}, "You won!"),
    h("div", { class: "scores" }, ...figures),
    h("div", { class: "honours" }, ...(review?.honours ?? []).map((text) => h("span", {}, text))),
  ];
}

export function createCheers() {
  const badge = h("b", { class: "badge", hidden: "", "aria-hidden": true });
  const result = h("div", { class: "result", hidden: "" });
  const changed = changeDetector();
  let timer: number | undefined;

  function announce(text: string, kind: string) {
    clearTimeout(timer);
    badge.textContent = text;
    attributes(badge, { "data-kind": kind, hidden: text ? null : "" });
    if (text) arrive(badge);
  }

  function update(before: Table, now: Table) {
    const right = now.practice?.right ?? null;
    const won = now.status === "won" && !now.show;
    if (right !== (before.practice?.right ?? null)) {
      announce(right === null ? "" : right ? "✓ Right" : "✗ Wrong", right ? "right" : "wrong");
    } else if (won || now.deal !== before.deal || now.played < before.played) {
      announce("", "");
    } else if (bonusWon(before, now)) {
      announce(`Row cleared +${now.bonus}`, "bonus");
      timer = window.setTimeout(() => announce("", ""), BONUS_STAYS);
    }
    if (won && result.hidden) arrive(result, 350);
    result.hidden = !won;
    if (won && changed([now.position.score, now.review])) result.replaceChildren(...resultOf(now));
  }

  return { elements: [badge, result], update };
}
