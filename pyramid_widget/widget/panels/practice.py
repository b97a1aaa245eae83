"""Practice: puzzles that lie on the table in place of the game, which they never touch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypedDict

from ...coach import KINDS, Check, Puzzle, judge_is_ready
from ...game import Card, Game, IllegalMoveError, Move, Rules
from ...journal import PuzzleTry, code_of
from ..protocol import gesture
from ..state import GETTING_READY, BoardState, Panel, Walkthrough
from ..worker import SlowAnswer


class Lesson(TypedDict):
    """The puzzles in hand. It tells nothing of one that has had no try."""

    title: str
    at: int
    #: Whether each puzzle's first try was right, if it has had one.
    marks: list[bool | None]
    daily: bool
    #: The stock from its top, with ``None`` for a card not yet seen.
    stock: list[str | None]
    unseen: list[str]
    #: Whether the move just tried was right, its cards, and the advice for this kind of trap.
    right: bool | None
    tried: list[str]
    advice: str


class _Posed(Walkthrough):
    """One puzzle, which takes a move and then shows the answer."""

    kind = "puzzle"

    def __init__(self, puzzle: Puzzle, checked: Callable[[bool], None]) -> None:
        super().__init__(puzzle.view.sample_game(0))
        self.puzzle, self._checked = puzzle, checked
        self.answer: tuple[Move, Check] | None = None

    @property
    def takes_a_move(self) -> bool:
        return self.answer is None

    def play(self, move: Move) -> None:
        self.answer = move, self.puzzle.check(move)
        self._checked(self.answer[1].right)

    def go(self, to: int) -> None:
        """A step back asks again."""
        if to <= 0:
            self.answer = None

    def pointer(self) -> tuple[Move | None, tuple[Card, ...]]:
        if not self.answer:
            return None, ()
        move, check = self.answer
        return move if check else self.puzzle.best[0], check.cards

    def caption(self) -> str:
        return repr(self.answer[1]) if self.answer else "Which move is best? Play it."


def _found(find: Callable[[], Sequence[Puzzle]], rules: Rules) -> Sequence[Puzzle] | str | None:
    try:
        return find() if judge_is_ready(rules) else None
    except ValueError as error:
        return f"{str(error).capitalize()}."


class PracticePanel(Panel):
    """Cells and other panels bring it puzzles."""

    is_control = False

    def __init__(self, state: BoardState) -> None:
        super().__init__(state)
        self._finding: SlowAnswer[Sequence[Puzzle]] = state.slow_answer()
        self._awaited: tuple[Callable[[], Sequence[Puzzle] | str | None], str, str] | None = None
        self._shown: _Posed | None = None

    @property
    def _posed(self) -> _Posed | None:
        walk = self.state.walkthrough
        return walk if isinstance(walk, _Posed) else None

    def stop_waiting(self) -> None:
        """Puzzles that have not come yet are no longer wanted."""
        self._awaited = None
        self._finding.drop()

    def fetch(
        self, find: Callable[[], Sequence[Puzzle]], rules: Rules, title: str, day: str = ""
    ) -> None:
        """Have the worker find puzzles, which show when they are ready."""
        self._awaited = partial(_found, find, rules), title, day
        self.state.say("Finding puzzles…" if judge_is_ready(rules) else GETTING_READY)

    def begin(self, puzzles: Sequence[Puzzle], title: str, day: str = "") -> None:
        """Show the first puzzle. A day's puzzles carry on where they were left."""
        for panel in self.state.panels:
            panel.stop_waiting()
        self.state.attempt.stop_clock()
        tried = self.state.recorder.puzzles.first_tries(day) if day else {}
        self._puzzles, self._title, self._day = puzzles, title, day
        self._marks = [tried.get(code_of(puzzle)) for puzzle in puzzles]
        if None not in self._marks:
            self._marks, self._title = [None] * len(puzzles), f"{title}, again"
        self._pose(self._marks.index(None))

    def _pose(self, at: int) -> None:
        self.state.clear()
        self._at, self.state.walkthrough = at, _Posed(self._puzzles[at], self._record)

    def _record(self, right: bool) -> None:
        """A try that follows the answer shows nothing, and is not kept."""
        if self._marks[self._at] is None:
            self._marks[self._at], puzzle = right, self._puzzles[self._at]
            tried = PuzzleTry(code_of(puzzle), str(puzzle.tempting), right, self._day)
            self.state.recorder.puzzles.add(tried)
            self.state.write_soon()

    def prepare(self) -> None:
        """Show the puzzles, if they have come."""
        if self._awaited:
            find, title, day = self._awaited
            found = self._finding.get(find, find)  # type: ignore[arg-type]
            if isinstance(found, str):
                self._awaited = None
                self.state.say(found)
            elif found:
                self.begin(found, title, day)
        if self._shown is not self._posed:
            self._shown = self._posed
            self.state.deal += 1  # a click meant for the cards before must not play these

    @gesture
    def next_puzzle(self) -> None:
        """Go on from a puzzle that has been tried: after the last, back to the game."""
        if not self._posed or self._marks[self._at] is None:
            return
        if self._at + 1 < len(self._puzzles):
            self._pose(self._at + 1)
        else:
            self.state.clear()
            score = f"{self._marks.count(True)} of {len(self._marks)} right"
            self.state.say(f"{self._title}: {score}. Your game is as you left it.")

    @gesture
    def replay_missed(self) -> None:
        """Try again the puzzles that were missed, and have not been solved since."""
        missed = self.state.recorder.puzzles.missed()[:10]
        if not missed:
            raise IllegalMoveError("there is no missed puzzle to replay")
        games = [(Game.from_code(each.code), Move(each.tempting)) for each in missed]
        self.fetch(lambda: [Puzzle(*each) for each in games], games[0][0].rules, "Missed puzzles")

    def describe(self) -> Lesson | None:
        """Nothing unless a puzzle is on the table."""
        posed = self._posed
        if not posed:
            return None
        view, answer = posed.puzzle.view, posed.answer
        kind = posed.puzzle.kind if answer else None
        return {
            "title": self._title,
            "at": self._at,
            "marks": self._marks,
            "daily": bool(self._day),
            "stock": list(view.stock),
            "unseen": [*sorted(view.unseen, key=lambda card: card.rank)],
            "right": answer[1].right if answer else None,
            "tried": list(answer[0].cards) if answer else [],
            "advice": KINDS[kind] if kind and kind != "other" else "",
        }
