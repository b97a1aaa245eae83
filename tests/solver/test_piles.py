"""The search over piles, against plain searches over views."""

import random
from dataclasses import dataclass

import pytest

import pyramid_widget as pw
from pyramid_widget.game.hidden import hidden_order, peek
from pyramid_widget.game.parts import dealt_after, talon_of
from pyramid_widget.solver.kernels import piles
from pyramid_widget.solver.kernels.engine import PLAIN
from pyramid_widget.solver.lines import line_of_steps
from pyramid_widget.solver.problems import parameters, problem_of
from tests.helpers import (
    ALL_RULES,
    FAMILY_RULES,
    WITHOUT_NUMBA,
    play_randomly,
    run_python,
    small_position,
)


def true_order(game):
    views, stock = peek(game)
    return hidden_order(views[-1], stock)


def explore(game):
    """The fewest moves that win, or None, and the best score: breadth-first over views."""
    order, layer, seen = true_order(game), [game.view], set()
    fewest, best, depth = None, 0, 0
    while layer:
        following = []
        for view in layer:
            best = max(best, view.score)
            if fewest is None and view.status == "won":
                fewest = depth
            for move in view.legal_moves:
                after = dealt_after(view, move, order)
                key = after.pyramid, talon_of(after)[1:-1], after.rules.passes and after.pass_number
                if key not in seen:
                    seen.add(key)
                    following.append(after)
        layer, depth = following, depth + 1
    return fewest, best


@pytest.mark.parametrize("rules", FAMILY_RULES + ALL_RULES[::3], ids=str)
def test_small_positions_against_exhaustive_search(rules, positions=8):
    rng = random.Random(str(rules))
    for _ in range(positions):
        start = play_randomly(small_position(rng, rules, talon=6), rng, rng.randint(0, 5))
        fewest, most = explore(start)
        game, best = start.copy(), pw.best_score(start)
        game.play(best.moves)
        assert best.score == game.score == most, start.to_code()
        for shortest in (False, True):
            game = start.copy()
            solution = pw.solve(game, shortest)
            assert solution.winnable is (fewest is not None), start.to_code()
            game.play(solution.moves)
            assert (game.status == "won") is solution.winnable
        assert len(solution.moves) == (fewest or 0), start.to_code()


@pytest.mark.parametrize("rules", FAMILY_RULES + ALL_RULES[::3], ids=str)
def test_the_kernel_plays_a_game_as_views_do(rules):
    rng = random.Random(str(rules))
    game = play_randomly(pw.Game(rng.getrandbits(30), rules=rules), rng, rng.randint(0, 9))
    start = view = game.view
    order = true_order(game)
    problem = problem_of(view, order)
    p, out, line = parameters(PLAIN, problem), [0] * piles.MOST_STEPS, []
    cards = piles.prepare_piles(p, problem.ranks, 0)
    time = piles.first_time(p, cards, problem.cursor)
    while view.legal_moves and len(line) < 40:
        moves = out[: piles.legal_moves(p, cards, time, out, 0)]
        assert len(set(moves)) == len(moves) == len(view.legal_moves)
        line.append(rng.choice(moves))
        cards = piles.played(p, cards, line[-1])
        time = piles.time_after(p, cards, time, line[-1])
        view = dealt_after(view, [*line_of_steps(start, order, line)][-1], order)
        assert piles.is_cleared(p, cards) is (view.status == "won")


def test_under_threes_a_king_may_have_to_stay():
    game = pw.Game.from_position("6", stock="2 3 K 4 5 7 8", rules=pw.Rules(2, stock="threes"))
    assert pw.solve(game).winnable
    game = pw.Game.from_position("6 / 9 --", stock="2 3 K 5 8 7 Q J 4", rules="tut")
    game.play(["draw", "draw", "draw", "redeal", "draw"])
    assert "never hurts" not in pw.fair_hint(game).reason
    game.play(pw.fair_hint(game))
    assert game.history[-1] == "draw" and pw.solve(game).winnable
    game.undo()
    game.play(game.legal_moves[0])
    assert pw.solve(game).winnable is False


@pytest.mark.parametrize(("rules", "seed"), [("egypt", 796), ("egypt", 237), ("giza", 86)])
def test_a_part_that_is_lost_settles_a_long_search(rules, seed):
    assert pw.solve(pw.Game(seed, rules=rules), max_nodes=20_000).winnable is False


@pytest.mark.parametrize(
    "rules", ["egypt", "giza", "tut", pw.Rules(None, True, True, "deck", store=True)], ids=str
)
def test_following_hints_wins(rules):
    game = pw.winnable_game(rules, seed="hints")
    for _ in range(400):
        if game.status == "playing":
            game.play(pw.hint(game))
    assert game.status == "won"


@pytest.mark.parametrize("rules", ["egypt", "giza", "tut"])
def test_winnability_agrees_with_solve(rules):
    result = pw.winnability(n=60, rules=rules, seed=3)
    assert result.wins == sum(bool(pw.solve(pw.Game(f"3#{i}", rules=rules))) for i in range(60))


@dataclass(frozen=True, init=False)
class LaterRules(pw.Rules):
    jokers: bool = True


@pytest.mark.parametrize("stock", ["single", "spread"])
def test_a_rule_that_the_solver_does_not_know_is_refused(stock):
    game = pw.Game(1, rules=LaterRules(stock=stock))
    for ask in (pw.solve, pw.hint, lambda game: pw.winnable_game(game.rules)):
        with pytest.raises(ValueError, match="does not know the rules"):
            ask(game)


ANSWERS = """
    import pyramid_widget as pw
    for rules in ("egypt", "giza", "tut"):
        game = pw.winnable_game(rules, seed=2)
        print(game.seed, pw.solve(game).nodes, pw.solve(game).moves)
        game.play(pw.solve(game).moves[:-12])
        print(pw.solve(game, shortest=True).moves)
"""


@pytest.mark.slow
def test_the_same_source_runs_without_numba_or_numpy():
    assert run_python(WITHOUT_NUMBA + ANSWERS) == run_python(ANSWERS)
