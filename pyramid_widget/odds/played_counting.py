"""The exact distribution of a term that asks who wins, by playing every order of the cards."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from math import factorial, prod
from typing import TYPE_CHECKING, Any, NamedTuple

from ..common.progress import progress_bar
from .limits import TooLargeError, paused, worked
from .played_events import UNDECIDED, card_columns, knowing
from .space import Space
from .terms import Number, Played, Term, as_number, atoms_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: The most orders of ranks, and the most orders once suits are told apart where they matter.
MOST_OF_RANKS, MOST_OF_CARDS = 1_000_000, 4_000_000
#: Of the processor's time: the most that a count may need, and how soon that is forecast.
SECONDS, _FORECAST_AFTER = 60.0, 1.0
_MOST_A_BATCH, _SECONDS_A_BATCH = 100_000, 0.2
_ADVICE = "estimate it with sample(), which takes the same event, game and given="

#: Cards, by their index in the pool, in groups that are alike.
Groups = list[list[int]]


class Count(NamedTuple):
    """How many equally likely orders give each value."""

    ways: Counter[Number]
    #: What was counted, such as "orders of the unseen ranks".
    noun: str

    def table(self) -> dict[Number, Fraction]:
        """Each value's probability."""
        total = self.ways.total()
        return {value: Fraction(ways, total) for value, ways in self.ways.items()}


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
    if (total := _how_many(ranks)) > MOST_OF_RANKS:
        raise _too_many(total, noun)
    with paused() as allowed:
        played = [atom for atom in atoms if isinstance(atom, Played)]
        by_card = [atom for atom in played if atom.referee.minds_suits(factorial(len(pool)))]

        def likeness(index: int) -> Hashable:
            weights = [atom.weights[pool[index].number] for atom in atoms if atom not in played]
            return index if by_card else tuple(weights)

        suits = [_grouped(rank, likeness) for rank in ranks]
        if (ways := prod(map(_how_many, suits))) > 1:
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
            columns = card_columns(term, space, orders)
            for atom in played:
                if atom in by_card:
                    columns[atom] = atom.referee.shared_verdicts(orders)
                else:
                    verdicts = atom.referee.shared_verdicts(bases[base[0] : base[-1] + 1])
                    columns[atom] = verdicts[base - base[0]]
                if (columns[atom] == UNDECIDED).any():
                    raise TooLargeError(
                        "the solver left an order undecided, so there is no exact answer: "
                        f"raise max_nodes, or {_ADVICE}"
                    )
            values, which = knowing([term], np.zeros(len(orders), int), columns)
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
