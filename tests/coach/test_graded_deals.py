from itertools import islice

import pytest

import pyramid_widget as pw
from pyramid_widget.coach import DIFFICULTIES, graded_deals as grading, quick_winnable
from pyramid_widget.game import PRESETS
from pyramid_widget.game.tracking import difficulty_of
from pyramid_widget.solver import FalliblePlayer
from pyramid_widget.solver.kernels.engine import fastest
from pyramid_widget.solver.kernels.fallible import wins_fallibly
from tests.helpers import FAMILY_RULES, WITHOUT_NUMBA, run_python


def fresh_wins(game):
    """The share won with other slips than those that graded the deal."""
    return sum(islice(FalliblePlayer(game.rules).results(game.deal), 100, 150)) / 50


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", [*PRESETS, *[r for r in FAMILY_RULES if r.goal == "pyramid"][1::7]], ids=str
)
def test_graded_deals_are_winnable_and_in_order(rules):
    fastest().entry(wins_fallibly)
    rates = []
    for difficulty in DIFFICULTIES:
        games = [pw.winnable_game(rules, seed, difficulty) for seed in range(4)]
        assert all(game.winnable_only and pw.solve(game).winnable for game in games)
        assert pw.winnable_game(rules, games[0].seed, difficulty).deal == games[0].deal
        assert difficulty_of(games[0]) == difficulty
        rates.append(sum(map(fresh_wins, games)) / len(games))
    assert rates[0] > rates[1] > rates[2]


def test_no_difficulty_is_the_solvers_deal():
    assert pw.winnable_game("classic", 7).seed == pw.solver.winnable_game("classic", 7).seed


@pytest.mark.slow
def test_the_same_deals_without_numba():
    fastest().entry(wins_fallibly)
    cases = [(rules, 5, name) for rules in ("classic", "egypt", "tut") for name in DIFFICULTIES]
    code = f"""
    import pyramid_widget as pw
    print([pw.winnable_game(*case).seed for case in {cases}])
    """
    assert run_python(WITHOUT_NUMBA + code) == str([pw.winnable_game(*c).seed for c in cases])


@pytest.mark.parametrize("difficulty", ["tough", "", 1, ["easy"]])
def test_an_unknown_difficulty_is_refused(difficulty):
    with pytest.raises(ValueError, match="difficulty must be 'easy', 'medium', 'hard' or None"):
        pw.winnable_game(difficulty=difficulty)


def test_rules_with_no_such_deal_end_in_a_message(monkeypatch):
    monkeypatch.setattr(grading, "_MOST_DEALS", 200)
    with pytest.raises(ValueError, match="none of 200 deals was easy"):
        pw.winnable_game(pw.Rules(stock="threes", goal="deck"), 1, "Easy")


@pytest.mark.slow
def test_a_clicks_easy_deals_look_easier_than_seeded_ones_and_its_hard_ones_harder():
    def looks(deal, rules, difficulty):
        games = [deal(rules, seed, difficulty) for seed in range(5)]
        assert {difficulty_of(game) for game in games} == {difficulty}
        return sum(pw.rank_moves(game)[0].chance for game in games)

    assert looks(quick_winnable, "classic", "easy") > looks(pw.winnable_game, "classic", "easy")
    assert looks(quick_winnable, "tut", "hard") < looks(pw.winnable_game, "tut", "hard")


def test_a_click_gets_the_nearest_thing_where_there_is_no_such_deal():
    tiny = pw.Rules(rows=2, ranks=5, suits=1)
    with pytest.raises(ValueError, match="was hard"):
        pw.winnable_game(tiny, 1, "hard")
    game = quick_winnable(tiny, 1, "hard")
    assert difficulty_of(game) in ("medium", "easy") and pw.solve(game).winnable
