"""Each exercise's right answer, and the wrong ones that students commonly reach."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction as F
from math import comb, sqrt
from typing import Any, NamedTuple

from ..game import KING, Game
from ..study import Comparison, Runs
from ..study.runs import SOLVER

Value = F | int | float


class Key(NamedTuple):
    """A right answer, and each common mistake with the answer that it gives.

    A ``float`` answer is one that cannot be written exactly; three figures of it will do.
    """

    answer: Value
    mistakes: dict[str, Value]


class Exercise(NamedTuple):
    """What an exercise is checked against, if anything, and how."""

    about: type | None
    key: Callable[[Any], Key]


class UnsuitableError(ValueError):
    """The exercise has no answer in this position."""


EXERCISES: dict[str, Exercise] = {}
_SEEN = "that counts cards you can already see"
_OPPOSITE = "that is the chance of the opposite event"
_REPLACED = "that puts each card back before the next draw"


def _exercise(name: str, about: type | None = None) -> Callable[[Callable[[Any], Key]], None]:
    def register(key: Callable[[Any], Key]) -> None:
        EXERCISES[name] = Exercise(about, key)

    return register


def _reds(game: Game, needed: int, reds_needed: int = 0) -> tuple[int, int]:
    """How many unseen cards are red, and how many there are."""
    view = game.view
    reds, n = sum(card.color == "red" for card in view.unseen), len(view.unseen)
    if n != len(view.stock):
        raise UnsuitableError("the labs need a stock that is all unseen: use classic rules")
    if n < needed or reds < reds_needed:
        raise UnsuitableError("too few of the cards that it asks about are left: undo some draws")
    return reds, n


def _next_card(good: int, n: int, in_deck: int) -> Key:
    mistakes: dict[str, Value] = {
        _SEEN: F(in_deck, 52),
        f"the denominator is right, but on top {_SEEN}": F(in_deck, n),
        f"the numerator is right, but underneath {_SEEN}": F(good, 52),
        "the stock no longer holds 24 cards": F(good, 24),
        _OPPOSITE: 1 - F(good, n),
    }
    if good < n:
        mistakes["that is the odds, for to against; a probability is out of all"] = F(
            good, n - good
        )
    return Key(F(good, n), mistakes)


@_exercise("1a", Game)
def _king_next(game: Game) -> Key:
    return _next_card(sum(card.rank == KING for card in game.view.unseen), _reds(game, 1)[1], 4)


@_exercise("1b", Game)
def _red_next(game: Game) -> Key:
    return _next_card(*_reds(game, 1), 26)


@_exercise("1c", Game)
def _red_after_red(game: Game) -> Key:
    r, n = _reds(game, 2, 1)
    return Key(
        F(r - 1, n - 1),
        {
            "that ignores the condition: one red card has gone": F(r, n),
            "one card fewer is left in the stock, too": F(r - 1, n),
            "the card that has gone was a red one": F(r, n - 1),
            "that is the chance of both, not of one given the other": F(r * (r - 1), n * (n - 1)),
            _SEEN: F(25, 51),
        },
    )


@_exercise("1d", Game)
def _red_second(game: Game) -> Key:
    r, n = _reds(game, 2)
    return Key(
        F(r, n),
        {
            "that assumes that the first card is red": F(r - 1, n - 1),
            "that assumes that the first card is black": F(r, n - 1),
            "that is only the case where both are red": F(r * (r - 1), n * (n - 1)),
            _SEEN: F(1, 2),
        },
    )


def _two_of_five(r: int, n: int) -> tuple[F, F]:
    """Without replacement, and with."""
    return F(comb(r, 2) * comb(n - r, 3), comb(n, 5)), 10 * F(r, n) ** 2 * F(n - r, n) ** 3


_ONE_ORDER = "that is one order of the reds and blacks; count them all"


@_exercise("2a", Game)
def _hypergeometric(game: Game) -> Key:
    exact, binomial = _two_of_five(*_reds(game, 5))
    return Key(exact, {_REPLACED: binomial, _ONE_ORDER: exact / 10, _SEEN: _two_of_five(26, 52)[0]})


@_exercise("2b", Game)
def _binomial(game: Game) -> Key:
    exact, binomial = _two_of_five(*_reds(game, 5))
    mistakes = {"that is without replacement": exact, _ONE_ORDER: binomial / 10, _SEEN: F(10, 32)}
    return Key(binomial, {**mistakes})


@_exercise("2c", Game)
def _at_least_one(game: Game) -> Key:
    r, n = _reds(game, 3)
    none = F(comb(n - r, 3), comb(n, 3))
    return Key(
        1 - none,
        {
            _OPPOSITE: none,
            "adding the three chances counts some orders more than once": 3 * F(r, n),
            _REPLACED: 1 - F(n - r, n) ** 3,
            "that is the chance of exactly one": F(r * comb(n - r, 2), comb(n, 3)),
        },
    )


@_exercise("2d", Game)
def _wait(game: Game) -> Key:
    r, n = _reds(game, 1, 1)
    forgotten = "the draw that shows the red card counts too"
    return Key(F(n + 1, r + 1), {_REPLACED: F(n, r), forgotten: F(n - r, r + 1), _SEEN: F(53, 27)})


@_exercise("3a", Game)
def _open_at_the_start(game: Game) -> Key:
    start = game.views[0]
    sizes = [len(move.cards) for move in start.legal_moves]
    kings, pairs = sizes.count(1), sizes.count(2)
    return Key(
        kings + pairs,
        {
            "an exposed king is a removal too": pairs,
            "that counts cards, or a pair in both orders": kings + 2 * pairs,
            "one too many: a draw is a move, but not a removal": kings + pairs + 1,
        },
    )


@_exercise("3b")
def _kings_expected(_: None) -> Key:
    at_least_one = 1 - F(comb(48, 7), comb(52, 7))
    return Key(
        F(7, 13),
        {
            "that is for one card, and the row has seven": F(1, 13),
            "that is the chance of at least one king, not the mean number": at_least_one,
            "only the bottom row is exposed": F(28, 13),
        },
    )


@_exercise("3c")
def _two_cards_pair(_: None) -> Key:
    return Key(
        F(16, 221),
        {
            "the first card might be a king, which has no partner": F(4, 51),
            _REPLACED: F(12, 169),
            "either card could be the lower one": F(8, 221),
            "a king has no partner, and the second card is one of 51": F(1, 13),
        },
    )


@_exercise("3d")
def _removals_expected(_: None) -> Key:
    kings, pair = F(7, 13), F(16, 221)
    return Key(
        kings + 21 * pair,
        {
            "an exposed king is a removal too": 21 * pair,
            "that counts each pair of places in both orders": kings + 42 * pair,
            "any two of the seven may pair, not only neighbours": kings + 6 * pair,
            "count pairs of places, not places": kings + 7 * pair,
        },
    )


@_exercise("4a", Runs)
def _standard_error(runs: Runs) -> Key:
    spread = runs.win_rate * (1 - runs.win_rate)
    error = sqrt(spread / runs.n)
    return Key(
        error,
        {
            "that is the variance: take its square root": spread / runs.n,
            "that is the spread of one game, not of the average of many": sqrt(spread),
            "that is the spread of the number of wins, not of the rate": error * runs.n,
            "that is the 95% margin, about two standard errors": 1.96 * error,
        },
    )


@_exercise("4b", Runs)
def _halve_the_error(runs: Runs) -> Key:
    return Key(
        4 * runs.n,
        {
            "the error falls with the square root of the games": 2 * runs.n,
            "give the games in all, not the extra ones": 3 * runs.n,
            "fewer games make the error larger": F(runs.n, 2),
        },
    )


@_exercise("4c")
def _no_wins(_: None) -> Key:
    none = 0.99**100
    return Key(none, {_OPPOSITE: 1 - none, "one win is expected, but not certain": 0})


@_exercise("4d")
def _rule_of_three(_: None) -> Key:
    return Key(
        1 - 0.05**0.01,
        {
            "that is the estimate; higher rates could also give no wins": 0,
            "that is the rule of three, which is close: solve the equation exactly": 0.03,
            "that is the chance of losing a game": 0.05**0.01,
            "that is the end of the Wilson interval, which leaves 2.5% on that side": 0.03699,
        },
    )


def _table(result: Comparison) -> list[int]:
    """Both won, only the first, only the second, neither."""
    return [int(count) for count in result.table.to_numpy().flat]


@_exercise("5a", Comparison)
def _difference(result: Comparison) -> Key:
    _, first, second, _ = _table(result)
    return Key(
        F(first - second, result.n),
        {
            "that is the second's rate minus the first's": F(second - first, result.n),
            "that is a number of games, not a rate": first - second,
            "that is how often they differ, in either direction": F(first + second, result.n),
        },
    )


@_exercise("5b", Comparison)
def _informative(result: Comparison) -> Key:
    both, first, second, neither = _table(result)
    return Key(
        first + second,
        {
            "those are the deals on which they agree": both + neither,
            "that is the net difference; deals differ in both directions": abs(first - second),
            "deals that both won do not tell them apart": both + first + second,
        },
    )


@_exercise("5c", Comparison)
def _share_of_the_differing(result: Comparison) -> Key:
    both, first, second, _ = _table(result)
    if not first + second:
        raise UnsuitableError("the two strategies never differed: change yours, and compare again")
    return Key(
        F(first, first + second),
        {
            "divide by the deals that differ, not by all": F(first, result.n),
            "that is the other strategy's share": F(second, first + second),
            "that is your win rate": F(both + first, result.n),
        },
    )


@_exercise("6a")
def _orders(_: None) -> Key:
    return Key(24, {"an order uses each card once": 4**4, "that is the cards, not their orders": 4})


@_exercise("6b")
def _fair_chance(_: None) -> Key:
    return Key(
        F(11, 12),
        {
            "that is for a player who sees the stock before choosing": 1,
            _OPPOSITE: F(1, 12),
            "more than one of the orders can go wrong": F(23, 24),
        },
    )


@_exercise("6c", Comparison)
def _given_winnable(result: Comparison) -> Key:
    if SOLVER not in (result.first.name, result.second.name):
        raise UnsuitableError("one side of the comparison must be a winnability study")
    both, only_first, only_second, _ = _table(result)
    missed = only_first + only_second  # all of them the solver's wins
    if not both + missed:
        raise UnsuitableError("none of these deals can be won: study more of them")
    return Key(
        F(both, both + missed),
        {
            "that is over all deals; keep only the winnable ones": F(both, result.n),
            "that is the share of deals that can be won": F(both + missed, result.n),
            _OPPOSITE: F(missed, both + missed),
        },
    )
