import copy
import itertools
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from IPython.core.formatters import DisplayFormatter

import pyramid_widget as pw
from pyramid_widget.game.cards import DECK
from tests.helpers import ALL_RULES, FAMILY_RULES, games, twins

position = pw.Game.from_position


def refused(game, move, reason):
    before = game.view, game.history
    with pytest.raises(pw.IllegalMoveError, match=re.escape(reason)):
        game.play(move)
    assert (game.view, game.history) == before
    assert move not in game.legal_moves


def test_a_half_covered_king_stays():
    refused(position("Kd / . 9c"), "Kd", "Kd is covered by 9c")


def test_cards_do_not_vanish_on_a_failed_pair():
    game = position("K / 6h 8s")
    refused(game, "6h 8s", "6 + 8 = 14, not 13")
    assert game.exposed == ("6h", "8s")


def test_a_card_does_not_pair_with_itself():
    game = position("A / 6h Kd")
    refused(game, "6h 6h", "6h cannot pair with itself")
    refused(game, "Kd Kd", "Kd cannot pair with itself")


def test_a_pair_is_found_when_the_waste_holds_exactly_two_cards():
    game = position("7s / 7c .", waste="6d 6h")
    assert game.legal_moves == ("6h 7c",)
    game.play("6h 7c, 6d 7s")
    assert game.status == "won"


def test_the_game_is_not_lost_while_the_last_waste_card_can_play():
    game = position("7s", stock="2c 6h")
    game.play("draw, draw")
    assert (game.status, game.legal_moves) == ("playing", ("6h 7s",))


def test_an_empty_stock_or_waste_is_no_crash():
    game = position("K / 6h 7s", rules="casual")
    refused(game, "draw", "the stock is empty")
    refused(game, "redeal", "the waste is empty")
    assert (game.waste, game.stock) == ((), ())
    assert "stock: 0" in str(game)


def test_a_redeal_turns_the_waste_over_unshuffled():
    game = position("7s", stock="2c 3c 4c", rules=pw.Rules(passes=2))
    refused(game, "redeal", "the stock is not empty")
    game.play(["draw"] * 3)
    refused(game, "draw", "redeal to turn the waste over")
    game.redeal()
    assert (game.stock, game.waste, game.pass_number) == (("2c", "3c", "4c"), (), 2)
    game.play(["draw"] * 3)
    refused(game, "redeal", "no redeals are left")
    assert game.status == "lost"


def test_endless_passes_are_lost_only_once_all_is_seen_and_nothing_can_go():
    game = position("7s", stock="2c Jc", rules=pw.Rules(passes=None))
    game.draw()
    assert game.status == "playing"
    game.draw()
    assert game.status == "lost"
    refused(game, "redeal", "no further pass could remove anything")
    neighbours = position("7s", waste="2c Jc", rules=pw.Rules(passes=None, stock_face_up=True))
    assert neighbours.legal_moves == ("redeal",)


def test_a_face_up_stock_plays_from_its_top():
    game = position("7s / 7c .", waste="2c", stock="Jd Kh 6h", rules=pw.Rules(stock_face_up=True))
    refused(game, "Kh", "Kh is not on the table")
    game.play("2c Jd, Kh, 6h 7c")
    assert game.status == "lost"


def test_overlap_needs_one_cover_that_is_itself_exposed():
    overlap = pw.Rules(overlap=True)
    refused(position("6h / 7s ."), "6h 7s", "6h is covered by 7s")
    refused(position("6h / 7s 2c", rules=overlap), "6h 7s", "6h is covered by 7s and 2c")
    refused(position("6h / 7s 2c / 3c . .", rules=overlap), "6h 7s", "6h is covered")
    refused(position("6h / 8s .", rules=overlap), "6h 8s", "6 + 8 = 14")
    game = position("6h / 7s .", rules=overlap)
    game.remove("7s", "6h")
    assert (game.status, game.score) == ("won", 5 + 250 + 500)


def test_the_deck_goal_needs_every_card():
    game = position("Kd", stock="Kh", rules=pw.Rules(goal="deck"))
    game.remove("Kd")
    assert game.status == "playing"
    game.play("draw, Kh")
    assert game.status == "won"


def test_a_whole_win_scores_every_row():
    low = [card for card in DECK if card.rank < 7]
    pairs = [(a, DECK[(12 - a.rank) * 4 + a.number % 4]) for a in low]
    pyramid = [card for pair in pairs[:12] for card in pair] + list(DECK[48:])
    game = pw.Game(
        deal=pyramid[::-1] + [card for pair in pairs[12:] for card in pair],
        rules=pw.Rules(overlap=True),
    )
    game.play(pairs[:12] + list(DECK[48:]))
    assert (game.status, game.score) == ("won", 16 * 5 + 25 + 50 + 75 + 100 + 150 + 250 + 500)
    refused(game, "draw", "it is won")


