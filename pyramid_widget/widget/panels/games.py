"""Games: the player's totals, and the games to open."""

from __future__ import annotations

from typing import TypedDict

from ...common.proportions import percent
from ...game import title_of_source
from ...journal import Entry, Totals, totals_of, tries_by_deal
from ..protocol import gesture
from ..state import Panel
from ..table import ASSISTED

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
    """One try. A deal's first has its title, and the later ones are listed beneath it."""

    name: str
    played: float
    title: str
    result: str
    current: bool
    #: Which try at its deal it is, from 1.
    number: int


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
        games = [row for tries in reversed(tries_by_deal(entries)) for row in enumerate(tries, 1)]
        page = min(self._page, max(len(games) - 1, 0) // _PAGE)
        records = sorted(totals_of(entries), key=lambda record: record.rules != rules)
        return {
            "records": list(map(_describe_totals, records)),
            "games": [self._describe_game(*row) for row in games[page * _PAGE :][:_PAGE]],
            "page": page,
            "more": len(games) > (page + 1) * _PAGE,
            "notes": self._notes(entries),
        }

    def _notes(self, games: list[Entry]) -> list[str]:
        folder = self.state.recorder.folder
        notes = [
            f"They are kept in {folder.path.name}."
            if folder
            else "They last as long as this board.",
            "Each deal counts once, and is won if any try won it. One left unfinished is not won.",
            ASSISTED,
        ]
        if any(game.moves and (game.winnable_only or game.difficulty) for game in games):
            notes.append("The rates are for the deals that you played, picked ones included.")
        if folder and folder.damaged:
            notes.append(f"Cannot be opened: {', '.join(folder.damaged[:5])}.")
        return notes

    def _describe_game(self, number: int, entry: Entry) -> ListedGame:
        result = "unfinished" if entry.status == "playing" else entry.status
        assisted = ", assisted" if entry.assisted else ""
        seed = "typed deal" if entry.seed is None else f"seed {entry.seed}"
        return {
            "name": entry.name,
            "played": entry.played,
            "title": f"{title_of_source(entry.rules)}, {seed}",
            "result": f"{result}, {entry.score} points{assisted}",
            "current": entry.name == self.state.attempt.name,
            "number": number,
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
