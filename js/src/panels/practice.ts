// Beside a puzzle: how the set is going, and the cards that the player knows but cannot see.
import { changeDetector, h, setText } from "../dom";
import { capital } from "../words";
import { aside, marks, type Panel, panel, title } from "./panel";
import { chips } from "./piles";

export default {
  place: "side",
  create({ link }) {
    const [progress, known] = [h("div"), h("div", { class: "known" })];
    const advice = h("p", { class: "advice" });
    const close = () => link.send({ action: "close" });
    const element = panel("Practice", close, progress, known, advice);
    const changed = changeDetector();

    function update() {
      const { practice, position } = link.table;
      element.hidden = !practice;
      if (!practice || !changed([practice, position.spots])) return;
      setText(element.querySelector(".title") as Element, practice.title);
      progress.replaceChildren(marks(practice.marks, practice.at));
      setText(advice, practice.advice);
      const wastes = position.piles
        .filter(({ area }) => area === "waste")
        .map(({ name }) => {
          const cards = position.spots.filter(([, where]) => where === name).map(([card]) => card);
          return [`${capital(name)}, top first`, cards.reverse()] as const;
        });
      const lists = [
        ["Stock, top first", practice.stock.some(Boolean) ? practice.stock : []] as const,
        ["Unseen in the stock, in any order", practice.unseen] as const,
        ...wastes,
      ].filter(([, cards]) => cards.length);
      const passes = (position.passes ?? Infinity) - position.pass_number;
      const redeals = ["No redeal is left.", "One redeal is left."][passes];
      known.replaceChildren(
        ...lists.flatMap(([name, cards]) => [title(name), chips(cards)]),
        position.passes === 1 ? "" : aside(redeals ?? "You can redeal more than once."),
      );
    }

    return { element, update };
  },
} satisfies Panel;
