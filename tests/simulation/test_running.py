import pickle
import random
import re
import time
from collections import Counter

import joblib
import pytest
from distributed import Client, LocalCluster
from hypothesis import given, settings

import pyramid_widget as pw
from pyramid_widget.coach.strategies import expert, greedy
from pyramid_widget.simulation import comparing as intervals, play_out
from tests.helpers import ALL_RULES, FAMILY_RULES, SMALL_RULES, games, run_python, twins


def first_move(view):
    return view.legal_moves[0]


@pytest.mark.parametrize("rules", ALL_RULES + FAMILY_RULES + SMALL_RULES, ids=str)
@pytest.mark.parametrize("strategy", [pw.strategies.random, greedy])
@pytest.mark.slow
def test_compiled_games_are_the_games_played_through_game(strategy, rules):
    compiled = pw.simulate(strategy, 20, rules, seed="same").to_frame()
    assert compiled.equals(pw.simulate(lambda v: strategy(v), 20, rules, seed="same").to_frame())


def test_any_row_reopens():
    runs = pw.simulate(greedy, 30, "casual", seed="lab4/ada")
    frame = runs.to_frame()
    assert list(frame) == ["seed", "won", "moves", "cards_left", "score"]
    assert 0 < runs.wins == frame.won.sum() == round(runs.win_rate * runs.n)
    for row in frame.itertuples():
        game = pw.Game(seed=row.seed, rules=runs.rules)
        while game.status == "playing":
            game.play(greedy(game.view))
        assert (game.status == "won", len(game.history), game.view.cards_left, game.score) == row[
            2:
        ]


@pytest.mark.slow
def test_longer_runs_extend_and_other_seeds_share_nothing():
    long = pw.simulate(greedy, 50_000, seed=1).to_frame()
    assert long[:100].equals(pw.simulate(greedy, 100, seed=1).to_frame())
    deals = [pw.Game(f"{seed}#{i}").deal for seed in (0, 1, 2, 11, "1#1") for i in range(200)]
    assert len(set(deals)) == len(deals)


def test_winnability_solves_the_same_deals_and_counts_undecided_ones_apart():
    study = pw.winnability(300, "casual", seed=2)
    frame = study.to_frame()
    assert list(frame.won) == [pw.solve(pw.Game(s, rules="casual")).winnable for s in frame.seed]
    rough = pw.winnability(300, "casual", seed=2, max_nodes=25)
    assert rough.unknown == rough.to_frame().won.isna().sum() > 0 == study.unknown
    assert rough.interval.low < study.interval.low < study.interval.high < rough.interval.high
    assert "undecided" in repr(rough)
    exact, widened = pw.compare(greedy, study), pw.compare(greedy, rough)
    assert exact.table.iloc[0, 1] == 0, "greedy cannot win what cannot be won"
    assert widened.table.to_numpy().sum() == 300 - widened.unknown
    assert widened.paired.low <= exact.paired.low < exact.paired.high <= widened.paired.high


def everything(n_jobs):
    limit = 3  # a closure, as in a notebook
    return [
        runs.to_frame().to_dict()
        for runs in (
            pw.simulate(lambda view: view.legal_moves[:limit][-1], 60, "casual", 3, n_jobs),
            pw.simulate(greedy, 45_000, "classic", 3, n_jobs),
            pw.winnability(600, "classic", 3, n_jobs),
        )
    ]


@pytest.mark.slow
def test_results_do_not_depend_on_the_workers():
    alone = everything(1)
    assert everything(2) == alone
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
        ) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        assert everything(-1) == alone


