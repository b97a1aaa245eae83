import json
import re

import numpy as np
import pytest
from hypothesis import given, strategies as st

import pyramid_widget as pw
from pyramid_widget.game.cards import DECK, RANK_WORDS, SUIT_SYMBOLS, SUIT_WORDS, rank_label

DEAL = pw.Game(7).deal
SPELLINGS = [
    str,
    str.upper,
    str.lower,
    lambda c: rank_label(c.rank) + c.suit,
    lambda c: f"{c.rank}{c.suit}",
    lambda c: c.suit.upper() + rank_label(c.rank),
    lambda c: rank_label(c.rank) + SUIT_SYMBOLS[c.suit] + "\ufe0f",
    lambda c: SUIT_SYMBOLS[c.suit] + rank_label(c.rank),
    lambda c: c[0] + "♧♢♡♤"["cdhs".index(c.suit)],
]
SPACED = [
    lambda c: f"{rank_label(c.rank)} {SUIT_SYMBOLS[c.suit]}",
    lambda c: f"{SUIT_SYMBOLS[c.suit]} {rank_label(c.rank)}",
    lambda c: f"{RANK_WORDS[c.rank - 1].title()} of {SUIT_WORDS[c.suit]}",
]


def rows(names):
    return [names[r * (r + 1) // 2 : (r + 1) * (r + 2) // 2] for r in range(7)]


def drawn(names, gap=" "):
    return "\n".join(" " * (7 - len(row)) + gap.join(row) for row in rows(names))


LAYOUTS = [
    lambda n, gap: gap.join(n),
    lambda n, gap: f"{drawn(n, gap)}\n\n{gap.join(n[28:])}\n",
    lambda n, gap: f"My pyramid deal 12\r\nPyramid:\r{drawn(n, gap)}\nStock: {gap.join(n[28:])}",
    lambda n, gap: f"Stock (top first): {gap.join(n[28:])}\nPyramid\n{drawn(n, gap)}",
    lambda n, gap: f"A hard one, 2026-12-25\nSeed: 7\nDeck: {gap.join(n)}\n# lost twice",
    lambda n, gap: (
        "".join(f"Row {len(row)}: {gap.join(row)}\n" for row in rows(n)) + gap.join(n[28:])
    ),
    lambda n, gap: "place,card\n" + "\n".join(f"{i},{c}" for i, c in enumerate(n, 1)),
    lambda n, gap: ",0\n" + "\n".join(f"{i},{c}" for i, c in enumerate(n)),
    lambda n, gap: "\n".join(";".join(row + [""] * (24 - len(row))) for row in [*rows(n), n[28:]]),
    lambda n, gap: "Card;Place;Note\n" + "\n".join(f"{c};{i};as it lay" for i, c in enumerate(n)),
    lambda n, gap: repr(n),
    lambda n, gap: repr(np.array(n)),
    lambda n, gap: json.dumps({"stock": n[28:], "pyramid": rows(n)}, ensure_ascii=False),
    lambda n, gap: [*rows(n), n[28:]],
    lambda n, gap: np.array(n),
]


@pytest.mark.parametrize("layout", LAYOUTS)
@given(st.permutations(DECK), st.data())
@pytest.mark.slow
def test_every_ordinary_spelling_gives_the_same_deal(layout, cards, data):
    spell = data.draw(st.sampled_from(SPELLINGS + SPACED))
    gaps = [" ", ",", ", ", ";", "\t", " | ", "-", "/", "\u00a0"] + [""] * (spell in SPELLINGS)
    text = layout([spell(card) for card in cards], data.draw(st.sampled_from(gaps)))
    assert list(pw.Game(deal=text).deal) == cards


@pytest.mark.parametrize("layout", LAYOUTS[:7])
@pytest.mark.parametrize(("spell", "gap"), [(rank_label, ""), (rank_label, " "), (str, ",")])
def test_ranks_alone_get_suits_in_order(layout, spell, gap):
    deal = pw.Game(deal=layout([spell(card.rank) for card in DEAL], gap)).deal
    assert [card.rank for card in deal] == [card.rank for card in DEAL]
    assert [card for card in deal if card.rank == 9] == ["9c", "9d", "9h", "9s"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_files_in_any_editors_encoding(tmp_path, encoding):
    path = tmp_path / "deal.txt"
    path.write_bytes(f"Partie de José\r\n{DEAL}\r\n".encode(encoding))
    assert pw.Game(deal=path).deal == DEAL


def problems(deal):
    with pytest.raises(pw.InvalidDealError) as error:
        pw.Game(deal=deal)
    return str(error.value)


def test_one_error_names_every_problem():
    text = f"{drawn(DEAL)}\n{' '.join(DEAL[28:-1])}".replace("Qc", "Qs").replace("5h", "5x")
    message = problems(text)
    assert "line 3: cannot read '5x'" in message
    assert "Qs appears twice (line 4, line 8), and Qc is missing" in message
    assert "5h Js are missing" in message
    assert "found 50 cards, but a deal has 52" in message


STOCK = " ".join(DEAL[28:])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("".join(str(card.rank) for card in DEAL), "ambiguous"),
        ("\n".join(drawn(DEAL).splitlines()[::-1]) + "\n" + STOCK, "upside down"),
        (f"{STOCK}\n{drawn(DEAL)}", "cannot tell which cards are the stock"),
        (f"{STOCK}\n{drawn(DEAL)}".replace("\n", " / "), "cannot tell which cards are the stock"),
        (repr([*rows(list(DEAL))[::-1], list(DEAL[28:])]), "upside down"),
        (f"{drawn(DEAL)}\nStock (bottom to top): {STOCK}", "from its top card"),
        (drawn(DEAL).replace("\n", f",,{STOCK}\n", 1), "cannot tell which cards are the stock"),
        (f"Pyramid: {' '.join(DEAL[:27])}\nStock: Td {STOCK}", "the stock has 25 cards"),
        (" ".join(c[0] for c in DEAL).replace("Q", "K", 1), "rank K appears 5 times"),
        (str(DEAL).replace("c", "?"), "save the file as UTF-8"),
        (set(DEAL), "in order"),
        ("deal.txt", "Path"),
        ("place,card\n" + "\n".join(f"{DEAL.index(c)},{c}" for c in DECK), "sort by it"),
        (b"PK\x03\x04", "save it as CSV"),
        ("", "found 0 cards"),
    ],
)
def test_it_never_guesses(text, reason):
    assert reason in problems(text)


def test_huge_text_gets_a_short_refusal(tmp_path):
    (tmp_path / "big").write_text("Ah " * 40_000)
    for deal in ("Ah " * 40_000, tmp_path / "big"):
        assert problems(deal) == "this is over 100 kB, far too long for a deal"


@given(st.text(max_size=200))
def test_any_text_gets_the_one_error(text):
    assert problems(text)


def test_a_positions_stock_can_be_shuffled():
    def order(seed):
        game = pw.Game.from_position("K", stock="4 6 7", shuffle=seed)
        game.play(["draw"] * 3)
        return game.waste

    assert order("ada") == order("ada")
    assert len({order(seed) for seed in range(60)}) == 6


def test_a_position_is_a_full_game():
    game = pw.Game.from_position("4 / 6 7 / 9 . .", waste="9s 4", stock="4 6 7 9")
    assert game.pyramid[2] == ("9c", None, None)
    assert (game.waste, game.view.unseen) == (("9s", "4d"), ("4h", "6d", "7d", "9d"))
    assert (len(game.discard), game.deal, game.seed) == (42, None, None)
    same = pw.Game.from_position(game.pyramid, waste=game.waste, stock=game.view.unseen)
    assert same.view == game.view
    assert pw.Game.from_position("4", stock="9", rules="casual", pass_number=2).stock == ("9c",)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"pyramid": "4 / . 7 / 9 4 9"}, "the 9 in row 3 covers a gap"),
        ({"pyramid": "4 / 6 7 8"}, "row 2 needs 2 places and has 3"),
        ({"pyramid": "4 / 4 4", "stock": "4 4"}, "rank 4 appears 5 times"),
        ({"pyramid": "4h", "waste": "4h"}, "4h appears twice (row 1, the waste)"),
        ({"pyramid": "Ks", "stock": DECK[:25]}, "hold 25 cards"),
        ({"pyramid": "4", "stock": "9 x"}, "the stock: cannot read 'x'"),
        ({"pyramid": "4", "pass_number": 2}, "there is no pass 2"),
        ({"pyramid": ""}, "no card left"),
    ],
)
def test_an_impossible_position_is_refused(arguments, reason):
    with pytest.raises(pw.InvalidDealError, match=re.escape(reason)):
        pw.Game.from_position(**arguments)
