// A finished game's review: the chance move by move, with its mistakes and bad luck.
import { attributes, button, changeDetector, h, setText, svg } from "../dom";
import type { Judgement } from "../protocol";
import { aside, type Panel, panel } from "./panel";

const [LEFT, WIDE, TOP, TALL] = [30, 224, 8, 84];

export default {
  place: "side",
  create({ link, showTable }) {
    const [summary, marks] = [h("p"), h("div", { class: "game-list" })];
    const cursor = svg("path", { class: "cursor" });
    const chart = svg("svg", { class: "record curve", viewBox: "0 0 260 108", role: "slider" });
    attributes(chart, { tabindex: 0, "aria-label": "The chance to win, move by move" });
    let last = 1;
    const go = (at: number) => {
      link.send({ action: "review", at });
      showTable();
    };
    const x = (at: number) => LEFT + (WIDE * at) / last;
    const y = (chance: number) => TOP + TALL * (1 - chance);
    chart.addEventListener("click", (event) => {
      const { left, width } = chart.getBoundingClientRect();
      const share = (((event.clientX - left) / width) * 260 - LEFT) / WIDE;
      go(Math.round(share * last));
    });
    chart.addEventListener("keydown", ({ key }) => {
      if (key.startsWith("Arrow")) link.send({ action: /Left|Down/.test(key) ? "undo" : "redo" });
    });
    const retry = button("Try again from here", { "data-action": "retry", class: "primary" }, () =>
      offer("retry"),
    );
    const line = button("Solver's win", { "data-action": "could-win" }, () => offer("could-win"));
    const practise = button("Practise these", { "data-action": "practise-these" }, () =>
      offer("practise-these"),
    );
    function offer(action: "retry" | "could-win" | "practise-these") {
      link.send({ action });
      showTable();
    }
    const warning = h("p", { class: "warning" });
    const key = aside("The chance to win by following the hints, dashed where it is estimated.");
    const close = () => {
      if (link.table.show?.kind === "solver") link.send({ action: "close" });
      link.send({ action: "close" });
    };
    const offers = h("div", { class: "line" }, retry, line, practise);
    const element = panel("Review", close, chart, key, offers, warning, summary, marks);
    const changed = changeDetector();

    function draw(review: Judgement) {
      const { curve } = review;
      last = curve.length - 1 || 1;
      const point = (at: number) => `${x(at)} ${y(curve[at]?.[0] ?? 0)}`;
      const stretches = (exact: boolean) =>
        curve
          .slice(1)
          .map(([, known], at) => ((known && curve[at]?.[1]) === exact ? at : -1))
          .map((at, i, all) =>
            at < 0 ? "" : `${(all[i - 1] ?? -1) < 0 ? `M${point(at)}` : ""}L${point(at + 1)}`,
          )
          .join("");
      const text = (words: string, at: number, height: number, anchor: string) =>
        svg("text", { x: at, y: height, "text-anchor": anchor }, words);
      chart.replaceChildren(
        svg("path", { d: `M${LEFT} ${TOP}V${y(0)}h${WIDE}` }),
        cursor,
        svg("path", { class: "seen", d: stretches(true) }),
        svg("path", { class: "seen estimated", d: stretches(false) }),
        ...review.marks.map(([at, verdict]) => {
          const [cx, cy] = [x(at), y(curve[at]?.[0] ?? 0)];
          return svg("circle", { cx, cy, r: 4, "data-verdict": verdict });
        }),
        text("100%", LEFT - 2, TOP + 4, "end"),
        text("0", LEFT - 3, y(0) + 3, "end"),
        text("moves", LEFT + WIDE / 2, 104, "middle"),
        text(`${curve.length - 1}`, LEFT + WIDE, 104, "end"),
      );
      practise.hidden = !review.has_puzzles;
      setText(summary, review.summary);
      marks.replaceChildren(
        ...review.marks.map(([at, verdict, words]) =>
          button(words, { "data-verdict": verdict }, () => go(at)),
        ),
      );
    }

    function update() {
      const [{ show }, review] = [link.table, link.table.review?.judgement];
      element.hidden = !review;
      if (!show || !review) return;
      if (changed({ ...review, warning: null })) draw(review);
      const at = show.kind === "review" ? show.at : null;
      attributes(chart, { "aria-valuemin": 0, "aria-valuemax": last, "aria-valuenow": at ?? 0 });
      retry.classList.toggle("idle", at === null || at === show.last);
      setText(warning, at === null ? "" : (review.warning ?? ""));
      attributes(cursor, { d: at === null ? null : `M${x(at)} ${TOP}v${TALL}` });
    }

    return { element, update };
  },
} satisfies Panel;
