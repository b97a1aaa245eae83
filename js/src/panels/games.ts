// The player's progress, totals and games.
import { button, changeDetector, h, setText } from "../dom";
import type { ListedGame, Progress, RulesTotals } from "../protocol";
import { clockText, plural } from "../words";
import { aside, type Panel, panel, title } from "./panel";

const WHEN = { dateStyle: "medium", timeStyle: "short" } as const;

/** Whole points, which read 0% or 100% only when it is so. */
const points = (share: number) =>
  share % 1 ? Math.min(Math.max(Math.round(100 * share), 1), 99) : 100 * share;
const percent = (share: number) => `${points(share)}%`;

function accuracyOf({ games, accuracy, trend: [before, lately] }: Progress) {
  const latest = games > 1 ? `your last ${games} games` : "your last game";
  if (accuracy === null) return [`There was no real choice in ${latest}, so no accuracy yet.`];
  const about = h("small", {}, `Real choices made without a mistake, in ${latest}.`);
  const figure = [h("strong", {}, percent(accuracy)), " accuracy", about];
  if (before === null || lately === null) return figure;
  const sign = ["▼", "=", "▲"][Math.sign(points(lately) - points(before)) + 1];
  const last = h("b", {}, `${sign} ${percent(lately)} in the last ten`);
  return [...figure, last, `, against ${percent(before)} before.`];
}

function mistakeOf({ commonest }: Progress) {
  if (!commonest) return [];
  const [kind, count, advice] = commonest;
  const times = count > 1 ? `${count} times` : "once";
  return ["Commonest mistake: ", h("b", {}, kind), `, ${times}.`, h("small", {}, advice)];
}

function record(totals: RulesTotals) {
  const figures = {
    Played: totals.played,
    Won: `${totals.won} (${percent(totals.won / totals.played)})`,
    Unassisted: totals.unassisted,
    Streak: totals.streak,
    "Best score": totals.score ?? "none",
    "Best time": totals.seconds === null ? "none" : clockText(totals.seconds),
  };
  const cells = Object.entries(figures).map(([name, value]) =>
    h("span", {}, h("small", {}, name), " ", h("b", {}, `${value}`)),
  );
  return h("div", {}, title(totals.title), h("div", { class: "totals" }, ...cells));
}

export default {
  place: "drawer",
  button: ["Games", "Your progress and your games", "M3 7h10v10H3zm4-4h10v10"],
  create({ link, close }) {
    const [first, others, summary] = [h("div"), h("div"), h("summary", { tabindex: 0 })];
    const more = h("details", {}, summary, others);
    const [list, notes] = [h("div", { class: "game-list" }), h("div", { class: "paragraphs" })];
    const changed = changeDetector();
    const ask = (page: number | null) => link.send({ action: "games", page });
    // These two stay in place, and are only dimmed, so that neither loses the focus.
    const turn = (text: string, step: number) =>
      button(text, { "data-page": text.toLowerCase() }, () => {
        ask(Math.max((link.table.games?.page ?? 0) + step, 0));
      });
    const [newer, older] = [turn("Newer", -1), turn("Older", 1)];
    const pages = h("div", { class: "line" }, newer, older);
    const heading = h("div", { class: "heading" }, title("Open a game"), pages);

    const [accuracy, mistake, puzzles] = [h("p"), h("p"), h("p")];
    const start = (text: string, action: "practise-commonest" | "replay-missed") =>
      button(text, { "data-offer": action }, () => {
        link.send({ action });
        close();
      });
    const practise = start("Practise it", "practise-commonest");
    practise.className = "primary";
    const replay = start("", "replay-missed");
    const progress = h(
      "div",
      { class: "progress" },
      accuracy,
      mistake,
      puzzles,
      h("div", { class: "line" }, practise, replay),
    );

    function showProgress(found: Progress | string, [right, tried, missed]: number[]) {
      const waiting = typeof found === "string";
      accuracy.replaceChildren(...(waiting ? [found] : accuracyOf(found)));
      mistake.replaceChildren(...(waiting ? [] : mistakeOf(found)));
      practise.hidden = waiting || !found.commonest;
      setText(puzzles, tried ? `Puzzles: ${right} of ${tried} right first time.` : "");
      setText(replay, `Replay ${missed} missed`);
      replay.hidden = !missed;
    }

    function row(game: ListedGame) {
      const when = new Date(game.played * 1000).toLocaleString(undefined, WHEN);
      const detail = h("small", {}, `${game.result} · ${game.current ? "on the board" : when}`);
      const words = h(
        "span",
        {},
        h("b", {}, game.number > 1 ? `Try ${game.number}` : game.title),
        detail,
      );
      const values = {
        "data-game": game.name,
        class: game.number > 1 ? "again" : null,
        title: game.title,
      };
      return button(words, values, () => {
        if (!game.current) link.send({ action: "reopen", name: game.name });
        else if (link.table.practice) link.send({ action: "close" });
        close();
      });
    }

    function update() {
      const { games } = link.table;
      // Another view of this board may have closed its own panel.
      if (!games && !link.pending.length && link.table.controls.includes("games")) ask(0);
      if (!changed(games)) return;
      const [top, ...rest] = games?.records ?? [];
      showProgress(games?.progress ?? "Reading the games…", games?.puzzles ?? []);
      first.replaceChildren(top ? record(top) : "");
      more.hidden = !rest.length;
      setText(summary, `Totals for ${plural(rest.length, "other rule set")}`);
      others.replaceChildren(...rest.map(record));
      heading.hidden = !games?.games.length;
      pages.hidden = !games?.page && !games?.more;
      newer.classList.toggle("idle", !games?.page);
      older.classList.toggle("idle", !games?.more);
      list.replaceChildren(...(games?.games ?? []).map(row));
      notes.replaceChildren(...(games?.notes ?? []).map(aside));
    }

    const element = panel("Games", close, progress, first, more, heading, list, notes);
    return { element, update, toggled: (open) => ask(open ? 0 : null) };
  },
} satisfies Panel;
