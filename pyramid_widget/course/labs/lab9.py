"""Lab 9: conditional expectation, and working backwards through a ten-card game."""

from collections.abc import Hashable
from fractions import Fraction as F
from functools import lru_cache
from itertools import count, permutations

from ...coach import strategies
from ...common.seeds import first_state, series_seed, shuffled
from ...game import DRAW, Game, Rules, View
from ...odds import probability
from ...simulation import can_be_won, wins
from ...solver import best_chance
from ..checking import OPPOSITE, Key, Mistakes
from ..exercises import UnsuitableError
from ..keys import exercise
from .common import pick

_RULES, _FORFEIT = Rules(rows=3, suits=2), 100
#: Pyramids' ranks from the apex, with how many of their fives are then taken off. Of all ten-card
#: pyramids, only these and their mirror images and relabellings have a tree of at most 15 forks
#: that shows a choice where greedy goes wrong. The second kind also rewards seeing the stock.
_KINDS = ({"145251": 0, "145521": 0, "114552": 1}, {"124553": 2})
#: Each way to rename the ranks from ace to four so that pairs stay pairs.
_RELABELLINGS = [
    str.maketrans("1234", "".join(p)) for p in permutations("1234") if p[0] + p[3] in "141 232"
]
_CHANCE_ONLY = "that is a chance; weigh the prize and the forfeit by their chances"
_NO_FORFEIT = "a loss costs you something too"
#: By ``view.key``, since a class's games differ mostly in their suits.
_chances: dict[Hashable, list[F]] = {}


@lru_cache(4)
def _position(seed: str) -> Game:
    """The seed's first deal of its kind. Only the pyramid is looked at, so the stock is fair."""
    fives = {
        form.translate(names): taken
        for ranks, taken in _KINDS[pick(seed, range(len(_KINDS)))].items()
        for form in (ranks, ranks[0] + ranks[2:0:-1] + ranks[:2:-1])
        for names in _RELABELLINGS
    }
    for deal in (series_seed(seed, index) for index in count()):
        cards = shuffled(_RULES.size.deck, first_state(deal))  # quicker than making each game
        ranks = "".join(str(card.rank) for card in cards[: _RULES.size.places])
        if ranks in fives:
            game = Game(seed=deal, rules=_RULES)
            for _ in range(fives[ranks]):
                game.play(next(move for move in game.legal_moves if len(move.cards) == 1))
            return game
    raise AssertionError("unreachable")


def _after(view: View) -> list[F]:
    """The best chance to win after each move, or else the result."""
    if view.key not in _chances:
        after = best_chance(view).after.values() if view.legal_moves else ()
        _chances[view.key] = [F(each.exact or 0) for each in after] or [F(view.status == "won")]
    return _chances[view.key]


def _value(view: View) -> F:
    return max(_after(view))


def _start(game: Game) -> tuple[View, int]:
    """The position, and its prize: the bottom row as it was dealt, read as a number."""
    if game.rules != _RULES or game.deal is None or DRAW not in game.legal_moves:
        raise UnsuitableError("it is about the lab's ten-card game, with a card still to draw")
    return game.view, int("".join(str(card.rank) for card in game.views[0].pyramid[-1] if card))


def _gain(chance: F, prize: int) -> F:
    return chance * prize - (1 - chance) * _FORFEIT


def _mean_gain(chance: F, prize: int, mistakes: dict[str, F]) -> Key:
    """``mistakes`` gives other chances that a student may take for the right one."""
    wrong = {why: _gain(other, prize) for why, other in mistakes.items() if other != chance}
    wrong |= {_NO_FORFEIT: chance * prize, _CHANCE_ONLY: chance}
    wrong["the forfeit is taken away, not added"] = chance * prize + (1 - chance) * _FORFEIT
    return Key(_gain(chance, prize), wrong, f"{chance} × {prize} − {1 - chance} × {_FORFEIT}")


@lru_cache(4)
def _greedy(view: View) -> F:
    return F(probability(wins(strategies.greedy), view))


@exercise("9a", _position)
def _root(game: Game) -> Key:
    view = _start(game)[0]
    turns = [(chance, _value(then)) for chance, then in view.outcomes(DRAW, by="rank")]
    mistakes: Mistakes = {
        "at a choice, take the best branch, even if it passes up a pair": _greedy(view),
        "some orders of the stock beat even the best player": 1,
        OPPOSITE: 1 - _value(view),
    }
    working = "after a draw: " + " + ".join(f"{chance} × {value}" for chance, value in turns)
    return Key(_value(view), mistakes, working)


@exercise("9b", _position)
def _after_the_worst_card(game: Game) -> Key:
    view, prize = _start(game)
    value, chance = min((_value(then), p) for p, then in view.outcomes(DRAW, by="rank"))
    mistakes = {
        "that is before the card is turned": _value(view),
        "the card has come, so do not multiply by its chance": value * chance,
    }
    return _mean_gain(value, prize, mistakes)


@exercise("9c", _position)
def _before_any_card(game: Game) -> Key:
    view, prize = _start(game)
    return _mean_gain(_value(view), prize, {"that is for greedy play": _greedy(view)})


def _worst_slip(view: View) -> F:
    """The most chance that one move can throw away, from here until the result is certain."""
    value = _value(view)
    if not 0 < value < 1:
        return F()
    later = (then for move in view.legal_moves for _, then in view.outcomes(move, by="rank"))
    return max([value - min(_after(view)), *map(_worst_slip, later)])


@exercise("9d", _position)
def _cost_of_the_choice(game: Game) -> Key:
    view, prize = _start(game)
    slip = _worst_slip(view)
    mistakes = {
        "a win that turns into a loss costs both the prize and the forfeit": slip * prize,
        "that is the chance thrown away; give it in points": slip,
        "give the cost as a positive number": -slip * (prize + _FORFEIT),
    }
    working = f"the chance falls by {slip}: {slip} × ({prize} + {_FORFEIT})"
    return Key(slip * (prize + _FORFEIT), mistakes, working)


@exercise("9e", _position)
def _greedy_if_winnable(game: Game) -> Key:
    view, prize = _start(game)
    winnable = probability(can_be_won(), view)
    if not winnable:
        raise UnsuitableError("no order of this stock can be won")
    mistakes = {
        "that is over all orders; keep only the winnable ones": _greedy(view),
        "that is for the best fair player": _value(view) / winnable,
    }
    return _mean_gain(_greedy(view) / winnable, prize, mistakes)
