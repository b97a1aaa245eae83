"""What several labs count and say."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from ...game import FULL, Game, View
from ...odds import ranks_that_pair
from ...simulation import Comparison
from ..catalog import EXERCISES
from ..checking import Key
from ..exercises import LabExercise, UnsuitableError

Question = TypeVar("Question", bound=Callable[[Any], Key])

SEEN = "that counts cards you can already see"
OPPOSITE = "that is the chance of the opposite event"
REPLACED = "that puts each card back before the next draw"


def exercise(
    name: str, position: int | Callable[[str], Any] | None = None, about: type | None = None
) -> Callable[[Question], Question]:
    """Make a function from a position to its ``Key`` into one of the labs' exercises."""

    def register(question: Question) -> Question:
        kind = about or (None if position is None else Game)
        lab = int(name[:-1])
        EXERCISES[name] = LabExercise(name, question, position=position, lab=lab, about=kind)
        return question

    return register


def partners(view: View) -> int:
    """How many unseen cards pair with a card now exposed in the pyramid."""
    wanted = ranks_that_pair(view)
    return sum(card.rank in wanted for card in view.unseen)


def kings(view: View) -> int:
    """How many kings are unseen."""
    return sum(card.rank == FULL.ranks for card in view.unseen)


def counts(game: Game, good: int, needed: int, good_needed: int = 0) -> tuple[int, int]:
    """``good`` and the number of unseen cards, if there are as many of each as a question needs."""
    n = len(game.view.unseen)
    if n != len(game.view.stock) or game.rules.size != FULL:
        raise UnsuitableError("it needs a full deck, and a stock all unseen: use classic rules")
    if n < needed or good < good_needed:
        raise UnsuitableError("too few of the cards that it asks about are left: undo some draws")
    return good, n


def reds(game: Game, needed: int, reds_needed: int = 0) -> tuple[int, int]:
    """How many unseen cards are red, and how many there are."""
    return counts(game, sum(card.color == "red" for card in game.view.unseen), needed, reds_needed)


def table(result: Comparison) -> list[int]:
    """Both won, only the first, only the second, neither."""
    return [int(count) for count in result.table.to_numpy().flat]
