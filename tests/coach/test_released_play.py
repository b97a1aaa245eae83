"""What a seed gave in release 0.1 it gives for good, and that release's results still load."""

import json
import pickle
import zlib
from pathlib import Path

import pytest

import pyramid_widget as pw
from tests.helpers import ALL_RULES, FAMILY_RULES as NOW

FAMILY_RULES = [rules for rules in NOW if rules.stock != "spread" or rules.passes == 1]
FIXTURES = Path(__file__).parent / "fixtures"
PRESETS = ["classic", "casual", "traditional", "microsoft", "egypt", "giza", "tut"]
GRADED = [*PRESETS, *[rules for rules in FAMILY_RULES if rules.goal == "pyramid"][2::6]]
PLAYED = ALL_RULES + FAMILY_RULES


def checksum(value):
    return zlib.crc32(str(value).encode())


def play(rules):
    """For each strategy, checksums of three games' moves and of 60 games' results."""
    found = {}
    for strategy in (pw.strategies.random, pw.strategies.greedy):
        games = [pw.Game(seed, rules=rules) for seed in range(3)]
        for game in games:
            while game.legal_moves:
                game.play(strategy(game.view))
        frame = pw.simulate(strategy, 60, rules, seed="pin", progress=False).to_frame()
        lines = [str(game.history) for game in games]
        found[strategy.__name__] = [checksum(lines), checksum(frame.to_numpy().tolist())]
    return found


def released(part, rules):
    return json.loads((FIXTURES / "released-play.json").read_text())[part][str(rules)]


@pytest.mark.slow
@pytest.mark.parametrize("rules", GRADED, ids=str)
def test_a_seed_gives_the_winnable_deal_that_it_gave(rules):
    pw.solve(pw.Game(1, rules=rules))  # so that the search for deals runs compiled
    assert [pw.winnable_game(rules, seed).seed for seed in range(4)] == released("deals", rules)


@pytest.mark.parametrize("rules", PLAYED, ids=str)
def test_random_and_greedy_play_as_they_did(rules):
    assert play(rules) == released("play", rules)


def test_pickled_results_load():
    found = pickle.loads((FIXTURES / "released-results.pickle").read_bytes())
    solution, hint, fair, chance, par, review, runs, deals, riffle, expert = found
    game = pw.Game(seed="3#4", rules="egypt")
    assert fair.cards and any(step.cards for step in review.steps)
    assert solution.moves[0] == hint.move and repr(fair).startswith("Fair hint: ")
    assert 0.5 < chance.estimate[0] < chance.estimate[1] and "after" in repr(chance)
    game.play(solution.moves)
    assert (game.status, par.score) == ("won", 255)
    assert "The last win went" in repr(review) and review.plot().lines
    assert len(review.to_frame()) == len(review.steps) > 20
    assert runs.to_frame().deal[0].split() == list(pw.riffle(2)("1#0"))
    assert list(deals[1]) == list(pw.Game(2).deal)
    assert (riffle, expert) == (pw.riffle(3), pw.strategies.expert)
