"""What each release pickled still opens, and a new pickle names only the package."""

import io
import pickle
from fractions import Fraction
from pathlib import Path

import pytest

import pyramid_widget as pw

FOLDER = Path(__file__).with_name("pickles")
SMALL = pw.Rules(rows=3, ranks=5, suits=2)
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
    "forecasts": lambda it: it.brier == 1 / 16 and len(it.table) == 1,
    "small_rules": lambda it: it == SMALL,
    "size": lambda it: it == SMALL.size,
    "small_view": lambda it: it == pw.Game.load(FOLDER.parent / "saves/third-small.json").view,
    "egypt_view": lambda it: it == pw.Game.load(FOLDER.parent / "saves/third-egypt.json").view,
    "card": lambda it: it is pw.Card("6h"),
    "move": lambda it: it.cards == ("6c", "7h"),
    "history": lambda it: it == GAME.history and str(it) == str(GAME.history),
    "pile": lambda it: it == GAME.view.unseen,
    "key": lambda it: it == GAME.view.key,
    "random": lambda it: it is pw.strategies.random,
    "coach": lambda it: it is pw.strategies.coach,
    "names": lambda it: all(thing is getattr(pw, name) for name, thing in it.items()),
    "small_runs": lambda it: it.to_frame().equals(runs(rules=SMALL).to_frame()),
    "winnability": lambda it: it.to_frame().equals(pw.winnability(20, "casual", 1).to_frame()),
    "deals": lambda it: list(it) == list(runs(rules=SMALL).deals),
    "pool": lambda it: it.runs["Ada"].wins == it.wins == runs().wins and it.plot(),
    "advice": lambda it: it.move == "4d 9c" and "91.7%" in it.reason and not it.saw_stock,
    "small_chance": lambda it: it.exact == Fraction(8536, 14175),
    "ranking": lambda it: [row.chance for row in it] == [11 / 12] * 3,
    "small_review": lambda it: len(it.to_frame()) == 7 and it.opening == 11 / 12 and it.plot(),
    "mean_interval": lambda it: it.low < it.high and "%" not in str(it),
    "errors": lambda it: all(isinstance(error, ValueError) and str(error) for error in it),
    "deck": lambda it: pw.probability(pw.next_card(rank="A", at=2), it) == Fraction(2, 3),
    "game_tree": lambda it: it.value == Fraction(11, 12) and it._repr_html_() and it.plot(),
    "journal": lambda it: it.folder.name == "games",
    "lab": lambda it: it.seed == "lab1/ada" and not it.check(4 / 52, "1.1"),
    "feedback": lambda it: not it and "already see" in repr(it),
    "exercise": lambda it: "Recorded" in repr(it.check(0.25, name="Ada")),
    "environment": lambda it: it.reset(seed=7) and it.step(0) and it.game.seed == 7,
}
PATHS = sorted(FOLDER.glob("*.pickle"))


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_a_released_pickle_opens_whole(path):
    thing = pickle.loads(path.read_bytes())
    assert repr(thing) and CHECKS[path.stem.partition("-")[2]](thing)


class Strict(pickle.Unpickler):
    def find_class(self, module, name):
        inside = module.startswith("pyramid_widget.") and module != "pyramid_widget.gym"
        assert not inside, f"add {name} to INNER in pickles.py"
        return super().find_class(module, name)


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_a_new_pickle_names_only_the_package(path):
    thing = pickle.loads(path.read_bytes())
    assert type(Strict(io.BytesIO(pickle.dumps(thing))).load()) is type(thing)
