import json
import random
from math import inf

import pytest

import pyramid_widget as pw
from pyramid_widget.coach import DIFFICULTIES, graded_deals, quick_deal
from pyramid_widget.coach.graded_deals import KNOWN, Search, grade_of
from pyramid_widget.game import PRESETS, difficulty_of
from pyramid_widget.solver import graded_numbers
from pyramid_widget.solver.kernels import grading
from pyramid_widget.solver.kernels.engine import fastest
from pyramid_widget.solver.problems import opening_of, parameters
from tests.helpers import WITHOUT_NUMBA, run_python

LISTED = json.loads(KNOWN.read_bytes())


def fresh_wins(game, games=300):
    """The fallible player's share, with other stocks and slips than those that graded the deal."""
    engine, rng = fastest(), random.Random(1)
    play, scratch = engine.entry(grading.wins_fallibly), engine.zeros(grading.SCRATCH_SIZE)
    wins = 0
    for number in range(1000, 1000 + games):
        stock = game.deal[28:]
        stock = rng.sample(stock, len(stock)) if game.view.unseen else stock
        problem = opening_of(game.rules, [*game.deal[:28], *stock])
        wins += play(parameters(engine, problem), engine.array(problem.ranks), number, scratch)
    return wins / games


@pytest.mark.slow
@pytest.mark.parametrize("rules", PRESETS)
def test_the_fallible_players_wins_fall_from_easy_to_hard(rules):
    rates = []
    for difficulty in DIFFICULTIES:
        games = [pw.graded_game(rules, seed, difficulty) for seed in range(6)]
        assert not games[0].winnable_only and difficulty_of(games[0]) == difficulty
        assert games[0].deal == pw.Game(seed=games[0].seed, rules=rules).deal
        rates.append(sum(map(fresh_wins, games)) / len(games))
    assert rates[0] > 1.4 * rates[1] > 1.4**2 * rates[2] > 0


@pytest.mark.slow
@pytest.mark.parametrize("rules", PRESETS)
def test_the_listed_seeds_are_what_sifting_gives(rules):
    for difficulty in DIFFICULTIES:
        listed, grade = LISTED[rules][difficulty], grade_of(PRESETS[rules], difficulty)
        search = Search(PRESETS[rules], difficulty, False, False, inf)
        assert [next(search.sift(seed, difficulty, -1, inf)) for seed in (0, 1)] == listed[:2]
        for seed, number in enumerate(listed):
            limits = grade.least, grade.most, grade.unmatched
            alone = range(number, number + 1)
            assert list(graded_numbers(PRESETS[rules], seed, alone, limits, True)) == [number]


@pytest.mark.parametrize("rules", ["casual", "microsoft", "egypt"])
def test_a_grade_is_the_same_whatever_the_stock(rules):
    engine, rng, rules = fastest(), random.Random(1), PRESETS[rules]
    p = parameters(engine, opening_of(rules, rules.size.deck))
    deck = engine.array([card.rank for card in rules.size.deck])
    room = [engine.zeros(size) for size in (52, 24, grading.SCRATCH_SIZE)]
    sift, found = engine.entry(grading.first_graded), set()
    for _ in range(60):
        order = rng.sample(range(52), 52)
        twins = [order[:28] + rng.sample(order[28:], 24) for _ in range(3)]
        [answer] = {
            sift(p, deck, engine.array(t), engine.array([55, 100, 28]), *room) for t in twins
        }
        found.add(answer)
    assert found == {0, -1}


@pytest.mark.slow
def test_the_hints_win_three_quarters_of_easy_classic_deals():
    chances = [pw.rank_moves(pw.graded_game(seed=seed).view)[0].chance for seed in range(30)]
    assert sum(chances) / len(chances) > 0.75


def test_a_winnable_graded_deal_is_the_first_graded_one_that_can_be_won():
    skipped = 0
    for seed in range(6):
        fair, picked = (
            pw.graded_game("classic", seed, "hard"),
            pw.winnable_game(seed=seed, difficulty="hard"),
        )
        assert picked.winnable_only and pw.solve(picked).winnable
        assert (picked.seed == fair.seed) is pw.solve(fair).winnable
        assert pw.graded_game("classic", picked.seed, "hard").seed == picked.seed
        skipped += picked.seed != fair.seed
    assert skipped


@pytest.mark.slow
def test_the_same_deals_without_numba():
    cases = [("classic", 5, "easy"), ("casual", "x", "easy"), ("egypt", "x", "medium")]
    code = f"""
    import pyramid_widget as pw
    print([pw.graded_game(*case).seed for case in {cases}])
    print(pw.graded_game().seed)
    """
    seeded, fresh = run_python(WITHOUT_NUMBA + code).splitlines()
    assert seeded == str([pw.graded_game(*case).seed for case in cases])
    seed, number = map(int, fresh.split("#"))
    assert LISTED["classic"]["easy"][seed] == number


@pytest.mark.parametrize("difficulty", ["tough", "", 1, ["easy"]])
def test_an_unknown_difficulty_is_refused(difficulty):
    for deal in (pw.graded_game, pw.winnable_game):
        with pytest.raises(ValueError, match="difficulty must be 'easy', 'medium' or 'hard'"):
            deal(difficulty=difficulty)


def test_rules_with_no_such_deal_end_in_a_message(monkeypatch):
    monkeypatch.setattr(graded_deals, "_MOST_EASY", 200)
    with pytest.raises(ValueError, match="no deal that was tried is easy"):
        pw.graded_game(pw.Rules(stock="threes", goal="deck"), 1, "Easy")


def test_a_click_gets_the_nearest_thing_where_there_is_no_such_deal():
    tiny = pw.Rules(rows=2, ranks=5, suits=1)
    with pytest.raises(ValueError, match="is hard"):
        pw.graded_game(tiny, 1, "hard")
    game = quick_deal(tiny, 1, "hard", True)
    assert difficulty_of(game) in ("medium", "easy") and pw.solve(game).winnable
