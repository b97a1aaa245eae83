import random
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from statistics import mean, stdev

import pytest

import pyramid_widget as pw
from pyramid_widget.coach import chance_in_words
from tests.helpers import (
    ALL_RULES,
    FAMILY_RULES,
    WITHOUT_NUMBA,
    part_played,
    play_randomly,
    run_python,
    small_position,
    twins,
)
from tests.solver.test_chances import after_move, plain_expectimax


def review(game):
    return pw.review(game, progress=False)


def finish(game, strategy=pw.strategies.greedy):
    while game.status == "playing":
        game.play(strategy(game.view))
    return game


def assert_adds_up(game, found):
    chance = found.opening
    for step, before, after in zip(found.steps, game.views, game.views[1:], strict=False):
        chance += step.luck - step.cost
        assert step.chance == pytest.approx(chance, abs=1e-9)
        assert 0 <= step.chance <= 1
        assert step.cost >= 0
        assert not step.luck or before.unseen != after.unseen or not step.exact
        assert not step.cost or len(before.legal_moves) > 1
        assert (step.verdict in ("mistake", "doubtful")) == (step.better is not None)
        assert step.better is None or (step.better in before.legal_moves and step.cost)
    assert [step.move for step in found.steps] == list(game.history)
    assert game.status == "playing" or chance == pytest.approx(float(game.status == "won"))


@pytest.mark.slow
def test_endgames_against_plain_expectimax():
    verdicts = set()
    for rules in ALL_RULES[::3] + FAMILY_RULES[::4]:
        rng, memo = random.Random(str(rules)), {}
        game = small_position(rng, rules, talon=5 if rules.passes == 1 else 3)
        found = review(play_randomly(game, rng, 10))
        assert_adds_up(game, found)
        for step, before, after in zip(found.steps, game.views, game.views[1:], strict=False):
            if after.pass_number > 3:  # the plain search gives up on late passes
                break
            best, worth = plain_expectimax(before, memo), after_move(before, step.move, memo)
            assert step.exact
            assert step.chance == float(plain_expectimax(after, memo)), game.to_code()
            assert step.cost == float(best - worth), game.to_code()
            assert step.verdict == "mistake" or best - worth < 0.02
            assert step.verdict != "mistake" or worth < best
            assert not step.better or after_move(before, step.better, memo) == best
            verdicts.add(step.verdict)
    assert verdicts >= {"", "mistake"}


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["classic", "microsoft", "egypt", "giza", "tut"])
def test_whole_games_add_up(rules):
    game = finish(pw.winnable_game(rules, 3, "hard"))
    found = review(game)
    assert_adds_up(game, found)
    assert found.summary.count(". ") == 2 and len(found.summary) < 330
    assert "The last win went at move" in found.summary
    assert not game.assisted


def test_luck_averages_exactly_nothing_over_every_order_of_an_endgame():
    games = [
        finish(pw.Game.from_position("4 / 6 7 / 9 4 9", stock=" ".join(order)))
        for order in permutations("4679")
    ]
    luck = [sum(step.luck for step in review(game).steps) for game in games]
    assert stdev(luck) > 0.1
    assert mean(luck) == pytest.approx(0, abs=1e-12)


def test_a_right_move_that_loses_the_deal_is_bad_luck():
    for seed in range(200):
        game = pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9", shuffle=seed)
        if finish(game, lambda view: pw.fair_hint(view).move).status == "lost":
            break
    found = review(game)
    assert [step.verdict for step in found.steps if step.verdict] == ["bad luck"]
    assert "that was bad luck" in found.summary
    assert "no clear mistake" in found.summary


@pytest.mark.slow
def test_a_blunder_far_from_the_end_is_named_with_the_better_move():
    game = finish(pw.winnable_game("microsoft", 0, "hard"))
    found = review(game)
    number, step = max(enumerate(found.steps[:25], 1), key=lambda item: item[1].cost)
    assert (step.verdict, step.exact) == ("mistake", False)
    chance = pw.best_chance(game.views[number - 1], max_nodes=1)
    assert chance.after[step.better].estimate[0] > chance.after[step.move].estimate[1]
    assert f"Move {number}, {step.move}. A mistake" in repr(found)


def test_a_game_in_play_is_reviewed_on_what_was_seen():
    game = play_randomly(pw.winnable_game("casual", 1, "easy"), random.Random(1), 12)
    one, other = twins(game)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(review, (one, other))
    assert first == second
    assert_adds_up(one, first)
    assert "Your chance is now" in first.summary
    assert one.history == game.history


