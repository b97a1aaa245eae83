"""The three strategies and the fair hint, in the games with piles, threes or a store."""

import random

import pytest

import pyramid_widget as pw
from tests.helpers import FAMILY_RULES, play_randomly, small_position, twins

RANDOM, GREEDY, EXPERT = pw.strategies.random, pw.strategies.greedy, pw.strategies.expert


def finished(strategy, game):
    for _ in range(5000):
        if not game.legal_moves:
            return game
        game.play(strategy(game.view))
    raise AssertionError(f"{strategy.__name__} does not finish {game.to_code()}")


@pytest.mark.parametrize("rules", FAMILY_RULES, ids=str)
def test_every_strategy_finishes(rules):
    rng = random.Random(str(rules))
    for strategy in (RANDOM, GREEDY, EXPERT):
        for game in (pw.Game(rng.getrandbits(30), rules=rules), small_position(rng, rules)):
            assert finished(strategy, game).status in ("won", "lost")


def test_greedy_stores_only_to_make_a_removal():
    stores = 0
    for seed in range(30):
        game = pw.Game(seed, rules="egypt")
        kinds = [move.kind for move in finished(GREEDY, game).history]
        while "draw" in kinds:
            if kinds.pop(0) == "store":
                stores += 1
                assert kinds[0] == "remove" or game.status == "won"
    assert stores > 30


def test_greedy_stores_when_endless_passes_bring_nothing_else():
    game = pw.Game.from_position("2 / 3 4", stock="5 6", rules=pw.Rules(None, store=True))
    assert finished(GREEDY, game).history[-1].kind == "store"


def test_skill_decides_egypt():
    def wins(strategy):
        return sum(finished(strategy, pw.Game(i, rules="egypt")).status == "won" for i in range(40))

    assert wins(RANDOM) < 10 < wins(GREEDY) < 34 <= wins(EXPERT)


def test_with_endless_passes_the_expert_wins_whatever_can_be_won():
    for seed in range(12):
        game = pw.Game(seed, rules="tut")
        winnable = pw.solve(game).winnable
        assert (finished(EXPERT, game).status == "won") is winnable


@pytest.mark.parametrize("rules", FAMILY_RULES[::3], ids=str)
def test_fair_hints_do_not_peek(rules):
    rng = random.Random(str(rules))
    one, other = twins(play_randomly(pw.Game(rng.getrandbits(30), rules=rules), rng, 6))
    assert pw.fair_hint(one) == pw.fair_hint(other)


@pytest.mark.parametrize(
    "rules", [*FAMILY_RULES[::2], pw.Rules(2, True, goal="deck"), pw.Rules(goal="deck")], ids=str
)
def test_a_hint_that_claims_a_proof_is_right_in_other_orders(rules):
    rng = random.Random(str(rules))
    for _ in range(12):
        view = play_randomly(small_position(rng, rules), rng, rng.randint(0, 4)).view
        hint = pw.fair_hint(view)
        for seed in range(3 if hint.move else 0):
            game = view.sample_game(seed)
            before = pw.solve(game).winnable
            game.play(hint)
            if "cannot win" in hint.reason or "no win is left" in hint.reason:
                assert not before, (hint, game.to_code())
            elif any(claim in hint.reason for claim in ("never hurts", "comes back", "keeps a")):
                assert pw.solve(game).winnable is before, (hint, game.to_code())
