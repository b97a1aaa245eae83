"""The rules with several piles, three cards a draw or a store."""

import pytest

import pyramid_widget as pw
from tests.helpers import rules_named, shared_rows

STOCK = pw.Game(7).deal[28:]


def test_threes_turns_three_and_a_redeal_keeps_the_order():
    game = pw.Game(7, rules="tut")
    game.draw()
    assert (game.waste, game.view.turned, game.exposed[-1]) == (STOCK[:3], STOCK[:3], STOCK[2])
    game.play(["5s 8s"] + ["draw"] * 7 + ["redeal"] + ["draw"] * 7)
    assert (game.waste[:3], game.stock) == ((*STOCK[:2], STOCK[3]), STOCK[-2:])
    game.draw()
    assert game.stock == ()


def test_spread_turns_one_onto_each_waste():
    game = pw.Game(7, rules="egypt")
    game.play("draw, 4h 9d, draw")
    assert game.piles == (("6s", STOCK[3]), (STOCK[4],), ("8s", STOCK[5]))
    with pytest.raises(ValueError, match="3 wastes, not one waste: use piles"):
        game.view.waste  # noqa: B018


def test_columns_hide_nothing():
    game = pw.Game(7, rules="giza")
    assert game.piles == tuple(STOCK[i::8] for i in range(8))
    assert (game.stock, game.view.unseen, game.view.cards_left) == ((), (), 52)


def test_storing_scores_only_the_row_that_it_empties():
    game = pw.Game.from_position("4", stock="9", rules="egypt")
    game.play("store 4c")
    assert (game.status, game.score, game.stored) == ("won", 500, "4c")
    game = pw.Game.from_position("4", stock="9", rules=pw.Rules(goal="deck", store=True))
    game.play("store 4c, draw")
    assert (game.status, game.legal_moves) == ("playing", ("4c 9c",))


def test_endless_threes_is_lost_when_no_pass_can_show_a_partner():
    for stock, status in (("9 2 2", "lost"), ("2 2 9", "playing"), ("2 2 2 9", "playing")):
        assert pw.Game.from_position("4", stock=stock, rules="tut", pass_number=2).status == status
    game = pw.Game.from_position("4", waste="2", stock="2 2 9 3", rules="tut", pass_number=2)
    game.play("draw, draw")
    assert game.status == "lost"


@pytest.mark.parametrize(
    ("rules", "moves", "reason"),
    [
        ("classic", "store 6c", "these rules have no store"),
        ("egypt", "store Kh", "a king is never stored"),
        ("egypt", "store As", "As is covered by"),
        ("egypt", "store 6c, store 5s", "the store holds 6c, which leaves only in a pair"),
        ("egypt", "draw, draw, 6s 7h", "6s is buried in waste 1"),
        ("giza", "6s 7h", "6s is buried in column 1"),
        ("giza", "draw", "this game has no stock"),
        ("tut", "draw, 6s 7h", "6s is buried in the waste, under 8s"),
    ],
)
def test_refusals_name_the_rule(rules, moves, reason):
    with pytest.raises(pw.IllegalMoveError, match=reason):
        pw.Game(7, rules=rules).play(moves)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"stock": "spread", "passes": None}, "allows 1, 2 or 3 passes"),
        ({"stock": "columns", "passes": None}, "there is no stock"),
        ({"stock": "threes", "stock_face_up": True}, "a draw turns three"),
        ({"stock": "fours"}, "'single', 'threes', 'spread', 'columns'"),
    ],
)
def test_other_combinations_are_refused_with_the_reason(options, reason):
    with pytest.raises(ValueError, match=reason):
        pw.Rules(**options)


def test_the_known_lines_are_legal():
    for row in shared_rows("family.tsv"):
        game = pw.Game(deal=row["deal"], rules=rules_named(row["rules"]))
        game.play(row["moves"] or [])
        assert str(game.history) == row["moves"]


def test_three_wastes_are_redealt_from_the_last_each_from_its_bottom():
    rules = pw.Rules(stock="spread", passes=2)
    game = pw.Game.from_position("Qs", piles=" / 2c 3c / 4c 5c", rules=rules)
    game.redeal()
    assert (game.stock, game.piles) == (("4c", "5c", "2c", "3c"), ((), (), ()))
    game.play("draw, draw")
    assert (game.piles, game.status) == ((("4c", "3c"), ("5c",), ("2c",)), "lost")
