"""Events that only playing can settle, such as a win: sampled, or counted over every order."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import factorial, prod
from typing import TYPE_CHECKING, Any, NamedTuple

from ..common.messages import progress_bar
from ..common.seeds import Seed
from ..game import Card, Rules, View
from .space import Space
from .terms import (
    EXCLUDED,
    NEVER,
    Atom,
    Number,
    Played,
    Referee,
    Term,
    TooLargeError,
    Total,
    Wait,
    as_number,
    atoms_of,
    paused,
    substitute,
    worked,
)
from .variables import PLAYED, Event

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: A referee's verdict that is neither 0 nor 1.
UNDECIDED = 2
_MOST_ORDERS = 10_000
#: The most orders of ranks, and the most orders once suits are told apart where they matter.
MOST_OF_RANKS, MOST_OF_CARDS = 1_000_000, 4_000_000
#: Of the processor's time: the most that a count may need, and how soon that is forecast.
SECONDS, _FORECAST_AFTER = 60.0, 1.0
_MOST_A_BATCH, _SECONDS_A_BATCH = 100_000, 0.2
_ADVICE = "estimate it with sample(), which takes the same event, game and given="

#: Cards, by their index in the pool, in groups that are alike.
Groups = list[list[int]]
#: Some terms, and which of them each order has.
Known = tuple[list[Term], "NDArray[Any]"]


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

    return Event(text, leaf, PLAYED, identity=key, rules=rules)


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
    shown = weights[orders[:, [space.dealt_at(place) for place in atom.places]]]
    if isinstance(atom, Total):
        return np.asarray(shown.sum(axis=1))
    reached = shown.cumsum(axis=1) >= atom.wanted
    return np.asarray((reached.argmax(axis=1) + 1) * reached[:, -1])


def _knowing_the_cards(term: Term, space: Space, orders: NDArray[Any]) -> Known:
    """As ``knowing``, for all that a term asks about the cards alone."""
    import numpy as np

    terms, which = [term], np.zeros(len(orders), int)
    # A random place brings new atoms once it is known.
    while atoms := {a for rest in terms for a in atoms_of(rest) if not isinstance(a, Played)}:
        terms, which = knowing(terms, which, {a: _column(a, space, orders) for a in atoms})
    return terms, which


def knowing(terms: Sequence[Term], which: NDArray[Any], columns: dict[Atom, Any]) -> Known:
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


def _settled(term: Term, space: Space, orders: NDArray[Any], verdicts: dict[Atom, Any]) -> Known:
    """A term's values in these orders, given each referee's verdicts on them."""
    if any((column == UNDECIDED).any() for column in verdicts.values()):
        raise TooLargeError(
            "the solver left an order undecided, so there is no exact answer: "
            f"raise max_nodes, or {_ADVICE}"
        )
    return knowing(*_knowing_the_cards(term, space, orders), verdicts)


def played_values(term: Term, space: Space, orders: Sequence[Sequence[Card]]) -> list[Number]:
    """A term's value in each of these orders of a view's unseen cards."""
    import numpy as np

    rows = np.array([list(map(space.pool.index, order)) for order in orders], np.uint8)
    played = [atom for atom in atoms_of(term) if isinstance(atom, Played)]
    columns: dict[Atom, Any] = {a: a.referee.verdicts(rows).astype(int) for a in played}
    values, which = _settled(term, space, rows, columns)
    return [as_number(values[case]) for case in which]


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
        terms, which = _knowing_the_cards(term, space, orders)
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


class Count(NamedTuple):
    """How many equally likely orders give each value."""

    ways: Counter[Number]
    #: What was counted, such as "orders of the unseen ranks".
    noun: str


def _grouped(indexes: Iterable[int], likeness: Callable[[int], Hashable]) -> Groups:
    groups = defaultdict(list)
    for index in indexes:
        groups[likeness(index)].append(index)
    return list(groups.values())


def _how_many(groups: Groups) -> int:
    return factorial(sum(map(len, groups))) // prod(factorial(len(group)) for group in groups)


def _orders(groups: Groups) -> NDArray[Any]:
    """A row for each order of the groups, in which a group's own cards come as they are listed."""
    import numpy as np

    cards = np.array([index for group in groups for index in group], np.int8)
    left = np.array([[len(group) for group in groups]], np.int8)
    ends, rows = left[0].cumsum(), np.zeros((1, 0), np.int8)
    for _ in cards:
        row, group = left.nonzero()
        rows, left = np.column_stack([rows[row], cards[ends[group] - left[row, group]]]), left[row]
        left[np.arange(len(row)), group] -= 1
    return rows


