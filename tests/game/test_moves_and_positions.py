"""Lines of moves and positions, as people write them."""

import re
from pathlib import Path

import pytest

import pyramid_widget as pw

INPUTS = Path(__file__).with_name("inputs")
DEAL = """Ts 5c Tc 2d 2h 2s Qd Kh Kd 5h Td Kc 8d 9d 5s 4s Ac Jc 7h 4h 3c 6s 9s Th 6h 7d 8h Ad
Ks Qs 3s Jh 6c 9c 3h As 4d 8s Ah 7c 5d 9h 2c Jd 3d 8c 6d Qc 4c Qh 7s Js"""


@pytest.mark.parametrize("name", ["moves-recycle.txt", "moves-worded.txt"])
def test_published_solutions_play_as_written(name):
    for moves in (INPUTS / name, (INPUTS / name).read_text()):
        game = pw.Game(deal=DEAL, rules="microsoft")
        game.play(moves)
        assert (game.status, len(game.history)) == ("won", 41)


@pytest.mark.parametrize(
    "text",
    [
        "Remove Kh. Remove 6c and 7h. Draw.",
        "1. Kh 2. 6c+7h 3. draw",
        "Step 1: take the king of hearts\r\nStep 2: pair 6♣ with 7♥\r\nStep 3: turn a card\r\n",
        "1\tKh\n2\t6c 7h\n3\tdraw",
        "1,Kh\n2,6c,7h\n3,draw",
        "Remove [Kh] ([24])\nRemove [6c, 7h] ([25, 27])\nDraw",
        "# my line\nKH -> 6 of clubs & 7 of hearts -> Draw a card from the stock  # hopefully",
        "['Kh', '6c 7h', 'draw']",
        ["Kh", "6c", "7h", "draw"],
        "- Kh\n- 6c 7h\n- draw",
        "* `Kh`\r\n* `6c 7h`\r\n* **Draw**\r\n",
        "• Kh • 6c 7h • draw",
        "  - [x] 1. Kh\n  - [ ] 2. 6c 7h\n  - [ ] 3. draw",
        "> + Kh\n> + 6c 7h\n> + draw",
        "1 Kh 2 6c 7h 3 draw",
        "11 Kh\n12 6c 7h\n13 draw",
        "Kh, 6c 7h, draw 1",
    ],
)
def test_other_ways_to_write_a_line(text):
    game = pw.Game(7)
    game.play(text)
    assert game.history == ("Kh", "6c 7h", "draw")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1. Kh\n3. draw", "step 3 comes after step 1"),
        ("2. draw\n1. Kh", "step 1 comes after step 2"),
        ("draw 3", "is not a move"),
        ("draw three cards", "is not a move"),
        ("do not remove Kh", "is not a move"),
        ("store 6c 7h", "is not a move"),
        ("draw," * 100_001, "over the limit of 100,000 moves"),
    ],
    ids=range(7),
)
def test_what_could_change_a_line_is_refused(text, reason):
    with pytest.raises(pw.InvalidMoveError, match=reason):
        pw.Game(7).play(text)


@pytest.mark.parametrize(
    "text",
    [
        *("Kh, draw 3, 6c 7h", "Draw 5.", "3 draw", "Kh, 3 draw", "draw 2. Kh", "draw x3"),
        *("Kh\ndraw 3\n6c 7h", "1. Kh\n2. draw 3, 6c 7h", "1. Kh\n2. Draw 3.", "draw 3 times"),
        *("2 draw, Kh, 3 draw", "Kh, turn 2; 6c 7h", "draw 2 draw 3 draw", "- Kh\n- 2 draws"),
    ],
)
def test_a_count_is_never_taken_for_a_step_number(text):
    game = pw.Game(7)
    with pytest.raises(pw.InvalidMoveError, match="takes no count"):
        game.play(text)
    assert not game.history


@pytest.mark.parametrize(
    "text", ["1 draw 2 draw", "1. draw 2. draw", "7 draw\n8 draw", "draw\n2. draw", "draw 1, draw"]
)
def test_numbered_draws_are_steps(text):
    game = pw.Game(7)
    game.play(text)
    assert game.history == ("draw", "draw")


def test_a_solution_is_played_once():
    game = pw.Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")
    solution = pw.solve(game)
    game.play(solution)
    assert (game.status, game.history) == ("won", solution.moves)
    with pytest.raises(pw.IllegalMoveError, match=r"call game.restart\(\) first"):
        game.play(solution)
    game.undo(len(game.history) - 1)
    game.play(rest := pw.solve(game))
    with pytest.raises(pw.IllegalMoveError, match=rf"game.undo\({len(rest.moves)}\) first"):
        game.play(rest)
    with pytest.raises(pw.IllegalMoveError, match="move 1"):
        pw.Game(7).play(solution)
    with pytest.raises(pw.IllegalMoveError, match=r"no moves to play\. Cannot be won"):
        (lost := pw.Game.from_position("4", stock="5")).play(pw.solve(lost))


def test_a_move_says_what_kind_it_is():
    kinds = [pw.Move(text).kind for text in ("Kh", "6c 7h", "Store 6♣", "draw", "Re-deal")]
    assert kinds == ["remove", "remove", "store", "draw", "redeal"]


@pytest.mark.parametrize(
    "text",
    [
        INPUTS / "position-stars.txt",
        INPUTS / "position-dashes.txt",
        "4c / 6d - 7s / 9h - 4d - .",
        "4c / 6d 7s / 9h 4d --",
        "> Row 1 (top): 4c\n> Row 2: 6d 7s\n> Row 3 (bottom): 9h 4d .",
        {"Pyramid": [["4c"], ["6d", "7s"], ["9h", "4d", None]], "stock": [], "waste": None},
        "Row 1: 4c\nRow 2: 6d 7s\nRow 3: 9h 4d xx",
        "Pyramid:\n4c\n6d,7s\n9h,4d,_\nWaste: empty",
    ],
)
def test_ways_to_write_a_gap(text):
    game = pw.Game.from_position(text)
    assert game.view == pw.Game.from_position("4c / 6d 7s / 9h 4d .").view
    assert game.legal_moves == ("4d 9h",)


def test_piles_by_keyword_or_by_label():
    given = pw.Game.from_position("4", piles="9 2 / / 5", stock="J", stored="8h", rules="egypt")
    text = "4\nWaste 3: 5\nWaste 1: 9 2\nStore: 8h\nStock: J"
    assert given.view == pw.Game.from_position(text, rules="egypt").view
    assert (given.piles, given.stored) == ((("9c", "2c"), (), ("5c",)), "8h")
    assert pw.Game.from_position("4 / Column 8: 9", rules="giza").piles[7] == ("9c",)


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("4", {"waste": "9", "rules": "egypt"}, "3 wastes, given as piles="),
        ("4\nWaste 2: 9", {}, "these rules have one waste"),
        ("4\nStock: 9", {"stock": "5"}, "the stock is given twice"),
        ("4", {"stock": "9", "rules": "giza"}, "no stock"),
        ("4", {"stored": "9"}, "no store"),
        ("4", {"stored": "K", "rules": "egypt"}, "never a king"),
        ("4", {"stock": "9 * 5"}, "has a gap"),
        ("4", {"stock": ["9", None]}, "sample_game"),
        ("Row 2: 4", {}, "labelled as row 2"),
        ("4\nStock (from the bottom): 9 5", {}, "cannot read"),
    ],
)
def test_cards_with_no_clear_place_are_refused(text, options, reason):
    with pytest.raises(pw.InvalidDealError, match=re.escape(reason)):
        pw.Game.from_position(text, **options)
