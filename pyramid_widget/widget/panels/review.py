"""Review: a finished game against its deal's best score, and judged move by move."""

from __future__ import annotations

import time
from functools import partial
from typing import TypedDict

from ...coach import TRAP, Review, judge_is_ready, puzzles, review
from ...game import Card, Game, IllegalMoveError, Move, progress, replace_game
from ...journal import honours_of
from ...solver import DEFAULT_MAX_NODES, is_compiled, par_by, solve_opening, why_lost
from ..protocol import gesture
from ..state import (
    GETTING_READY,
    NOT_YET,
    PATIENCE,
    BoardState,
    Panel,
    Walkthrough,
    labelled,
)
from ..worker import SlowAnswer
from .practice import PracticePanel


class Judgement(TypedDict):
    """A review."""

    summary: str
    #: The chance before each move and after the last, and whether each is exact.
    curve: list[tuple[float, bool]]
    #: The position before a move, its verdict, and words for it.
    marks: list[tuple[int, str, str]]
    #: Why trying again from the position on show cannot win, if it cannot.
    warning: str | None
    #: Whether any mistake is large enough to make a puzzle.
    has_puzzles: bool


class Ending(TypedDict):
    """What is known about a finished game."""

    #: The deal's best score.
    par: int | None
    #: Why a lost game never had a win, if a simple count shows it.
    why: str | None
    judgement: Judgement | None
    #: For a win: its real choices without a mistake and in all, and any new best or streak.
    accuracy: tuple[int, int] | None
    honours: list[str]


class _Reviewed(Walkthrough):
    """The player's own line, judged."""

    kind = "review"

    def __init__(self, game: Game, found: Review) -> None:
        super().__init__(game)
        self._review = found
        self.at = (found.key_move or 1) - 1

    @classmethod
    def of(cls, game: Game) -> _Reviewed | None:
        return cls(game, review(game, progress=False)) if judge_is_ready(game.rules) else None

    def pointer(self) -> tuple[Move | None, tuple[Card, ...]]:
        if self.at == len(self.moves):
            return None, ()
        step = self._review.steps[self.at]
        return step.better, step.cards

    def caption(self) -> str:
        if self.at == len(self.moves):
            return f"The game ended here: {self.views[-1].status}."
        step = self._review.steps[self.at]
        return f"Move {self.at + 1}, you played {step.move}. {step.remark}"

    def warning(self) -> str | None:
        lost = self._review.lost_after
        if lost is None or self.at < lost:
            return None
        when = f"The last win went at move {lost}" if lost else "This deal never had a win"
        return f"{when}, so trying again from here cannot win."

    def judgement(self) -> Judgement:
        steps = self._review.steps
        curve = [(self._review.opening, not steps or steps[0].exact)]
        return {
            "summary": labelled(self._review.summary),
            "curve": curve + [(step.chance, step.exact) for step in steps],
            "marks": [
                (at, step.verdict, labelled(f"Move {at + 1}, {step.move}: {step.verdict}"))
                for at, step in enumerate(steps)
                if step.verdict
            ],
            "warning": self.warning(),
            "has_puzzles": any(step.kind and step.cost >= TRAP for step in steps),
        }


def _accuracy(game: Game) -> tuple[int, int] | str | None:
    if not judge_is_ready(game.rules):
        return None
    if not is_compiled():
        return "Without numba, a review is too slow to make unasked."
    choices = [step for step in review(game, progress=False).steps if step.real_choice]
    return sum(step.verdict != "mistake" for step in choices), len(choices)


def _solvers_win(game: Game) -> Walkthrough | str:
    """The solver's win from the start of a finished game, or why there is none to show."""
    solution, _ = solve_opening(game, DEFAULT_MAX_NODES, time.monotonic() + 2 * PATIENCE)
    if solution.winnable is None:
        return NOT_YET
    if not solution.winnable:
        why = f": {solution.reason}" if solution.reason else ""
        return f"Even seeing the stock, no line of play wins this deal{why}."
    won = game.copy()
    won.restart()
    won.play(solution.moves)
    return Walkthrough(won)