def _swaps(ranks: list[Groups]) -> NDArray[Any]:
    """A row for each way to swap suits within ranks that matters: the card that each becomes."""
    import numpy as np

    rows = np.zeros((1, 0), np.int8)
    for more in map(_orders, ranks):
        rows = np.column_stack([rows.repeat(len(more), 0), np.tile(more, (len(rows), 1))])
    return rows


def _too_many(orders: int, noun: str, why: str = "") -> TooLargeError:
    shown = f"{orders:,}" if orders < 10**9 else f"over 10^{len(str(orders)) - 1}"
    return TooLargeError(
        f"{why}there are {shown} {noun} to play out, which is too many to count exactly: {_ADVICE}"
    )


def count_orders(term: Term, space: Space) -> Count:
    """Play each order of ranks, and each order of suits within it if anything asks about those."""
    pool, atoms = space.pool, atoms_of(term)
    whose = "the unseen" if space.view else "the deck's"
    ranks = _grouped(range(len(pool)), lambda index: pool[index].rank)  # the pool is sorted by rank
    noun = f"orders of {whose} ranks"
    total = _how_many(ranks)
    if total > MOST_OF_RANKS:
        raise _too_many(total, noun)
    with paused() as allowed:
        played = [atom for atom in atoms if isinstance(atom, Played)]
        by_card = [atom for atom in played if atom.referee.minds_suits(factorial(len(pool)))]

        def likeness(index: int) -> Hashable:
            weights = [atom.weights[pool[index].number] for atom in atoms if atom not in played]
            return index if by_card else tuple(weights)

        suits = [_grouped(rank, likeness) for rank in ranks]
        ways = prod(map(_how_many, suits))
        if ways > 1:
            total, noun = total * ways, f"orders of {whose} cards"
            noun += "" if total == factorial(len(pool)) else " that the question tells apart"
        if total > MOST_OF_CARDS:
            raise _too_many(total, noun, "the suits make a difference here, so ")
        for note in (note for atom in played for note in atom.referee.notes):
            space.note(note)
        bases, swaps = _orders(ranks), _swaps(suits)

        def tally(numbers: range) -> Counter[Number]:
            import numpy as np

            base, swap = np.divmod(np.arange(numbers.start, numbers.stop), ways)
            orders = swaps[swap[:, None], bases[base]]
            columns: dict[Atom, NDArray[Any]] = {}
            for atom in played:
                if atom in by_card:
                    columns[atom] = atom.referee.shared_verdicts(orders)
                else:
                    verdicts = atom.referee.shared_verdicts(bases[base[0] : base[-1] + 1])
                    columns[atom] = verdicts[base - base[0]]
            values, which = _settled(term, space, orders, columns)
            found: Counter[Number] = Counter()
            for value, times in zip(values, np.bincount(which).tolist(), strict=True):
                found[as_number(value)] += times
            return found

        return Count(_in_batches(tally, total, noun, allowed), noun)


def _in_batches(
    tally: Callable[[range], Counter[Number]], total: int, noun: str, allowed: float
) -> Counter[Number]:
    """All the tallies, with a progress bar. A count that will take too long is soon refused."""
    found = tally(range(1))  # which may compile, and so is not timed
    start, done, size, limit = worked(), 1, 1, min(SECONDS, allowed)
    quiet = allowed < SECONDS  # a board is asking, and not a cell
    with progress_bar("counting", total, "orders", not quiet) as bar:
        bar.update(done)
        while done < total:
            began, batch = worked(), range(done, min(done + size, total))
            found += tally(batch)
            done, now = batch.stop, worked()
            bar.update(len(batch))
            if now - began < _SECONDS_A_BATCH:
                size = min(2 * size, _MOST_A_BATCH)
            needs = (now - start) * total / done
            if now - start > min(_FORECAST_AFTER, limit) and needs > limit and 2 * done < total:
                raise TooLargeError(
                    f"playing out all {total:,} {noun} would take about {needs:,.0f} seconds, "
                    f"which is too long to count exactly: {_ADVICE}"
                )
    return found
