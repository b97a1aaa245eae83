"""The strategies and the fair hint, in the games with piles, threes or a store."""

import pickle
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


@pytest.mark.parametrize("rules", ["casual", "microsoft", "egypt", "tut"])
def test_the_weights_explain_every_move_and_nothing_peeks(rules):
    mine = pw.strategies.weighted(uncovers=2, rivals=-1.5)
    game = pw.Game(4, rules=rules)
    while game.legal_moves and len(game.history) < 25:
        table = mine.features(game.view)
        assert list(table.index) == list(game.legal_moves)
        sums = table[list(mine.weights)] @ list(mine.weights.values())
        assert list(table.score.fillna(sums)) == pytest.approx(list(sums))
        assert mine(game.view) == table.score.idxmax() == mine(twins(game)[1].view)
        game.play(mine(game.view))


def test_features_by_hand():
    view = pw.Game.from_position("4h / 6c 7d / 9h 4d 9c", stock="4s 7h").view
    table = pw.strategies.weighted().features(view)
    assert not table.loc["draw"].any()
    row = table.loc["4d 9h"]
    assert (row.removes, row.pyramid_cards, row.uncovers, row.new_pairs) == (1, 2, 1, 0)
    assert (row.unblocks, row.rivals, row.spares, row.variety) == (5, 1, 1, 0)


def test_the_default_weights_win_half_of_casual_deals():
    assert pw.simulate(pw.strategies.weighted(), 40_000, "casual", seed=1).win_rate > 0.5


def test_weights_that_never_pair_still_finish_with_endless_passes():
    idle = pw.strategies.weighted(removes=-100)
    assert finished(idle, pw.Game(1, rules="tut")).pass_number < 100


def test_weights_are_checked_and_kept():
    with pytest.raises(TypeError, match="no feature 'uncover': choose from wins, removes"):
        pw.strategies.weighted(uncover=1)
    for bad in ("1", None, float("nan")):
        with pytest.raises(ValueError, match="the weight of rivals must be a number"):
            pw.strategies.weighted(rivals=bad)
    mine = pickle.loads(pickle.dumps(pw.strategies.weighted(rivals=3)))
    assert mine.weights == pw.strategies.weighted().weights | {"rivals": 3}


def test_a_weighted_strategy_goes_wherever_a_strategy_does():
    usual, other = pw.strategies.weighted(), pw.strategies.weighted(strands=0)
    assert "weighted(strands=0)" in repr(pw.compare(usual, other, 500, "casual", seed=1))
    assert "weighted" in repr(pw.tournament([usual, other, GREEDY], 50, "egypt", seed=1))
    small = pw.Game(3, rules=pw.Rules(rows=3, suits=2))
    exact = pw.probability(pw.wins(usual), small)
    assert exact == pw.probability(pw.wins(lambda view: usual(view)), small)
    runs = pw.simulate(usual, 5, "casual", seed=1)
    assert runs.game(2).history == finished(usual, pw.Game("1#2", rules="casual")).history
