// The player's totals and games.
import { button, changeDetector, h, setText } from "../dom";
import type { ListedGame, RulesTotals } from "../protocol";
import { clockText, plural } from "../words";
import { aside, type Panel, panel, title } from "./panel";

const WHEN = { dateStyle: "medium", timeStyle: "short" } as const;

function record(totals: RulesTotals) {
  const figures = {
    Played: totals.played,
    Won: totals.won,
    Unassisted: totals.unassisted,
    Streak: totals.streak,
    "Best score": totals.score ?? "none",
    "Best time": totals.seconds === null ? "none" : clockText(totals.seconds),
  };
  const cells = Object.entries(figures).map(([name, value]) =>
    h("span", {}, h("small", {}, name), " ", h("b", {}, `${value}`)),
  );
  return h("div", {}, title(totals.title), h("div", { class: "totals" }, ...cells), totals.rate);
}

export default {
  place: "drawer",
  button: ["Games", "Your games and totals", "M3 7h10v10H3zm4-4h10v10"],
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
        close();
      });
    }

    function update() {
      const { games } = link.table;
      // Another view of this board may have closed its own panel.
      if (!games && !link.pending.length && link.table.controls.includes("games")) ask(0);
      if (!changed(games)) return;
      const [top, ...rest] = games?.records ?? [];
      const empty = games ? "No game has been played to its end yet." : "Reading the games…";
      first.replaceChildren(top ? record(top) : empty);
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

    const element = panel("Games", close, first, more, heading, list, notes);
    return { element, update, toggled: (open) => ask(open ? 0 : null) };
  },
} satisfies Panel;
