"""Games: the player's totals, and the games to open."""

from __future__ import annotations

from typing import TypedDict

from ...common.proportions import percent
from ...journal import Entry, Totals, totals
from ..protocol import gesture
from ..rule_names import title_of_source
from .panel import Panel

_PAGE = 20


class RulesTotals(TypedDict):
    """The totals under one rule set."""

    title: str
    rate: str
    played: int
    won: int
    unassisted: int
    streak: int
    score: int | None
    seconds: float | None


class ListedGame(TypedDict):
    """One game."""

    name: str
    played: float
    title: str
    result: str
    current: bool


class Games(TypedDict):
    """The totals, those of the rules in force first, and a page of games from the latest."""

    records: list[RulesTotals]
    games: list[ListedGame]
    page: int
    more: bool
    notes: list[str]


class GamesPanel(Panel):
    """It lists the journal's games only while a page has it open."""

    outlasts_deals = True
    _page: int | None = None

    @gesture
    def games(self, page: int | None) -> None:
        """Turn to a page, or with ``None``, close the panel."""
        if self._page is None and page is not None:
            self.state.recorder.refresh()
        self._page = page and max(page, 0)

    @gesture
    def reopen(self, name: str) -> None:
        """Put one of the games on the board."""
        try:
            self.state.recorder.open(name, self.state.game)
        except (OSError, ValueError) as error:
            self.state.say(str(error), "refusal")

    def describe(self) -> Games | None:
        """The page that is open."""
        if self._page is None:
            return None
        entries, rules = self.state.recorder.entries(), str(self.state.game.rules)
        games = [entry for entry in reversed(entries) if entry.moves]
        page = min(self._page, max(len(games) - 1, 0) // _PAGE)
        records = sorted(totals(entries), key=lambda record: record.rules != rules)
        return {
            "records": list(map(_describe_totals, records)),
            "games": list(map(self._describe_game, games[page * _PAGE : (page + 1) * _PAGE])),
            "page": page,
            "more": len(games) > (page + 1) * _PAGE,
            "notes": self._notes(games),
        }

    def _notes(self, games: list[Entry]) -> list[str]:
        folder = self.state.recorder.folder
        notes = [
            f"They are kept in {folder.path.name}."
            if folder
            else "They last as long as this board.",
            "A game left unfinished counts as not won. Bests are from unassisted games.",
        ]
        if any(game.winnable_only for game in games):
            notes.append("Deals picked as winnable count, so the rates are not for random deals.")
        if folder and folder.damaged:
            notes.append(f"Cannot be opened: {', '.join(folder.damaged[:5])}.")
        return notes

    def _describe_game(self, entry: Entry) -> ListedGame:
        result = "unfinished" if entry.status == "playing" else entry.status
        seed = "typed deal" if entry.seed is None else f"seed {entry.seed}"
        return {
            "name": entry.name,
            "played": entry.played,
            "title": f"{title_of_source(entry.rules)}, {seed}",
            "result": f"{result}, {entry.score} points{', assisted' * entry.assisted}",
            "current": entry.name == self.state.attempt.name,
        }


def _describe_totals(record: Totals) -> RulesTotals:
    interval = f"{percent(record.low)} to {percent(record.high)}"
    return {
        "title": title_of_source(record.rules),
        "rate": f"{percent(record.win_rate)} won (95% interval {interval})",
        "played": record.played,
        "won": record.won,
        "unassisted": record.won_unassisted,
        "streak": record.streak,
        "score": record.best_score,
        "seconds": record.best_seconds,
    }
