"""What each release pickled, and the paths that its programs import, still work."""

import pickle
from fractions import Fraction
from importlib import import_module
from pathlib import Path

import pytest

import pyramid_widget as pw
from pyramid_widget.old_paths import MOVED

FOLDER = Path(__file__).with_name("pickles")
GAME = pw.Game(7)
GAME.play("Kh, draw")


def ending():
    return pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")


def after(moves):
    game = ending()
    game.play(moves)
    return game


def runs(**options):
    return pw.simulate(pw.strategies.greedy, **{"n": 20, "rules": "casual", "seed": 1} | options)


CHECKS = {
    "game": lambda it: it.view == GAME.view and it.history == GAME.history,
    "view": lambda it: it == GAME.view and it.after("6c 7h") == GAME.view.after("6c 7h"),
    "rules": lambda it: it == pw.Rules(3) and str(it) == "casual",
    "greedy": lambda it: it(GAME.view) == pw.strategies.greedy(GAME.view),
    "expert": lambda it: it(ending().view) in ending().legal_moves,
    "simulate": lambda it: it is pw.simulate,
    "fair_hint": lambda it: it is pw.fair_hint,
    "winnable_game": lambda it: it(seed=7).seed == "7#7",
    "runs": lambda it: it.to_frame().equals(runs().to_frame()),
    "comparison": lambda it: "greedy" in repr(it),
    "tournament": lambda it: "greedy" in repr(it) and it.plot(),
    "riffle": lambda it: it(1) == pw.riffle(3)(1),
    "riffled": lambda it: it.deals[0] == pw.riffle(3)("1#0"),
    "solution": lambda it: after(it.moves).status == "won",
    "hint": lambda it: it.move in ending().legal_moves and it.saw_stock,
    "chance": lambda it: it.exact == Fraction(11, 12),
    "par": lambda it: after(it.moves).score == it.score,
    "review": lambda it: list(it.to_frame().verdict) == ["", "mistake"] and it.plot(),
    "interval": lambda it: tuple(it) == pytest.approx(tuple(runs().interval)),
    "error": lambda it: isinstance(it, pw.StrategyError) and it.seed == "1#0",
    "answer": lambda it: it == Fraction(2, 23),
    "sample": lambda it: len(it.values) == 20,
    "picture": lambda it: it.svg.startswith("<svg"),
    "place": lambda it: it == GAME.view.place("6c"),
    "predictions": lambda it: it.brier is None,
}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.pickle")), ids=lambda path: path.stem)
def test_a_released_pickle_opens_whole(path):
    thing = pickle.loads(path.read_bytes())
    assert repr(thing) and CHECKS[path.stem.partition("-")[2]](thing)


def test_old_modules_import():
    for path in MOVED:
        assert import_module(f"pyramid_widget.{path}")
    from pyramid_widget.study.strategies import greedy

    assert greedy is pw.study.strategies.greedy is pw.strategies.greedy
    assert (pw.study.simulate, pw.solver.winnable_game) == (pw.simulate, pw.winnable_game)
    assert len(pw.__all__) == len({*pw.__all__})