def test_moves_in_any_spelling():
    texts = ["3c Th", "10H 3C", "th,3c", "3♣ + 10♥\ufe0f", "3cTh", "3 ♣ - ten of hearts"]
    for move in [*texts, ("3c", "10h"), pw.Move("Th 3c")]:
        game = position("K / Th 3c")
        assert move in game.legal_moves
        game.play(move)
        assert game.history == ("3c Th",)
    assert "10h" in game.discard
    assert None not in game.legal_moves
    for nonsense in ["", "3c Th 5d", "1x", None, 7]:
        with pytest.raises(pw.InvalidMoveError, match="is not a move"):
            game.play(nonsense)


def test_a_line_with_an_illegal_move_plays_nothing():
    game = pw.Game(7)
    with pytest.raises(pw.IllegalMoveError, match=r"move 3 \(Kh\): Kh has already been removed"):
        game.play("Kh, draw, Kh")
    assert game.history == ()


def test_undo_redo_restart_and_copy():
    game = pw.Game(7)
    game.play("Kh, draw, draw")
    other = game.copy()
    game.restart()
    assert (game.view, game.view.glimpsed) == (pw.Game(7).view, 2)
    game.redo(3)
    assert game.view == other.view
    game.undo()
    game.remove("6c", "7h")
    with pytest.raises(pw.IllegalMoveError, match="no move to redo"):
        game.redo()
    assert other.history == ("Kh", "draw", "draw")
    with pytest.raises(pw.IllegalMoveError, match="no move to undo"):
        pw.Game(7).undo()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pw.Game(rules="easy"), "'classic', 'casual', 'traditional', 'microsoft'"),
        (lambda: pw.Rules(goal="all"), "'pyramid' or 'deck'"),
        (lambda: pw.Rules(passes=0), "from 1 up, or None"),
        (lambda: pw.Rules(passes=True), "from 1 up, or None"),
        (lambda: pw.Rules(overlap="yes"), "True or False"),
        (lambda: pw.Rules(redeals=2), "passes, stock_face_up, overlap, goal, stock, store, rows"),
        (lambda: pw.Game(1.5), "whole number or text"),
        (lambda: pw.Game(1, deal=DECK), "not both"),
    ],
)
def test_bad_options_list_the_good_ones(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()


def test_a_first_argument_does_what_it_says():
    for make in (pw.Game, lambda name: pw.PyramidWidget(name).game):
        assert make(" Egypt").rules == make("Ancient Egypt").rules == pw.Game(rules="egypt").rules
        assert make("Casual, seed 7").to_code() == pw.Game(7, rules="casual").to_code()
        assert make("Classic (winnable), seed 7#7").to_code() == pw.winnable_game(seed=7).to_code()
    assert pw.Game("casual", seed=7).to_code() == pw.Game(7, rules="casual").to_code()
    with pytest.raises(ValueError, match="names other rules"):
        pw.Game("Casual, seed 7", rules="tut")


def test_a_first_argument_that_is_no_seed_is_refused_but_the_keyword_is_literal():
    game = pw.Game(7)
    for text, meant in [
        (game.to_code()[:20], "from_code"),
        ("try " + pw.Game(7, rules="giza").to_code(), "from_code"),
        (str(game.deal), "deal="),
        (",".join(game.deal), "deal="),
        ("".join(game.deal), "deal="),
        ("mine.json", "Game.load"),
        ("deals/mine.CSV", "deal=Path"),
        ("Casaul, seed 7", "is not a game"),
        ("Try Casual seed 7", "is not a game"),
        ("Casual 7", "not a seed of one word"),
    ]:
        for make in (pw.Game, pw.PyramidWidget, game.copy().new_deal):
            with pytest.raises(ValueError, match=meant):
                make(text)
        assert pw.Game(seed=text).seed == pw.PyramidWidget(seed=text).game.seed == text
    for seed in (
        "lab4/ada#17",
        pw.lab_seed(1, "a.txt"),
        "a sentence that a teacher chose as the seed",
        "egypt#3",
    ):
        assert pw.Game(seed).seed == seed


@pytest.mark.parametrize("name", ["slide.png", "slide.SVG", "lab1.ipynb", "game.pkl"])
def test_a_save_named_as_another_kind_of_file_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match=r"JSON.*picture"):
        pw.Game(7).save(tmp_path / name)
    assert not any(tmp_path.iterdir())


