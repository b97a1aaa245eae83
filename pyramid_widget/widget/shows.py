"""Lines of play that the board steps through. The player's own game stays as it is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..coach import Review, ready_to_review, review
from ..game import Game, Move, View, another_try
from .words import labelled


class Show:
    """The solver's line. ``views`` has the view before each move, and then the last."""

    def __init__(self, views: Sequence[View], moves: Sequence[Move]) -> None:
        self.views, self.moves, self.at = views, moves, 0

    def go(self, to: int) -> None:
        """Go to the position after so many moves, or as near as there is."""
        self.at = max(0, min(to, len(self.moves)))

    def pointer(self) -> Move | None:
        """The move to point at."""
        return self.moves[self.at] if self.at < len(self.moves) else None

    def _caption(self) -> str:
        step = f"Move {self.at + 1} of {len(self.moves)}: {self.pointer()}."
        return f"The solver's win, seeing the stock. {step if self.pointer() else 'Won.'}"

    def describe(self) -> dict[str, Any]:
        """For the browser."""
        where = {"at": self.at, "last": len(self.moves), "caption": labelled(self._caption())}
        return {"kind": "solver", **where}


class ReviewShow(Show):
    """The player's own line, judged. It opens at the costliest mistake."""

    def __init__(self, game: Game, found: Review) -> None:
        super().__init__(game.views, game.history)
        self._game, self._review = game, found
        mistakes = [at for at, step in enumerate(found.steps) if step.verdict == "mistake"]
        self.at = max(mistakes, key=lambda at: found.steps[at].cost, default=0)

    @classmethod
    def of(cls, game: Game) -> ReviewShow | None:
        """Review a game that nothing else will change, unless that must wait for a compile."""
        return cls(game, review(game, progress=False)) if ready_to_review(game.rules) else None

    def pointer(self) -> Move | None:
        """The better move, where there was one."""
        return self._review.steps[self.at].better if self.at < len(self.moves) else None

    def _caption(self) -> str:
        if self.at == len(self.moves):
            return f"The game ended here: {self._game.status}."
        step = self._review.steps[self.at]
        return f"Move {self.at + 1}, you played {step.move}. {step.remark}"

    def retry(self) -> Game:
        """Another game, from the position on show."""
        return another_try(self._game, self.at)

    def describe(self) -> dict[str, Any]:
        """For the browser."""
        steps = self._review.steps
        curve = [(self._review.opening, not steps or steps[0].exact)]
        marks = [
            (at, step.verdict, labelled(f"Move {at + 1}, {step.move}: {step.verdict}"))
            for at, step in enumerate(steps)
            if step.verdict
        ]
        curve += [(step.chance, step.exact) for step in steps]
        found = {"summary": labelled(self._review.summary), "curve": curve, "marks": marks}
        return super().describe() | {"kind": "review", "review": found}