@pytest.mark.slow
def test_results_do_not_depend_on_numba():
    code = """
        import pyramid_widget as pw
        for strategy in (pw.strategies.random, pw.strategies.greedy, pw.strategies.expert):
            print(pw.simulate(strategy, 3, "casual", 1, progress=False).to_frame())
        print(pw.winnability(30, "casual", 1, max_nodes=3000, progress=False))
    """
    assert run_python("\n        import sys; sys.modules['numba'] = None" + code) == run_python(
        code
    )


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize(
    ("strategy", "rules", "reason", "move_number"),
    [
        (lambda v: "draw" if len(v.waste) < 3 else 1 / 0, "classic", "raised ZeroDivisionError", 4),
        (lambda v: "draw", "classic", "returned 'draw', but the stock is empty", 25),
        (lambda v: None, "classic", "returned None, but None is not a move", 1),
        (lambda v: v.legal_moves[-1], pw.Rules(None), "cycles", 2526),
    ],
)
@pytest.mark.slow
def test_a_faulty_strategy_says_how_to_repeat_it(strategy, rules, reason, move_number, n_jobs):
    with pytest.raises(pw.StrategyError, match=reason) as caught:
        pw.simulate(strategy, 1, rules, seed=2, n_jobs=n_jobs)
    assert (caught.value.seed, caught.value.move_number) == ("2#0", move_number)
    names = {"pw": pw}
    exec(str(caught.value).splitlines()[-1].strip(), names)
    assert names["game"].seed == "2#0"
    assert len(names["game"].history) == move_number - 1
    assert len(str(caught.value)) < 600
    again = re.search(r"run (.*) after this", str(caught.value))[1]
    names["your_strategy"] = strategy
    if reason == "cycles":
        for _ in range(100):
            exec(again, names)
        assert (names["game"].status, names["game"].score) == ("playing", 0)
    else:
        with pytest.raises((ZeroDivisionError, pw.IllegalMoveError, pw.InvalidMoveError)) as cause:
            exec(again, names)
        assert str(cause.value) in str(caught.value)


@pytest.mark.slow
def test_with_two_workers_the_first_deal_to_fail_is_named_though_a_later_one_fails_sooner():
    first = pw.Game("2#0").pyramid

    def faulty(view):
        time.sleep(1.5 * (view.pyramid == first))
        raise KeyError("no move")

    with pytest.raises(pw.StrategyError, match="raised KeyError") as caught:
        pw.simulate(faulty, 40, seed=2, n_jobs=2)
    assert caught.value.seed == "2#0"
    assert "in faulty" in str(caught.value.__cause__)


def test_a_late_failure_is_repeated_move_for_move():
    seen = []

    def dawdler(view):
        seen.append(view)
        if view.pass_number == 40:
            raise KeyError("late")
        return view.legal_moves[0 if view.pass_number == 20 and not view.score else -1]

    with pytest.raises(pw.StrategyError, match=r"dawdler\(game.view\)") as caught:
        pw.simulate(dawdler, 1, pw.Rules(None), seed=2)
    names = {"pw": pw}
    exec(str(caught.value).splitlines()[-1].strip(), names)
    assert len(names["game"].history) == len(seen) - 1 > 300
    assert names["game"].view == seen[-1]
    assert names["game"].score > 0


def test_a_failure_on_a_typed_deal_names_no_seed_and_no_unseen_card():
    game = pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")
    with pytest.raises(pw.StrategyError, match="at move 1, where the game now is"):
        play_out(lambda view: "redeal", game)


@pytest.mark.parametrize("strategy", [greedy, pw.strategies.random])
def test_a_million_passes_are_counted_and_not_played(strategy):
    """So no batch keeps an interrupt waiting."""
    few, many = (pw.simulate(strategy, 200, pw.Rules(n), 1).to_frame() for n in (10**5, 10**6))
    assert few[["won", "cards_left", "score"]].equals(many[["won", "cards_left", "score"]])
    assert (many.moves[many.won] < 10**4).all()
    assert many.moves.max() > 10**7


def test_an_interrupt_keeps_the_finished_games():
    started = []

    def impatient(view):
        started.extend([view] if not view.turned and not view.discard else [])
        if len(started) == 8:
            raise KeyboardInterrupt
        return first_move(view)

    runs = pw.simulate(impatient, 100, seed=1)
    assert runs.to_frame().equals(pw.simulate(first_move, 7, seed=1).to_frame())
    assert "interrupted after 7 of 100" in repr(runs)


@pytest.mark.slow
@settings(max_examples=40)
@given(games(30))
def test_strategies_and_fair_hints_never_peek(game):
    one, other = twins(game)
    assert pw.fair_hint(one) == pw.fair_hint(other)
    if game.status == "playing":
        assert pw.strategies.coach(one.view) == pw.rank_moves(other.view)[0].move
        for strategy in (pw.strategies.random, greedy, expert):
            assert strategy(one.view) == strategy(other.view) in game.legal_moves