@pytest.mark.parametrize(("rules", "unseen"), [("classic", 9), ("casual", 5), ("egypt", 3)])
def test_a_review_finds_no_fault_with_a_hints_endgame(rules, unseen):
    exact = 0
    for seed in range(6):
        game = part_played(unseen, rules, f"hint{seed}").view.sample_game(seed)
        steps = review(finish(game, lambda view: pw.fair_hint(view).move)).steps
        assert not any(step.cost for step in steps if step.exact), game.to_code()
        exact += sum(step.exact and 0 < step.chance < 1 for step in steps)
    assert exact or rules != "classic"


@pytest.mark.slow
def test_it_opens_where_the_last_win_went_and_names_that_move():
    verdicts = set()
    for seed in range(2, 8):
        game = finish(pw.Game(seed, rules="egypt"))
        if game.status == "lost" and (found := review(game)).lost_after:
            assert found.key_move == found.lost_after
            assert f"The last win went at move {found.key_move}," in found.summary
            step = found.steps[found.key_move - 1]
            assert step.verdict == "bad luck" or {*step.better.cards} <= {*step.cards}
            verdicts.add(step.verdict)
            game.undo(len(game.history) - found.lost_after)
            assert pw.solve(game).winnable is False
            game.undo()
            assert pw.solve(game).winnable is True
    assert verdicts


def test_the_better_move_is_never_an_idle_king():
    for seed in ["7000#4", *range(40)]:
        game = finish(pw.Game(seed, rules="giza"))
        for step, view in zip(review(game).steps, game.views, strict=False):
            if step.better and len(step.better.cards) == 1:
                assert "and then" in step.remark and step.better != step.move
                assert {*view.after(step.better).exposed} - {*view.exposed}, (seed, step)


def test_a_deal_that_a_count_proves_lost_gets_that_reason():
    game = next(g for seed in range(99) if pw.solver.why_lost((g := pw.Game(seed)).view))
    reason = pw.solve(game).reason
    found = review(finish(game))
    assert reason in found.summary and (found.lost_after, found.key_move) == (0, None)


@pytest.mark.slow
def test_a_small_cost_is_no_mistake():
    steps = [s for seed in (3, 5) for s in review(finish(pw.Game(seed, rules="casual"))).steps]
    small = [step for step in steps if 0 < step.cost < 0.02 and step.chance > 0.5]
    assert small and all(step.verdict != "mistake" for step in small)


@pytest.mark.slow
def test_the_table_and_the_plot():
    game = finish(pw.winnable_game("egypt", 3, "hard"))
    found = review(game)
    frame = found.to_frame()
    assert list(frame.columns[:5]) == ["move", "chance", "cost", "luck", "exact"]
    assert list(frame.index) == list(range(1, len(game.history) + 1))
    assert found.opening - frame.cost.sum() + frame.luck.sum() == pytest.approx(0, abs=1e-9)
    marks = next(line for line in found.plot().lines if line.get_label() == "mistake")
    assert list(marks.get_xdata()) == list(frame.index[frame.verdict == "mistake"])


def test_no_moves_and_no_game():
    found = review(pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9"))
    assert (found.opening, found.steps, len(found.to_frame())) == (11 / 12, (), 0)
    assert found.plot().get_xlabel() == "moves played"
    with pytest.raises(TypeError, match=r"review needs a Game, .* not View"):
        pw.review(pw.Game(1).view)


def test_a_losing_pair_is_a_mistake_where_looking_was_free():
    game = pw.Game("235#0", rules="tut")
    game.play("2c Js")
    step = review(finish(game)).steps[0]
    assert (step.verdict, step.better) == ("mistake", "draw") and "it was free" in step.remark


def test_chances_in_words():
    endgame = pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")
    assert chance_in_words(endgame.view) == "11/12 ≈ 91.7%"
    assert chance_in_words(pw.winnable_game("giza", 1).view) == "100%"
    assert re.fullmatch(
        r"[\d.]+% \([\d.]+ to [\d.]+%\)", chance_in_words(pw.Game(3, rules="casual"))
    )


@pytest.mark.slow
def test_without_numba_it_is_ready_and_says_that_it_is_rough():
    code = """
    import pyramid_widget as pw
    game = pw.winnable_game("casual", 1, "easy")
    game.play("draw")
    print(pw.coach.judge_is_ready("casual"), pw.coach.chance_in_words(game.view))
    print(pw.review(game, progress=False).summary)
    """
    ready, summary = run_python(WITHOUT_NUMBA + code).splitlines()
    assert ready.startswith("True ")
    assert "without numba" in ready
    assert "Without numba" in summary
