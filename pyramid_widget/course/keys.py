"""Each student's deals, and the instructor's answers for them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..game import Game, as_seed, quote
from ..study import compare, simulate, winnability
from ..study.strategies import greedy
from .exercises import EXERCISES, UnsuitableError

if TYPE_CHECKING:
    import pandas as pd

_LABS = range(1, 7)
#: The draws that the notebooks ask for. Whatever is removed, they leave the same cards unseen.
_DRAWS = {1: 6, 2: 5, 3: 0}


def _check_lab(lab: int) -> int:
    if lab not in _LABS:
        raise ValueError(f"the labs are 1 to 6, not {quote(lab)}")
    return int(lab)


def lab_seed(lab: int, name: str) -> str:
    """A student's seed for a lab. Capitals and extra spaces in the name make no difference.

    >>> lab_seed(1, " Ada ")
    'lab1/ada'
    """
    if not str(name).strip():
        raise ValueError("type your name between the quotes")
    return str(as_seed(f"lab{_check_lab(lab)}/{' '.join(str(name).split()).casefold()}"))


def _subject(lab: int, seed: str) -> object:
    """What a student who follows the notebook passes to ``check``."""
    if lab in _DRAWS:
        game = Game(seed)
        game.play(["draw"] * _DRAWS[lab])
        return game
    if lab == 4:
        return simulate(greedy, 200, "casual", seed, progress=False)
    if lab == 5:
        return compare(
            lambda view: view.legal_moves[0], greedy, 1000, "casual", seed, progress=False
        )
    return compare(greedy, winnability(5000, "classic", seed, progress=False), progress=False)


def _answer(exercise: str, subject: object) -> object:
    if exercise == "5c":
        return "depends on their strategy"
    try:
        return EXERCISES[exercise].key(subject).answer
    except UnsuitableError:
        return "no answer on this deal"


def answer_key(names: Iterable[str], lab: int | None = None) -> pd.DataFrame:
    """The right answers, with a row a student and a column an exercise, for one lab or all six.

    They are for the positions and runs that the notebooks ask for.
    """
    import pandas as pd

    names = [names] if isinstance(names, str) else list(names)
    rows = []
    for name in names:
        row: dict[str, object] = {}
        for number in _LABS if lab is None else [_check_lab(lab)]:
            subject = _subject(number, lab_seed(number, name))
            row |= {e: _answer(e, subject) for e in EXERCISES if e.startswith(str(number))}
        rows.append(row)
    return pd.DataFrame(rows, index=pd.Index(names, name="student"), dtype=object)
