"""Events that only playing can settle, such as a win, and sampling them at the players' speed."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..common.seeds import Seed
from ..game import Rules, View
from .space import Space
from .terms import (
    EXCLUDED,
    NEVER,
    Atom,
    Number,
    Played,
    Referee,
    Term,
    Total,
    Wait,
    atoms_of,
    substitute,
)
from .variables import Event

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: A referee's verdict that is neither 0 nor 1.
UNDECIDED = 2
_MOST_ORDERS = 10_000


def played_event(
    text: str, key: Hashable, rules: Rules | None, referee: Callable[[Rules, View | None], Referee]
) -> Event:
    """An event that a referee settles, at a view or before dealing. Equal keys are one event."""

    def leaf(space: Space) -> Term:
        space.need_a_pyramid()
        if key not in space.played:
            space.played[key] = Played(referee(_rules_in(space, rules), space.view))
            for note in space.played[key].referee.notes:
                space.note(note)
        return space.played[key]

    return Event(text, leaf, identity=key, rules=rules)


def _rules_in(space: Space, named: Rules | None) -> Rules:
    """The rules to play by, where the event names these."""
    if named and space.view and named != space.view.rules:
        raise ValueError(
            f"this asks about the rules {named}, but the game has {space.view.rules}: "
            "leave rules= out to ask about this game, or the game to ask about all deals"
        )
    if named and named.size != space.size:
        raise ValueError(
            f"this asks about both {named} and {space.rules}, "
            "but one deal cannot serve games of two sizes"
        )
    rules = named or space.rules or Rules()
    if not named and not space.view:
        space.note(f"The rules are {rules}{'' if space.rules else ', since none were given'}.")
    space.note_the_stock(rules)
    return rules


def _column(atom: Total | Wait, space: Space, orders: NDArray[Any]) -> NDArray[Any]:
    """An atom's value in each order, with 0 for a wait that never ends."""
    import numpy as np

    weights = np.array([atom.weights[card.number] for card in space.pool])
    shown = weights[
        orders[:, [place if space.view else space.dealt_at(place) for place in atom.places]]
    ]
    if isinstance(atom, Total):
        return np.asarray(shown.sum(axis=1))
    reached = shown.cumsum(axis=1) >= atom.wanted
    return np.asarray((reached.argmax(axis=1) + 1) * reached[:, -1])


def card_columns(term: Term, space: Space, orders: NDArray[Any]) -> dict[Atom, NDArray[Any]]:
    """The value in each order of those atoms that ask only about the cards."""
    return {a: _column(a, space, orders) for a in atoms_of(term) if not isinstance(a, Played)}


def knowing(
    terms: Sequence[Term], which: NDArray[Any], columns: dict[Atom, NDArray[Any]]
) -> tuple[list[Term], NDArray[Any]]:
    """Order ``i`` has the term ``terms[which[i]]``. The same, once these atoms are known.

    Each different case is worked out once, exactly, however many orders share it.
    """
    import numpy as np

    cases = which
    for column in columns.values():
        _, cases = np.unique(cases * (int(column.max()) + 1) + column, return_inverse=True)
    examples = np.zeros(int(cases.max()) + 1, int)
    examples[cases] = np.arange(len(cases))
    known = []
    for i in examples:
        values: dict[Atom, Number] = {
            atom: int(column[i]) or (NEVER if isinstance(atom, Wait) else 0)
            for atom, column in columns.items()
        }
        known.append(substitute(terms[which[i]], values))
    return known, cases


def played_batches(
    term: Term, space: Space, seed: Seed, n: int
) -> Iterator[tuple[int, list[Number], int]]:
    """Batches of ``n`` values in all: the reshuffles used, the values, and the undecided games.

    The cards are looked at first, so that a game is played only if its result matters.
    """
    import numpy as np

    referees = [atom.referee for atom in space.played.values()]
    size, start, ask = min(referee.size for referee in referees), 0, 0
    while n:
        ask = min(max(ask, min(n, size)), _MOST_ORDERS)
        orders = referees[0].orders(seed, range(start, start + ask))
        terms, which = knowing([term], np.zeros(ask, int), card_columns(term, space, orders))
        rows = np.array([rest != EXCLUDED for rest in terms])[which].nonzero()[0]
        used, enough = ask, min(n, size)
        if len(rows) >= enough:
            rows = rows[:enough]
            used = int(rows[-1]) + 1
        else:
            ask *= 2
        start += used
        which, undecided = which[rows], np.zeros(len(rows), bool)
        for atom in atoms_of(term):
            needed = np.array([atom in atoms_of(rest) for rest in terms])[which]
            if isinstance(atom, Played) and needed.any():
                verdicts = np.zeros(len(rows), int)
                verdicts[needed] = atom.referee.verdicts(orders[rows[needed]])
                undecided |= verdicts == UNDECIDED
                terms, which = knowing(terms, which, {atom: verdicts % UNDECIDED})
        which = which[np.array([rest != EXCLUDED for rest in terms])[which]]
        n -= len(which)
        yield used, np.array(terms, object)[which].tolist(), int(undecided.sum())