def test_calls_that_do_not_do_what_they_seem_to_get_a_warning(tmp_path):
    game = pw.Game(7)
    game.save(tmp_path / "slide.json")
    (tmp_path / "slide.json").rename(tmp_path / "slide.png")  # as 0.2 could name a save
    with pytest.warns(UserWarning, match="write game = Game.load"):
        assert game.load(tmp_path / "slide.png").seed == 7
    with pytest.warns(UserWarning, match="leaves this one unchanged"):
        game.from_code(game.to_code())


def test_nothing_can_be_changed_from_outside():
    game = pw.Game(7)
    for target, name in [(game, "waste"), (game.view, "score"), (game.exposed[0], "rank")]:
        with pytest.raises(AttributeError):
            setattr(target, name, 1)
    assert all(isinstance(pile, tuple) for pile in (game.waste, game.exposed, *game.pyramid))


def rule_book(game):
    """The legal removals, straight from the rules' wording."""
    rows = (*game.pyramid, (None,) * 8)
    over = {
        card: [cover for cover in rows[r + 1][c : c + 2] if cover]
        for r in range(7)
        for c, card in enumerate(rows[r])
        if card
    }
    free = [card for card in over if not over[card]] + [p[-1] for p in game.piles if p]
    free += filter(None, [game.stored])
    free += game.stock[:1] if game.rules.stock_face_up else []
    groups = [[card] for card in free] + list(itertools.combinations(free, 2))
    if game.rules.overlap:
        groups += [(card, *top) for card, top in over.items() if len(top) == 1 and top[0] in free]
    return {
        pw.Move(cards)
        for cards in groups
        if sum(card.rank for card in cards) == 13 and game.status != "won"
    }


@given(games(rules=ALL_RULES + FAMILY_RULES))
def test_legal_removals_follow_the_rule_book(game):
    assert {move for move in game.legal_moves if move.kind == "remove"} == rule_book(game)


@given(games(rules=ALL_RULES + FAMILY_RULES))
def test_52_cards_are_conserved(game):
    placed = itertools.chain(
        *game.pyramid, *game.piles, game.stock, [game.stored], game.discard, game.view.unseen
    )
    assert sorted(filter(None, placed)) == sorted(DECK)
    assert game.stock.count(None) == len(game.view.unseen)


@given(games(rules=ALL_RULES + FAMILY_RULES))
def test_undo_restores_exactly(game):
    before = copy.deepcopy(game)
    for move in game.legal_moves:
        game.play(move)
        game.undo()
        assert (game.view, game.history, str(game)) == (before.view, before.history, str(before))


def told(game):
    errors = []
    for card in DECK:
        for move in (card, f"{card} {game.exposed[0] if game.exposed else 'As'}"):
            if move not in game.legal_moves:
                with pytest.raises(pw.IllegalMoveError) as error:
                    game.play(move)
                errors.append(str(error.value))
    view = game.view
    inside = [getattr(view, name) for name in view.__slots__ if name != "_pyramid"]
    return errors, inside, str(game), repr(game), game._repr_svg_()


@given(games(40, ALL_RULES + FAMILY_RULES))
def test_nothing_peeks(game):
    one, other = twins(game)
    assert told(one) == told(other)


def test_the_picture_is_valid_svg_of_the_visible_cards():
    text = "".join(ElementTree.fromstring(pw.Game("<b>&")._repr_svg_()).itertext())
    assert "stock 24" in text
    assert sum(map(text.count, "♣♦♥♠")) == 28 + 7


def test_a_figure_marks_cards_in_either_theme(tmp_path):
    game = pw.Game(7, rules="giza")
    for theme, table in (("egypt", "#17555c"), ("plain", "#ffffff")):
        game.picture("6c 7♥", theme).save(tmp_path / "slide.svg")
        fills = [node.get("fill") for node in ElementTree.parse(tmp_path / "slide.svg").iter()]
        assert (fills[2], fills.count("#ffe27a")) == (table, 2)
    with pytest.raises(ValueError, match="cannot mark 6s"):
        pw.Game(7).picture("6s")
    with pytest.raises(ValueError, match=r"slide\.gif"):
        game.picture().save(tmp_path / "slide.gif")


def test_where_svg_is_dropped_a_position_shows_as_text():
    game = pw.Game(7)
    for thing in (game, game.view, game.picture()):
        data, _ = DisplayFormatter().format(thing)
        assert data == {"text/plain": str(game), "image/svg+xml": game.picture().svg}


def test_a_strategy_plays_to_the_end_or_not_at_all():
    game, calls = pw.Game(7, rules="tut"), []
    game.observe(calls.append)
    with pytest.raises(pw.IllegalMoveError, match="only drew and redealt"):
        game.play(lambda view: view.legal_moves[-1])
    assert not game.history and not game.assisted
    game.play(pw.strategies.greedy)
    assert game.status != "playing" and game.assisted and len(calls) == 1
    assert list(game.history) == [pw.strategies.greedy(view) for view in game.views[:-1]]
