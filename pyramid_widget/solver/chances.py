"""The chance that the best fair player wins."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from html import escape
from itertools import islice
from math import ceil, floor, perm

from ..common.messages import progress_bar, whole_number
from ..common.proportions import percent, wilson
from ..common.seeds import series_seed, shuffled
from ..game import STYLES, Game, Move, Rules, View, as_rules, caveats, view_for_help
from .fair_search import COMPILED_NODES, PLAIN_NODES, Bounds, FairSearch, fair_search
from .many_games import is_compiled
from .reshuffles import Reshuffles

# A range for the best fair chance: from what a quick fair player wins to what the solver wins.

#: The work that a range may take: for a position, for each of its moves, and over all deals.
_WORK, _MOVE_WORK, _DEALS_WORK = 1_500_000, 150_000, 6_000_000
#: The solver's limit for one reshuffle. Past it, the fair player loses and the solver wins.
_NODES, _PLAIN_NODES = 32768, 128
#: How many times more slowly the plain engine works, and what setting up a deal costs in nodes.
_SLOWER, _DEAL_COST = 200, 1000
_MOST_GAMES = 2048
#: A range misses what it estimates about once in 200 times at each end.
_LEVEL = 0.99


def sampled_range(start: View | Rules, move: Move | None = None) -> tuple[float, float]:
    """For a view, a move from it, or all deals under some rules. It is widened for sampling."""
    batch, nodes, cost = (32, _NODES, 1) if is_compiled() else (4, _PLAIN_NODES, _SLOWER)
    if isinstance(start, View):
        player, allowed = Reshuffles(start, nodes), _MOVE_WORK if move else _WORK
    else:
        batch, allowed = 1, _DEALS_WORK
    fair = solver = n = spent = 0
    while not n or (spent < allowed and n < _MOST_GAMES):
        if isinstance(start, Rules):  # a deal apiece, so that the games are independent
            player = Reshuffles(Game(series_seed("estimate", n), rules=start).view, nodes)
            spent += _DEAL_COST
        before, found = player.work, player.play(move, range(n, n + batch), nodes)
        fair += found.won.bit_count()
        solver += (found.winnable | found.unproved).bit_count()
        n, spent = n + batch, spent + cost * (player.work - before)
    return wilson(fair, n, _LEVEL).low, wilson(solver, n, _LEVEL).high


# The best fair chance before the deal: the mean over every opening that a player can see.

#: With more openings than this, or more unseen cards, the searches would take minutes.
_MOST_OPENINGS, _MOST_UNSEEN = 25_000, 18
#: The share of the node limit that the searches may run ahead of an even pace.
_SLACK = 1 / 16


def _openings(
    rules: Rules, shown: int, ranks: list[int], fresh: int
) -> Iterator[tuple[list[int], int]]:
    """Each way to go on to ``shown`` ranks, and how many deals of that many cards it stands for.

    Couples of ranks can change places, as can the two ranks of one. So a couple that is not yet on
    show is always dealt as the rank ``fresh``, the lowest of them.
    """
    if len(ranks) == shown:
        yield ranks, 1
        return
    total = rules.ranks
    for rank in (total, *range(1, fresh), *range(total - fresh + 1, total)):
        if copies := rules.suits - ranks.count(rank):
            for longer, ways in _openings(rules, shown, [*ranks, rank], fresh):
                yield longer, copies * ways
    if alike := total + 1 - 2 * fresh:
        for longer, ways in _openings(rules, shown, [*ranks, fresh], fresh + 1):
            yield longer, alike * rules.suits * ways


def _view(rules: Rules, ranks: list[int]) -> View:
    rest = list(rules.size.deck)
    shown = [rest.pop([card.rank for card in rest].index(rank)) for rank in ranks]
    return Game(deal=shown + rest, rules=rules).view


def bounds_over_deals(rules: Rules, max_nodes: int | None, progress: bool) -> Bounds:
    """Bounds on the chance, which are apart if there are too many openings or they are too slow."""
    size, low, high = rules.size, Fraction(0), Fraction(1)
    shown = size.places + rules.stock_face_up if STYLES[rules.stock].turns else size.cards
    if size.cards - shown > _MOST_UNSEEN:
        return low, high
    openings = list(islice(_openings(rules, shown, [], 1), _MOST_OPENINGS + 1))
    if len(openings) > _MOST_OPENINGS:
        return low, high
    max_nodes = max_nodes or (2 * COMPILED_NODES if is_compiled() else 10 * PLAIN_NODES)
    allowed, deals = _SLACK * max_nodes, perm(size.cards, shown)
    with progress_bar("best chance", len(openings), "openings", progress) as bar:
        for ranks, ways in shuffled(openings, 0):  # so that the first few show the pace
            allowed += max_nodes / len(openings)
            search = fair_search(_view(rules, ranks), max(int(allowed), 1))
            least, most = search.bounds()
            low, high = low + least * ways / deals, high - (1 - most) * ways / deals
            if least != most:
                break
            allowed -= search.nodes
            bar.update()
    return low, high


_TOO_LARGE = (
    "This game is too large to count over all deals. The range runs from what a quick fair "
    "player wins to what the solver wins, seeing the stock, on a sample of deals."
)


def _range_in_words(low: float, high: float) -> str:
    """An estimated range, rounded outwards, to tenths of a point where it is near 0% or 100%."""
    scale = 10 if high < 0.1 or low > 0.9 else 1
    least, most = floor(low * 100 * scale) / scale, ceil(high * 100 * scale) / scale
    return f"about {least:g}% to {most:g}%"


@dataclass(frozen=True, repr=False)
class Chance:
    """The best fair player's chance to win: exactly, or with proved bounds and an ``estimate``.

    Attributes:
        low: the chance is at least this.
        high: the chance is at most this.
        after: for each legal move, the chance after playing it.
        notes: why this position may not be the uniform one that the chance assumes.
    """

    low: Fraction
    high: Fraction
    after: Mapping[Move, Chance] = field(default_factory=dict, hash=False)
    notes: tuple[str, ...] = ()
    #: The view and perhaps the move from it, or else the rules, whose chance this is.
    _of: tuple[View | Rules, Move | None] | None = field(default=None, compare=False)

    @property
    def exact(self) -> Fraction | None:
        """The chance, or ``None`` if the search reached its limit with the bounds apart."""
        return self.low if self.low == self.high else None

    @cached_property
    def estimate(self) -> tuple[float, float]:
        """A range for the chance, within the bounds. Both ends are ``exact`` where there is one.

        Otherwise it runs from what a fair strategy wins to what the solver wins, on the same
        reshuffles of the unseen cards, widened for sampling. It is repeatable, and is no proof.
        """
        low, high = float(self.low), float(self.high)
        start, move = self._of or (None, None)
        if self.exact is not None or not start or (isinstance(start, View) and not start.unseen):
            return low, high
        sampled = sampled_range(start, move)
        least, most = (min(max(end, low), high) for end in sampled)
        return (least, most) if least < most else (low, high)

    def __repr__(self) -> str:
        moves = [f"  after {move}: {_summary(chance)}" for move, chance in self.after.items()]
        return "\n".join([f"Best fair chance: {_summary(self)}", *moves, *self.notes])

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{move}</td><td>{_summary(chance)}</td></tr>"
            for move, chance in self.after.items()
        )
        table = f"<table><tr><th>move</th><th>chance after it</th></tr>{rows}</table>"
        return (
            f"<p>The best fair player's chance to win: <b>{_summary(self)}</b></p>"
            + (table if rows else "")
            + "".join(f"<p><i>{escape(note)}</i></p>" for note in self.notes)
        )


def _summary(chance: Chance) -> str:
    if chance.exact is not None:
        return f"{chance.low} ({percent(chance.low)})"
    low, high = chance.low * 1000 // 1, -(-chance.high * 1000 // 1)  # rounded outwards
    bounds = f"between {low / 10:g}% and {high / 10:g}%"
    if chance.estimate == (float(chance.low), float(chance.high)):
        return f"{bounds} (bounds only: raise max_nodes)"
    proved = f"; the search gave bounds only, {bounds}" if chance.after else ""
    return f"{_range_in_words(*chance.estimate)} (estimated{proved})"


def best_chance(
    game: Game | View | Rules | str, *, max_nodes: int | None = None, progress: bool = True
) -> Chance:
    """The chance to win with the best play that never sees the stock: now, or before the deal.

    Past ``max_nodes`` positions it gives bounds instead, and ``estimate`` gives a range. The
    default is up to half a minute, but a moment where no search would finish, as at the opening
    of a full game. Like a hint, it counts as help.

    Args:
        game: a game or a view; or rules, for the chance over all their deals.
        progress: over all deals, show a progress bar once it has taken a second.

    >>> best_chance(Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")).exact
    Fraction(11, 12)
    >>> best_chance(Rules(rows=2, suits=2)).exact
    Fraction(14, 15)
    """
    limit = None if max_nodes is None else whole_number("max_nodes", max_nodes)
    if isinstance(game, Rules | str):
        rules = as_rules(game)
        low, high = bounds_over_deals(rules, limit, progress)
        notes = () if low == high else (_TOO_LARGE,)
        return Chance(low, high, notes=notes, _of=(rules, None))
    view = view_for_help(game)
    return _chance_by(fair_search(view, limit), view)


def _chance_by(search: FairSearch, view: View) -> Chance:
    # The position comes first, so that a poor move cannot use up the nodes.
    low, high = search.bounds()
    after = {}
    for move in view.legal_moves:
        least, most = search.bounds(move) if high else (high, high)
        after[move] = Chance(least, min(most, high), _of=(view, move))
    if after:
        low = max(low, *(chance.low for chance in after.values()))
        high = max(chance.high for chance in after.values())
    return Chance(low, high, after, caveats(view), (view, None))


def exact_chances(view: View, max_nodes: int) -> dict[Move, Fraction] | None:
    """The best fair chance after each legal move, if so many nodes find them all."""
    search, found = fair_search(view, max_nodes), {}
    for move in view.legal_moves:
        found[move], high = search.bounds(move)
        if found[move] != high:
            return None
    return found
