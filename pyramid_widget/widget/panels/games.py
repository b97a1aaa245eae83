"""Games: the player's progress and totals, and the games to open."""

from __future__ import annotations

from functools import partial
from typing import TypedDict

from ...coach import KINDS, RECENT, Reviews, drill, judge_is_ready, review
from ...game import Rules, title_of_source
from ...journal import (
    Entry,
    Recorder,
    Totals,
    code_of,
    finished,
    games_of,
    totals_of,
    tries_by_deal,
)
from ...solver import is_compiled
from ..protocol import gesture
from ..state import BoardState, Panel
from ..table import ASSISTED
from ..worker import SlowAnswer
from .practice import PracticePanel

_PAGE = 20


class RulesTotals(TypedDict):
    """The totals under one rule set."""

    title: str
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


class Progress(TypedDict):
    """What the reviews of the latest finished games show."""

    games: int
    #: Each is ``None`` with no real choice: of them all, of the last ten, and of the ten before.
    accuracy: float | None
    trend: tuple[float | None, float | None]
    #: The commonest kind of mistake, its count, and the advice for it.
    commonest: tuple[str, int, str] | None


class Games(TypedDict):
    """The totals, those of the rules in force first, and a page of games from the latest."""

    #: Or words, while there is none.
    progress: Progress | str
    #: How many puzzles were right first time, have been tried, and are there to replay.
    puzzles: tuple[int, int, int]
    records: list[RulesTotals]
    games: list[ListedGame]
    page: int
    more: bool
    notes: list[str]


def _reviews(recorder: Recorder, entries: list[Entry], rules: Rules) -> Reviews | str | None:
    if not judge_is_ready(rules):
        return None
    if not is_compiled():
        return "Without numba, accuracy is slow to work out: call pw.review on your journal."
    reviews: Reviews = review(games_of(recorder, entries), progress=False)
    return reviews


class GamesPanel(Panel):
    """It lists the journal's games only while a page has it open."""

    outlasts_deals = True

    def __init__(self, state: BoardState) -> None:
        super().__init__(state)
        self._page: int | None = None
        self._reviews: SlowAnswer[Reviews | str] = state.slow_answer(long=True)

    def _latest(self, entries: list[Entry]) -> Reviews | str:
        """The reviews of as many games as a trend needs, or why there are none yet."""
        state, latest = self.state, finished(entries)[-2 * RECENT :]
        if not latest:
            return "Finish a game, and your accuracy shows here."
        work = partial(_reviews, state.recorder, latest, state.game.rules)
        return self._reviews.get(latest, work) or "Reviewing your latest games…"

    @gesture
    def practise_commonest(self) -> None:
        """Set puzzles on the commonest kind of mistake, but none that has been tried."""
        recorder, rules = self.state.recorder, self.state.game.rules
        reviews, tried = self._latest(recorder.entries()), recorder.puzzles.first_tries()
        if isinstance(reviews, Reviews) and reviews.commonest:
            kind, _ = reviews.commonest
            find = partial(drill, reviews, kind, rules, lambda each: code_of(each) not in tried)
            self.state.panel(PracticePanel).fetch(find, rules, "Practice")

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
        log = self.state.recorder.puzzles
        firsts = log.first_tries().values()
        return {
            "progress": _describe_progress(self._latest(entries)),
            "puzzles": (sum(firsts), len(firsts), len(log.missed())),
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
            notes.append("The totals are for the deals that you played, picked ones included.")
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


def _describe_progress(reviews: Reviews | str) -> Progress | str:
    if isinstance(reviews, str):
        return reviews
    commonest = reviews.commonest
    return {
        "games": len(reviews),
        "accuracy": reviews.accuracy,
        "trend": reviews.trend,
        "commonest": (*commonest, KINDS[commonest[0]]) if commonest else None,
    }


def _describe_totals(record: Totals) -> RulesTotals:
    return {
        "title": title_of_source(record.rules),
        "played": record.played,
        "won": record.won,
        "unassisted": record.won_unassisted,
        "streak": record.streak,
        "score": record.best_score,
        "seconds": record.best_seconds,
    }
