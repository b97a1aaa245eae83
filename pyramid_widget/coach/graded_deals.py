"""Winnable deals, graded by how often a fair and fallible player wins them."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from itertools import count, islice
from math import inf

from .. import solver
from ..common.messages import quote
from ..common.seeds import Seed, SeedLike, as_seed, first_state, series_seed, shuffled
from ..game import FULL, Card, Game, Rules, View, as_rules
from ..game.tracking import picked_as_winnable

ATTEMPTS = 20
#: For each difficulty, how many of the attempts win.
WINS = {"easy": range(10, ATTEMPTS + 1), "medium": range(3, 10), "hard": range(3)}
DIFFICULTIES = tuple(WINS)
#: What to give where a difficulty cannot be found. ``None`` is any deal that can be won.
_NEAREST = {"easy": ("medium", "hard"), "medium": ("easy", "hard"), "hard": ("medium", "easy")}
#: A deal that takes the solver longer than this is passed over: for a hard one, and for a click.
_HARD_NODES, _CLICK_NODES = 200, 1500
_MOST_DEALS = 50_000
#: A click's seconds: to find a deal, to find each substitute, and to find one that looks right.
_FINDING, _SUBSTITUTING, _CHOOSING = 2.5, 0.5, 0.5
#: The opening chances at which a deal looks easy, and looks hard.
_LOOKS_EASY, _LOOKS_HARD = 0.9, 0.4


def winnable_game(
    rules: Rules | str = "classic", seed: SeedLike | None = None, difficulty: str | None = None
) -> Game:
    """Deal a game that can be won by a player who sees the stock.

    It tries ``seed`` and then ``"seed#0"``, ``"seed#1"`` and so on. The game has the seed that
    succeeded, and ``winnable_only`` set, because such deals are not uniform.

    Args:
        difficulty: a greedy player, who never sees the stock and makes one move in six at random,
            plays the deal 20 times. It wins 10 or more if the deal is ``"easy"``, 3 to 9 if it is
            ``"medium"``, and fewer if it is ``"hard"``. With ``None``, any winnable deal will do.

    Raises:
        ValueError: if 50,000 deals hold none, as under very harsh rules or in some small games.
    """
    rules, wanted = as_rules(rules), _as_difficulty(difficulty)
    # A seed gets no node limit, so that its deal does not depend on how the solver searches.
    nodes = _CLICK_NODES if seed is None else 2**62
    if game := next(_deals(rules, as_seed(seed), wanted, nodes, inf), None):
        return game
    was, other = (f"was {wanted}", "another difficulty, or ") if wanted else ("could be won", "")
    raise ValueError(
        f"none of {_MOST_DEALS:,} deals {was} under the rules {rules}: choose {other}other rules"
    )


def quick_winnable(
    rules: Rules | str, seed: SeedLike | None = None, difficulty: str | None = None
) -> Game:
    """``winnable_game`` for a click. It takes a few seconds at most, so a seed may not repeat.

    An easy or a hard deal is chosen to look so too, by its chance at the opening. Where none is
    found it gives the nearest, and ``difficulty_of`` says which. Where no winnable deal is found
    at all it gives an ordinary one, without ``winnable_only``.
    """
    rules, first, wanted = as_rules(rules), as_seed(seed), _as_difficulty(difficulty)
    for grade in (wanted, *_NEAREST[wanted], None) if wanted else (None,):
        deadline = time.monotonic() + (_FINDING if grade == wanted else _SUBSTITUTING)
        if game := next(_deals(rules, first, grade, _CLICK_NODES, deadline), None):
            return _best_looking(game, first, grade) if grade in ("easy", "hard") else game
    return Game(first, rules=rules)


def _best_looking(best: Game, first: Seed, grade: str) -> Game:
    """This deal, or one that a moment's search finds to look more as its grade says."""
    if not best.view.unseen:
        return best
    sign, enough = (1, _LOOKS_EASY) if grade == "easy" else (-1, -_LOOKS_HARD)
    most = sign * _looks(best.view)
    others = _deals(best.rules, first, grade, 0, time.monotonic() + _CHOOSING)
    while most < enough and (game := next(others, None)):
        if (looks := sign * _looks(game.view)) > most:
            best, most = game, looks
    return best


def _looks(view: View) -> float:
    """A rough chance to win, with no wait for a compile."""
    compiled = solver.is_ready(view.rules) and solver.is_compiled()
    games = 96 if compiled else 8
    return solver.Reshuffles(view, 512, compiled).play(None, range(games)).won.bit_count() / games


def _as_difficulty(difficulty: object) -> str | None:
    name = difficulty.strip().lower() if isinstance(difficulty, str) else ""
    if name not in WINS and difficulty is not None:
        choices = ", ".join(map(repr, DIFFICULTIES))
        raise ValueError(f"difficulty must be {choices} or None, not {quote(difficulty)}")
    return name or None


def _deals(
    rules: Rules, first: Seed, grade: str | None, nodes: int, deadline: float
) -> Iterator[Game]:
    """The deals of a seed's series that have a grade, or with none are won within ``nodes``."""
    player, seed, deck = solver.FalliblePlayer(rules), first, rules.size.deck
    # Some deal of a full game can always be won. A small one may have none, and repeats its ranks.
    small, tried = rules.size != FULL, set()
    for number in range(_MOST_DEALS) if grade or small else count():
        deal = shuffled(deck, first_state(seed))
        if not small or (ranks := bytes(card.rank for card in deal)) not in tried:
            if small:
                tried.add(ranks)
            if (
                _has_grade(player, rules, deal, WINS[grade])
                if grade
                else solver.is_winnable(rules, deal, nodes)
            ):
                yield picked_as_winnable(seed, rules, grade)
        if time.monotonic() > deadline:
            return
        seed = series_seed(first, number)


def _has_grade(
    player: solver.FalliblePlayer, rules: Rules, deal: Sequence[Card], wanted: range
) -> bool:
    # One game without slips sifts out most deals: it must lose a hard one, and win the others.
    hard, results = 0 in wanted, player.results(deal)
    if next(results) == hard or (hard and not solver.is_winnable(rules, deal, _HARD_NODES)):
        return False
    wins = 0
    for attempt, won in enumerate(islice(results, ATTEMPTS), 1):
        wins += won
        if wins >= wanted.stop or wins + ATTEMPTS - attempt < wanted.start:
            return False
        if wins == attempt == 3 and ATTEMPTS not in wanted:
            return False  # it is probably easy, which would take many more games to show
    return True
