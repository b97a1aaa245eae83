"""What a script can learn from a view, and from a game's history."""

from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings

import pyramid_widget as pw
from tests.helpers import ALL_RULES, FAMILY_RULES, SMALL_RULES, games, twins

EVERY = ALL_RULES + FAMILY_RULES + SMALL_RULES


@given(games(rules=EVERY))
def test_after_retraces_a_game(game):
    views = game.views
    assert (len(views), views[-1]) == (len(game.history) + 1, game.view)
    for before, move, after in zip(views, game.history, views[1:], strict=False):
        assert before.after(str(move), turned=after.turned[len(before.turned) :]) == after


@settings(max_examples=30)
@given(games(rules=EVERY))
def test_outcomes_sum_to_one_and_hold_what_happens(game):
    for move in game.legal_moves:
        outcomes = {view: share for share, view in game.view.outcomes(move)}
        played = game.copy()
        played.play(move)
        assert (sum(outcomes.values()), played.view in outcomes) == (1, True)


def test_the_key_forgets_the_order_of_play_and_the_suits():
    view = pw.Game(7, rules="casual").view
    one, other = view.after("Kh").after("6c 7h"), view.after("6c 7h").after("Kh")
    assert one != other and one.key == other.key != view.after("Kh").key
    assert view.after("draw", "Kd").key == view.after("draw", "Ks").key
    assert view.key != pw.Game(7).view.key
    keys = {
        pw.Game.from_position("4", rules=pw.Rules(passes, store=True), **outside).view.key
        for passes in (3, None)
        for outside in (
            *({"waste": "9 2"}, {"waste": "2 9"}, {"waste": "2", "stored": "9"}, {"stock": "2 9"}),
            *({"stock": "9 2", "pass_number": n} for n in (1, 2, 3)),
        )
    }
    assert len(keys) == 6 + 5  # unseen cards have no order, and endless passes no number


@pytest.mark.parametrize("rules", SMALL_RULES, ids=str)
def test_views_with_one_key_go_on_alike(rules):
    futures, pending = {}, [pw.Game(seed, rules=rules).view for seed in range(2)]
    while pending and len(futures) < 300:
        view = pending.pop()
        after = [[*view.outcomes(move)] for move in view.legal_moves]
        future = view.status, [Counter((p, v.key) for p, v in outcomes) for outcomes in after]
        pending += [v for outcomes in after for _, v in outcomes] * (view.key not in futures)
        assert futures.setdefault(view.key, future) == future


@pytest.mark.parametrize("rules", ["casual", "microsoft", "egypt", *SMALL_RULES[5:7]], ids=str)
def test_outcomes_by_rank_merge_those_by_card(rules):
    view, merged = pw.Game(7, rules=rules).view, Counter()
    for share, after in view.outcomes("draw"):
        merged[after.key] += share
    by_rank = [(after.key, share) for share, after in view.outcomes("draw", by="rank")]
    assert (dict(by_rank), len(by_rank)) == (merged, len(merged))
    with pytest.raises(ValueError, match="by must be 'card' or 'rank'"):
        view.outcomes("draw", by="suit")


def test_after_must_be_told_what_turns_up():
    view = pw.Game(7).view
    assert view.after("draw", turned="K♦").waste == ("Kd",)
    assert next(view.outcomes("draw"))[0] == Fraction(1, 24)
    for call, reason in [
        (lambda: view.after("draw"), "shows 1 unseen card, not 0"),
        (lambda: view.after("Kh", turned="Kd"), "shows no unseen cards"),
        (lambda: view.after("draw", turned="Kh"), "seen already"),
        (lambda: pw.Game(7, rules="tut").view.after("draw", "Kd Kd Ks"), "seen already"),
    ]:
        with pytest.raises(ValueError, match=reason):
            call()
    for call in (view.after, view.outcomes):
        with pytest.raises(pw.IllegalMoveError, match="covered by"):
            call("Kc")


@given(games(rules=EVERY))
def test_a_sampled_game_is_this_position_and_does_not_peek(game):
    one, other = (twin.view.sample_game(seed=3) for twin in twins(game))
    assert (one.view, one.view.turned, one.history) == (game.view, game.view.turned, ())
    assert one.to_code() == other.to_code()


def test_samples_are_uniform_and_unrelated_to_the_seeds_own_deal():
    view, orders = pw.Game.from_position("K", stock="4 6 7").view, Counter()
    for seed in range(3000):
        game = view.sample_game(seed)
        game.play(["draw"] * 3)
        orders[game.waste] += 1
    assert len(orders) == 6 and all(430 < count < 570 for count in orders.values())
    pairs = [(pw.Game(s).deal, pw.Game(s).view.sample_game(s).deal) for s in range(1200)]
    for place in (28, 51):
        assert 25 < sum(real[place] == sampled[place] for real, sampled in pairs) < 75


def test_where_cards_are():
    game = pw.Game(7)
    game.play("draw, draw, draw, 6c 7h")
    view = game.view
    assert repr(view.place("As")) == "Place(area='pyramid', row=6, position=1)"
    assert (view.covering("As"), view.covering("6s")) == (("4h", "5s"), ("9d",))
    assert view.blockers("6s") == ("9d", "8s")
    assert len(view.blockers(view.pyramid[0][0])) == 25
    assert view.blockers("4h") == view.blockers("6c") == view.covering("Kd") == ()
    assert (view.place("6s").depth, view.place("6c").area) == (3, "discard")
    assert {card: place.area for card, place in view.partners("4h").items()} == {
        "9c": "pyramid",
        "9d": "waste",
        "9h": "pyramid",
        "9s": "unseen",
    }
    assert ("6c" in view.partners("7s"), view.partners("Kh")) == (False, {})
    assert view.place("Kd").area == "unseen"


def test_observers_hear_of_each_change_until_they_leave():
    game, heard = pw.Game(7), []

    def listen(changed):
        heard.append(len(changed.history))

    game.observe(lambda _: 1 / (len(heard) - 3))
    game.observe(listen)
    game.observe(listen)
    game.play("Kh, draw")
    game.undo()
    game.copy().draw()
    game.new_deal(8)
    with pytest.raises(ZeroDivisionError):
        game.draw()
    game.unobserve(listen)
    game.draw()
    assert heard == [2, 1, 0, 1]


@pytest.mark.parametrize(
    "help_",
    [pw.Game.undo, pw.Game.restart, pw.solve, pw.hint, pw.fair_hint, lambda g: g.new_deal(7)],
)
def test_assistance_belongs_to_the_game(help_):
    game = pw.Game(7)
    game.draw()
    assert not game.assisted
    help_(game)
    assert game.assisted and game.copy().assisted
    with pytest.raises(ValueError, match="stays so"):
        game.assisted = False
    game.new_deal(8)
    assert not game.assisted
