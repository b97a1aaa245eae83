// The player's totals and games.
import { button, changeDetector, h } from "../dom";
import type { Link } from "../link";
import type { Games } from "../protocol";
import { clockText } from "../words";
import { panel, title } from "./panel";

const WHEN = { dateStyle: "medium", timeStyle: "short" } as const;

function record(totals: Games["records"][number]) {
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

export function createGames(link: Link, close: () => void) {
  const body = h("div", { class: "game-list" });
  const changed = changeDetector();
  const turn = (text: string, page: number) =>
    button(text, { "data-page": page }, () => link.send({ action: "games", page }));

  function row(game: Games["games"][number]) {
    const when = new Date(game.played * 1000).toLocaleString(undefined, WHEN);
    const detail = h("small", {}, `${game.result} · ${game.current ? "on the board" : when}`);
    const words = h("span", {}, h("b", {}, game.title), detail);
    return button(words, { "data-game": game.name }, () => {
      if (!game.current) link.send({ action: "reopen", name: game.name });
      close();
    });
  }

  function update() {
    const { games } = link.table;
    if (!changed(games)) return;
    if (!games) return body.replaceChildren("Reading the games…");
    body.replaceChildren(
      ...games.records.map(record),
      title("Open a game"),
      ...(games.page ? [turn("Newer", games.page - 1)] : []),
      ...games.games.map(row),
      ...(games.more ? [turn("Older", games.page + 1)] : []),
      ...games.notes.map((note) => h("p", { class: "aside" }, note)),
    );
  }

  return { element: panel("Games", close, body), update };
}
