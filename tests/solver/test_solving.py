import _thread
import random
import threading

import pytest

import pyramid_widget as pw
from pyramid_widget.solver import problems, search
from pyramid_widget.solver.kernels import engine
from tests.helpers import ALL_RULES, WITHOUT_NUMBA, play_randomly, run_python, small_position
from tests.solver.test_supported import check_solutions, explore


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
@pytest.mark.slow
def test_small_positions_against_exhaustive_search(rules):
    rng = random.Random(str(rules))
    verdicts = set()
    for _ in range(40):
        start = play_randomly(small_position(rng, rules), rng, rng.randint(0, 6))
        fewest, _ = explore(start)
        check_solutions(start, fewest)
        verdicts.add(fewest is not None)
    assert verdicts == {True, False}


@pytest.mark.slow
@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_both_families_find_lines_of_one_length(rules, monkeypatch):
    game = pw.winnable_game(rules, seed="both")
    game.play(pw.solve(game, shortest=True).moves[:-30])
    basic = pw.solve(game, shortest=True).moves
    for module in (problems, search):
        monkeypatch.setattr(module, "family_of", lambda _: problems.PILES)
    assert len(pw.solve(game, shortest=True).moves) == len(basic)
    game.play(basic)
    assert game.status == "won"


def test_past_the_limit_is_undecided_and_repeats():
    game = pw.winnable_game(seed=1)
    for shortest in (False, True):
        stopped = pw.solve(game, shortest, max_nodes=3)
        assert (stopped.winnable, stopped.moves) == (None, ())
    with pytest.raises(ValueError, match="undecided"):
        bool(stopped)
    needed = pw.solve(game).nodes
    assert pw.solve(game, max_nodes=needed + 1).moves == pw.solve(game).moves
    assert pw.hint(game, max_nodes=3).winnable is None


def test_a_long_search_can_be_interrupted(monkeypatch):
    game = pw.winnable_game("casual", seed=1)
    slices = []

    def slice_then_interrupt(_):
        slices.append(threading.current_thread())
        if len(slices) == 4:
            _thread.interrupt_main()
        return 100

    monkeypatch.setattr(search, "slice_size", slice_then_interrupt)
    with pytest.raises(KeyboardInterrupt):
        pw.solve(game, shortest=True)
    assert len(slices) == 4


@pytest.mark.parametrize(
    "rules",
    ["classic", "microsoft", "traditional", pw.Rules(None), pw.Rules(None, True, True, "deck")],
)
def test_following_hints_wins(rules):
    game = pw.winnable_game(rules, seed="hints")
    for _ in range(400):
        if game.status == "playing":
            game.play(pw.hint(game))
    assert game.status == "won"
    assert "seen the stock" in repr(pw.hint(game))


def test_a_hint_counts_the_undos_to_the_last_win():
    game = pw.winnable_game(seed=3)
    game.play(["draw"] * 24)
    advice = pw.hint(game)
    assert (advice.move, advice.winnable) == (None, False)
    game.undo(advice.undos - 1)
    assert pw.solve(game).winnable is False
    game.undo()
    assert pw.solve(game).winnable is True
    assert "never had one" in pw.hint(pw.Game.from_position("4", stock="5")).reason


def test_winnable_deals_repeat_and_say_that_they_are_filtered():
    game = pw.winnable_game(seed=7)
    assert game.seed == "7#7"
    assert game.deal == pw.Game(game.seed).deal == pw.winnable_game(seed=game.seed).deal
    assert game.winnable_only and pw.Game.from_code(game.to_code()).winnable_only
    assert pw.solve(pw.winnable_game("casual")).winnable
    assert all("seeing the stock" in shown for shown in (repr(game), str(game), game._repr_svg_()))
    game.new_deal()
    assert not game.winnable_only and "seeing the stock" not in repr(game) + str(game)


ANSWERS = """
    import pyramid_widget as pw
    for rules in ("classic", "traditional"):
        game = pw.winnable_game(rules, seed=2)
        solutions = pw.solve(game), pw.solve(game, shortest=True)
        print(game.seed, pw.hint(game), [(s.nodes, s.moves) for s in solutions])
    print([pw.solve(pw.Game(seed, rules="casual"), max_nodes=3000).nodes for seed in range(20)])
"""


@pytest.mark.slow
def test_the_same_source_runs_without_numba_or_numpy():
    assert engine.fastest() is not engine.PLAIN
    assert run_python(WITHOUT_NUMBA + ANSWERS) == run_python(ANSWERS)


@pytest.mark.slow
def test_a_first_hint_waits_for_no_compile(tmp_path):
    code = """
        import sys, pyramid_widget as pw
        print(pw.hint(pw.Game(1, rules="casual")).winnable is not None, "numba" in sys.modules)
    """
    assert run_python(code, NUMBA_CACHE_DIR=str(tmp_path)) == "True False"


@pytest.mark.slow
def test_a_hard_hint_moves_to_compiled_code():
    pw.solve(pw.Game(306, rules="casual"))
    code = """
        import sys, pyramid_widget as pw
        print(pw.hint(pw.Game(306, rules="casual")).winnable, "numba" in sys.modules)
    """
    assert run_python(code) == "True True"
