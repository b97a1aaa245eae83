"""Each mix of options that the kernels claim is played against ``Game`` and brute force."""

import itertools
import random
from dataclasses import dataclass

import pytest

import pyramid_widget as pw
from pyramid_widget.game import STYLES, dealt_after, talon_of
from pyramid_widget.game.hidden import hidden_order, peek
from pyramid_widget.solver import problems
from pyramid_widget.solver.kernels import piles
from pyramid_widget.solver.kernels.engine import PLAIN
from pyramid_widget.solver.problems import SUPPORTED, line_of_steps, parameters, problem_of
from tests.helpers import expectimax, play_randomly, small_position

MIXES = [
    pw.Rules(passes, face_up, overlap, goal, stock, store)
    for stock, (most_passes, can_be_face_up) in SUPPORTED.items()
    for passes in (range(1, most_passes + 1) if most_passes else (1, 2, None))
    for face_up in {False, can_be_face_up}
    for overlap, store in itertools.product((False, True), repeat=2)
    for goal in ("pyramid", "deck")
]
# The quick loop takes one mix in thirteen.
every_mix = pytest.mark.parametrize(
    "rules",
    [pytest.param(mix, marks=pytest.mark.slow if i % 13 else ()) for i, mix in enumerate(MIXES, 1)],
    ids=str,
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


def check_solutions(start, fewest):
    """Both searches agree with ``explore``, and their lines play out."""
    for shortest in (False, True):
        game = start.copy()
        solution = pw.solve(game, shortest)
        assert solution.winnable is (fewest is not None), start.to_code()
        game.play(solution.moves)
        assert (game.status == "won") is solution.winnable
    assert len(solution.moves) == (fewest or 0), start.to_code()


@every_mix
def test_small_positions_against_exhaustive_search(rules, positions=6):
    rng = random.Random(str(rules))
    for _ in range(positions):
        start = play_randomly(small_position(rng, rules, talon=6), rng, rng.randint(0, 5))
        fewest, most = explore(start)
        game, best = start.copy(), pw.best_score(start)
        game.play(best.moves)
        assert best.score == game.score == most, start.to_code()
        check_solutions(start, fewest)


@every_mix
def test_the_kernel_plays_a_game_as_views_do(rules):
    rng = random.Random(str(rules))
    game = play_randomly(pw.Game(rng.getrandbits(30), rules=rules), rng, rng.randint(0, 9))
    start = view = game.view
    order = true_order(game)
    problem = problem_of(view, order)
    p, out, line = parameters(PLAIN, problem), [0] * piles.MOST_STEPS, []
    cards = piles.prepare_piles(p, problem.ranks, 0)
    stage = piles.first_stage(p, cards, problem.cursor)
    while view.legal_moves and len(line) < 70:
        moves = out[: piles.legal_moves(p, cards, stage, out, 0)]
        assert len(set(moves)) == len(moves) == len(view.legal_moves)
        line.append(rng.choice(moves))
        cards = piles.played(p, cards, line[-1])
        stage = piles.stage_after(p, cards, stage, line[-1])
        view = dealt_after(view, [*line_of_steps(start, order, line)][-1], order)
        assert piles.is_cleared(p, cards) is (view.status == "won")


@every_mix
def test_compiled_strategies_play_as_they_do_through_game(rules):
    rng = random.Random(str(rules))
    wild = {name: rng.uniform(-1, 1) for name in pw.strategies.weighted().weights}
    players = pw.strategies.greedy, pw.strategies.random, pw.strategies.weighted(**wild)
    for strategy in players:
        compiled, played = (
            pw.simulate(each, 3, rules, seed=str(rules), progress=False).to_frame()
            for each in (strategy, lambda view, strategy=strategy: strategy(view))
        )
        assert compiled.equals(played), strategy


@every_mix
def test_the_best_fair_chance_is_the_textbooks(rules):
    game = small_position(random.Random(str(rules)), rules, talon=4)
    assert pw.best_chance(game).exact == expectimax(game.view), game.to_code()


def test_every_mix_that_rules_allow_is_listed():
    for options in itertools.product((1, 2, 3, 4, None), (False, True), STYLES):
        try:
            rules = pw.Rules(*options[:2], stock=options[2])
        except ValueError:
            continue
        assert pw.solve(pw.Game(1, rules=rules), max_nodes=1).nodes <= 1


def test_a_mix_that_is_not_listed_is_refused(monkeypatch):
    monkeypatch.setitem(SUPPORTED, "spread", (1, False))
    problems._options.cache_clear()
    rules = pw.Rules(3, stock="spread")
    with pytest.raises(ValueError, match="does not know the rules"):
        pw.simulate(pw.strategies.greedy, 3, rules)


@dataclass(frozen=True, init=False)
class LaterRules(pw.Rules):
    jokers: bool = True


@pytest.mark.parametrize("stock", ["single", "spread"])
def test_a_rule_that_the_solver_does_not_know_is_refused(stock):
    game = pw.Game(1, rules=LaterRules(stock=stock))
    for ask in (pw.solve, pw.hint, lambda game: pw.winnable_game(game.rules)):
        with pytest.raises(ValueError, match="does not know the rules"):
            ask(game)