@pytest.mark.slow
def test_random_is_uniform_and_leaves_global_state_alone():
    before = random.getstate()
    views = [view for seed in range(6000) if len((view := pw.Game(seed).view).legal_moves) == 3]
    picks = Counter(view.legal_moves.index(pw.strategies.random(view)) for view in views)
    assert all(abs(picks[i] / len(views) - 1 / 3) < 0.04 for i in range(3))
    assert random.getstate() == before


@pytest.mark.slow
def test_expert_beats_greedy_and_55_percent():
    result = pw.compare(expert, greedy, n=400, rules="casual", seed=1)
    assert result.first.win_rate >= 0.55
    assert 0 < result.unpaired.low < result.paired.low < result.difference < result.paired.high
    (_, only_expert), (only_greedy, _) = result.table.to_numpy()
    assert sorted(result.differing.winner) == ["expert"] * only_expert + ["greedy"] * only_greedy


@pytest.mark.parametrize("rules", [pw.Rules(None), pw.Rules(None, True, True, "deck")], ids=str)
@pytest.mark.slow
def test_expert_finishes_endless_games(rules):
    assert pw.simulate(expert, 15, rules, seed=1).wins > 5


def test_sides_must_share_their_deals():
    with pytest.raises(ValueError, match="same deals"):
        pw.compare(greedy, pw.winnability(10, seed=1), seed=2)
    assert pw.compare(pw.winnability, greedy, n=20, seed=1).first.name.startswith("solver")


def test_intervals_match_newcombes_worked_examples():
    assert intervals.wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert intervals.wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert intervals.difference(9, 3, 10) == pytest.approx((0.1705, 0.8090), abs=1e-4)
    assert intervals.paired_difference(36, 12, 2, 0) == pytest.approx((0.0569, 0.3404), abs=1e-4)
    assert intervals.paired_difference(20, 12, 2, 16) == pytest.approx((0.0562, 0.3292), abs=1e-4)


def test_plots_show_the_results():
    runs = [pw.simulate(greedy, 200, "casual", seed=f"${i}$") for i in range(20)]
    assert runs[0].plot().lines[0].get_ydata()[-1] == runs[0].win_rate
    assert runs[0].plot_cards_left().patches[0].get_height() == runs[0].wins
    covering = sum(0.3 in part.interval for part in runs)
    assert pw.plot_intervals(runs, 0.3).get_title().startswith(f"{covering} of 20 intervals")


@pytest.mark.parametrize("dealing", [{"seed": 1}, {"shuffle": pw.riffle(2)}, {"deals": range(6)}])
@pytest.mark.parametrize("strategy", [greedy, pw.strategies.random, lambda v: v.legal_moves[0]])
def test_any_game_comes_back_finished(strategy, dealing):
    runs = pw.simulate(strategy, 6, "casual", **dealing)
    for index, row in runs.to_frame().iterrows():
        game = runs.head(6).game(index)
        assert game.deal == runs.deals[index] and not game.legal_moves
        assert (game.status == "won", len(game.history), game.score) == (
            row.won,
            row.moves,
            row.score,
        )


def test_a_game_from_a_study_a_file_or_a_pickle(tmp_path):
    study = pw.winnability(10, "classic", seed=1)
    assert [study.game(i).status == "won" for i in range(10)] == list(study.outcomes)

    def mine(view):
        return view.legal_moves[0]

    runs = pw.simulate(mine, 3, seed=1)
    opened = pickle.loads(pickle.dumps(runs))
    assert opened.game(-1, mine).history == runs.game(2).history
    with pytest.raises(ValueError, match="give mine again"):
        opened.game(0)
    with pytest.raises(ValueError, match="did not play game 0 as it did"):
        opened.game(0, lambda view: view.legal_moves[-1])
    with pytest.raises(IndexError, match="from 0 to 2"):
        runs.game(3)
    pw.simulate(greedy, 3, seed=1).save(tmp_path / "ada.csv")
    assert pw.pool(tmp_path).runs["ada"].game(1).seed == "1#1"


def test_results_replace_only_results(tmp_path):
    runs, marks = pw.simulate(greedy, 3, seed=1), tmp_path / "marks.csv"
    runs.save(tmp_path / "ada.csv")
    runs.save(tmp_path / "ada.csv")
    marks.write_text("name,mark")
    with pytest.raises(FileExistsError, match="holds no results"):
        runs.save(marks)
    assert marks.read_text() == "name,mark"
