import pickle

import pytest

import pyramid_widget as pw
from pyramid_widget.coach.strategies import greedy, random


def last_but_one(view):
    return view.legal_moves[-2:][0]


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.slow
def test_a_tournament_agrees_with_simulate_and_compare(n_jobs):
    players = {"dice": random, "mine": last_but_one, "best": pw.winnability, "greedy": greedy}
    result = pw.tournament(players, 60, "casual", 1, n_jobs)
    assert list(result.table.index) == list(result.runs)
    assert result.table.wins.is_monotonic_decreasing
    assert list(result.table.loc["best"])[4:] == [0, 0, 0]
    ceiling = pw.winnability(60, "casual", 1)
    for name in ("dice", "mine", "greedy"):
        alone = pw.simulate(players[name], 60, "casual", 1)
        versus = pw.compare(alone, ceiling)
        expected = [alone.wins, alone.win_rate, *alone.interval, versus.difference, *versus.paired]
        assert list(result.table.loc[name]) == expected
        assert result.runs[name].to_frame().equals(alone.to_frame())
    assert repr(result).splitlines()[1].startswith("best (sees the stock)")
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    assert [line.get_xdata()[0] for line in result.plot().lines[1::2]] == list(
        result.table.win_rate
    )


def test_a_list_and_finished_runs_can_take_part():
    finished = pw.simulate(random, 30, "casual", seed=4)
    result = pw.tournament([finished, greedy])
    assert (set(result.runs), result.n, result.runs["greedy"].seed) == ({"random", "greedy"}, 30, 4)
    assert "&lt;b&gt;" in pw.tournament({"<b>": finished})._repr_html_()


@pytest.mark.parametrize(
    ("players", "message"),
    [
        ({}, "at least one"),
        (greedy, "by name"),
        ({"mine": "greedy"}, "'mine' is 'greedy'"),
        ([greedy, greedy], "two strategies are called"),
        ({"Ada's": lambda view: "redeal"}, "Ada's returned 'redeal'"),
    ],
)
def test_mistakes_are_named(players, message):
    with pytest.raises((TypeError, ValueError, pw.StrategyError), match=message):
        pw.tournament(players, 5)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("contest", [pw.compare, lambda *sides, **k: pw.tournament(sides, **k)])
def test_one_interrupt_stops_every_side(contest, order):
    started, stopped = [], []

    def impatient(view):
        started.extend([view] if not view.turned and not view.discard else [])
        if len(started) == 8:
            stopped.append(True)
            raise KeyboardInterrupt
        return greedy(view)

    def patient(view):
        assert not stopped
        return greedy(view)

    result = contest(*[impatient, patient][::order], n=100, seed=1)
    assert result.n == 7
    assert "interrupted after 7 of 100" in repr(result)


def test_a_negative_difference_prints_as_one():
    paired = pw.compare(random, greedy, 200, "casual", seed=1).paired
    assert paired.low < 0 and str(paired).startswith(f"{100 * paired.low:.3g}% to")


def test_a_comparison_draws_both_intervals():
    result = pw.compare(random, greedy, 200, "casual", seed=1)
    paired, point, unpaired, *_ = (list(line.get_xdata()) for line in result.plot().lines)
    assert [*paired, *point, *unpaired] == [
        100 * x for x in (*result.paired, result.difference, *result.unpaired)
    ]