class ReviewPanel(Panel):
    """A game in play gets nothing from it, since that would be help."""

    def __init__(self, state: BoardState) -> None:
        super().__init__(state)
        self._par: SlowAnswer[int] = state.slow_answer(delay=0.4, tries=10)
        self._review: SlowAnswer[_Reviewed] = state.slow_answer()
        self._honours: SlowAnswer[list[str]] = state.slow_answer(delay=0.1)
        self._accuracy: SlowAnswer[tuple[int, int] | str] = state.slow_answer(0.5, long=True)
        #: A copy of the game, while its review is awaited.
        self._awaited: Game | None = None

    def stop_waiting(self) -> None:
        """A review that has not come yet is no longer wanted."""
        self._awaited = None
        self._review.drop()

    def _finished(self) -> Game:
        if self.state.game.status == "playing":
            raise IllegalMoveError("the game is not over")
        return self.state.game.copy()

    def _on_show(self) -> _Reviewed | None:
        walk = self.state.walkthrough
        walk = walk and (walk.opened_from or walk)
        return walk if isinstance(walk, _Reviewed) else None

    @gesture
    def review(self, at: int | None = None) -> None:
        """Start on the review, which shows when it is ready; or go to one of its moves."""
        if reviewed := self._on_show():
            self.state.hush()
            self.state.walkthrough = reviewed
            reviewed.go(reviewed.at if at is None else at)
        elif not self._awaited:
            finished = self._finished()
            self.state.panel(PracticePanel).stop_waiting()
            self._awaited = finished
            self.state.clear()
            is_ready = judge_is_ready(self._awaited.rules)
            self.state.say("Reviewing the game…" if is_ready else f"Reviewing… {GETTING_READY}")

    def prepare(self) -> None:
        """Show the review, if it has come."""
        if not self._awaited:
            return
        found = self._review.get(self._awaited, partial(_Reviewed.of, self._awaited))
        if found:
            self._awaited = None
            self.state.clear()
            if isinstance(found, str):
                self.state.say(found, "refusal")
            else:
                self.state.walkthrough = found

    @gesture
    def could_win(self) -> None:
        """Show how the deal can be won from its start."""
        found, reviewed = _solvers_win(self._finished()), self._on_show()
        self.state.hush()
        if isinstance(found, str):
            self.state.say(found)
        else:
            found.opened_from, self.state.walkthrough = reviewed, found

    @gesture
    def retry(self) -> None:
        """Play on from the position under review, in a game of its own."""
        state, reviewed = self.state, self._on_show()
        if not reviewed or reviewed is not state.walkthrough:
            return
        if reviewed.at == len(reviewed.moves):
            return state.say("The game ended here. Go back to an earlier move to try again.")
        replace_game(state.game, reviewed.game())
        start = (
            "No win is left from here, so play for points."
            if reviewed.warning()
            else "Try again from here."
        )
        return state.say(f"{start} The game that you finished is under Games.")

    @gesture
    def practise_these(self) -> None:
        """Set the game's mistakes as puzzles."""
        game = self._finished()
        find = partial(puzzles, game, 10, progress=False)
        self.state.panel(PracticePanel).fetch(find, game.rules, "This game's mistakes")

    def describe(self) -> Ending | None:
        """Nothing until the game is over."""
        game = self.state.game
        if self.name not in self.state.controls or game.status == "playing":
            for answer in (self._par, self._honours, self._accuracy):
                answer.drop()
            return None
        finished, reviewed = game.copy(), self._on_show()
        recorder, name = self.state.recorder, self.state.attempt.name
        par = self._par.get(name, lambda: par_by(finished, time.monotonic() + 2))
        honours = accuracy = None
        if game.status == "won":
            honours = self._honours.get(name, lambda: honours_of(recorder.entries(), name))
            accuracy = self._accuracy.get(name, partial(_accuracy, finished))
        why = why_lost(progress(game).opening) if game.status == "lost" else None
        return {
            "par": par if isinstance(par, int) else None,
            "why": why and f"This deal could not be won: {why}.",
            "judgement": reviewed.judgement() if reviewed else None,
            "accuracy": accuracy if isinstance(accuracy, tuple) else None,
            "honours": honours if isinstance(honours, list) else [],
        }
