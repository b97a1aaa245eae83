"""A typed deal's order comes from its labels, numbering and rows, and contrary prose is refused."""

import re
from pathlib import Path

import pandas as pd
import pytest

import pyramid_widget as pw
from pyramid_widget.game.cards import DECK

FILES = Path(__file__).with_name("fixtures") / "deals"
CARDS = (FILES / "deal.txt").read_text().split()
ROWS = [" ".join(CARDS[r * (r + 1) // 2 : (r + 1) * (r + 2) // 2]) for r in range(7)]
PYRAMID, STOCK, DRAWN = " ".join(CARDS[:28]), " ".join(CARDS[28:]), "\n".join(ROWS)
EIGHTS = "\n".join(" ".join(CARDS[i : i + 8]) for i in (28, 36, 44))
COLUMNS = [f"Column {i + 1}: {' '.join(CARDS[28 + i :: 8])}" for i in range(8)]
GIZA = "\n".join([DRAWN, *COLUMNS])
SWAPPED = [1, 0, *range(2, 52)]
ROW_OF = [r for r in range(7) for _ in range(r + 1)] + [7] * 24
IN_ROW = [i for r in range(7) for i in range(r + 1)] + [*range(24)]
PARTS = ["pyramid"] * 28 + ["stock"] * 24


def table(order=range(52), **columns):
    return pd.DataFrame({**columns, "card": CARDS}).iloc[list(order)].to_csv(index=False)


def numbered(pattern, order=range(52)):
    return "\n".join(pattern.format(i + 1, CARDS[i]) for i in order)


READ = [
    FILES / "deal-stock-first.txt",
    f"My first pyramid deal\n# lost by one card\n{DRAWN} # bottom row\n{STOCK}",
    f"Pyramid (top to bottom, left to right):\n{DRAWN}\nStock (24 cards, top first): {STOCK}",
    f"The other way, for once\nStock pile: {STOCK}\nPyramid: {PYRAMID}",
    f"Card order:\nWaste: 0 cards\n{DRAWN}\n## Stock (in the order drawn)\n{STOCK}",
    f"Pyramid and stock: {PYRAMID} {STOCK}",
    f"Pyramide: {PYRAMID}\nPioche: {STOCK}",
    f"Draw: 3\nWaste: empty\n{DRAWN}\n{STOCK}\nDiscard:",
    f"# Stock\n{EIGHTS}\n# Pyramid\n{DRAWN}",
    f"stock = {CARDS[28:]}\npyramid = {CARDS[:28]}",
    f"Pyramid solitaire, game 4: {PYRAMID} {STOCK}",
    "\n".join(f"Row {7 - i}: {row}" for i, row in enumerate(ROWS)) + f"\n{STOCK}",
    "\n".join(" ".join(CARDS[i : i + 8]) for i in range(0, 52, 8)),
    " ".join(CARDS).replace("T", "0"),
    numbered("{}. {}"),
    table(row=ROW_OF, position=IN_ROW),
    table(value=[pw.Card(c).rank for c in CARDS], id=[DECK.index(c) for c in CARDS]),
    table(order=range(52), place=range(52), weight=[i * 7 % 11 for i in range(52)]),
    table([*range(28, 52), *range(28)], n=range(52), part=PARTS),
    pd.DataFrame({"card": CARDS}),
    pd.Series(CARDS),
    repr(pd.Series(CARDS)),
    pd.Series(DECK).iloc[[DECK.index(card) for card in CARDS]],
    f"# Bottomley's homework\n{DRAWN}\n{STOCK}",
    f"Copyright Topping, at lastingham.example\n{DRAWN}\n{STOCK}",
    "\n".join(f"> {line}" for line in ["Pyramid:", *ROWS, f"Stock: {STOCK}"]),
    "Sam wrote:\n" + "\n".join(f"> > {line}" for line in [*ROWS, "", STOCK]),
    "\n".join([f"Row 1 (top): {ROWS[0]}", *ROWS[1:6], f"Row 7 (bottom): {ROWS[6]}", STOCK]),
    "\n".join([f"{ROWS[0]} (top)", *ROWS[1:6], f"{ROWS[6]}  (Bottom row)", f"Stock: {STOCK}"]),
    "\n".join([f"(apex) {ROWS[0]}", *ROWS[1:6], f"(base): {ROWS[6]}", STOCK]),
    {"pyramid": CARDS[:28], "stock": CARDS[28:]},
    {"Stock": STOCK, "Pyramid": [row.split() for row in ROWS], "waste": []},
    {"tableau": DRAWN, "stock": EIGHTS},
    *(
        f"{title}\n{DRAWN}\n{STOCK}"
        for title in ("Top score!", "# last game, won on the last card", "Reversed fortunes")
    ),
    f"# stock first\nStock: {STOCK} # top card first\nPyramid: {PYRAMID}",
    GIZA,
    "\n".join(["Columns, each from its bottom card", *COLUMNS[::-1], "Pyramid:", DRAWN]),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("deal", READ, ids=range(len(READ)))
def test_what_is_understood(deal):
    assert list(pw.Game(deal=deal).deal) == CARDS


@pytest.mark.parametrize(
    "deal",
    [
        f"# listed in inverse sequence\n{DRAWN}\n{STOCK}",
        f"{DRAWN}\n{STOCK} # top card last",
        f"Rows run right to left\n{DRAWN}\n{STOCK}",
        f"# the stock comes first\n{PYRAMID} {STOCK}",
        f"reversed_deal = {CARDS}",
        "Listed bottom-up\n" + table(n=range(52)),
        FILES / "deal-comment-stock-reversed.txt",
        f"{DRAWN}\n# the top of the stock is at the end\n{STOCK}",
        f"{DRAWN}\nStock: {STOCK} # drawn from the right",
        f"{DRAWN}\n{STOCK} # reversed",
        f"{DRAWN}\n{STOCK} # last card is drawn first",
    ],
    ids=range(11),
)
def test_prose_that_gives_another_order_is_refused(deal):
    with pytest.raises(pw.InvalidDealError, match="seems to give the cards another order"):
        pw.Game(deal=deal)


def test_where_zero_is_ten_one_is_an_ace():
    deal = pw.Game(deal=FILES / "deal-zero-is-ten.txt").deal
    assert [card[0] for card in deal] == [card[0] for card in CARDS]


REFUSED = [
    (FILES / "deal-rows-swapped.csv", "numbering in the 'position' column"),
    (FILES / "deal-sorted-by-card.csv", "numbering in the unnamed column"),
    (FILES / "deal-stock-from-bottom.txt", "last card is the top"),
    (FILES / "deal-base-first.txt", "rows of 7, 6, 5"),
    (FILES / "deal-with-waste.txt", "Game.from_position"),
    (f"{DRAWN}\nStock: {STOCK[3:]}\nStore: Ks", "Game.from_position"),
    (f"{DRAWN}\nDiscard pile\n{STOCK}", "Game.from_position"),
    (f"{DRAWN}\nCards in the waste\n{STOCK}", "Game.from_position"),
    (f"{DRAWN}\n{STOCK[3:]}\nHand: Ks", "'Hand:'"),
    (f"Pioche:\n{EIGHTS}\nPyramide: {PYRAMID}", "'Pyramide:'"),
    (f"Hand:\n{EIGHTS}\nPyramid: {PYRAMID}", "which cards are the stock"),
    (f"{EIGHTS}\n{PYRAMID}", "which cards are the stock"),
    (f"{DRAWN}\nStock (umgekehrt): {STOCK}", "umgekehrt"),
    (f"{DRAWN}\nStock, other way round: {STOCK}", "other way round"),
    (f"Deck (reversed): {PYRAMID} {STOCK}", "(reversed)"),
    (f"{DRAWN}\n{STOCK[:-3]}\n{STOCK[-2:]} (top)", "line 9 is marked as the top row"),
    (f"{DRAWN}\n{STOCK} (bottom)", "line 8 is marked as the bottom row"),
    ("\n".join([f"Row 1 (bottom): {ROWS[6]}", *ROWS[5::-1], STOCK]), "marked as the bottom"),
    ({"pyramid": ROWS[::-1], "stock": STOCK}, "upside down"),
    ({"pyramid": ROWS, "stock": STOCK, "rules": "casual"}, "and not 'rules'"),
    ({"pyramid": ROWS, "stock": {*CARDS[28:]}}, "in order"),
    ({"pyramid": ROWS, "stock": CARDS[29:], "waste": CARDS[28]}, "Game.from_position"),
    ("  ".join([*ROWS[::-1], STOCK]), "upside down"),
    ("\n".join([ROWS[1], ROWS[0], *ROWS[2:], EIGHTS]), "rows have 2, 1, 3"),
    *((numbered(form, SWAPPED), "numbering") for form in ("{}. {}", "{}: {}", "{},{}", "{} {}")),
    *((numbered(form, SWAPPED), "numbering") for form in ("Card {}: {}", "{1} # {0}")),
    (table(SWAPPED, at=[f"{r}-{i}" for r, i in zip(ROW_OF, IN_ROW, strict=True)]), "'at' column"),
    (f"Stock: {STOCK} {PYRAMID}", "the stock has 52 cards"),
    (f"Order: stock, pyramid\n{STOCK} {PYRAMID}", "stock"),
    (table(SWAPPED, nr=range(52)), "'nr' column"),
    (table(SWAPPED, nr=[f"P{i}" for i in range(52)]), "'nr' column"),
    (table([0, 2, 1, *range(3, 52)], row=ROW_OF, col=IN_ROW), "'col' column"),
    (table([*range(24, 52), *range(24)], place=range(52)), "'place' column"),
    (table([*range(28, 52), *range(28)], part=["haut"] * 28 + ["pioche"] * 24), "haut"),
    (table(part=[*PARTS[:51], "waste"]), "Game.from_position"),
    (pd.Series(CARDS).sort_values(), "numbering"),
    (pd.DataFrame({"card": CARDS}).sort_values("card"), "numbering"),
    (GIZA.replace("Column 8", "Column 9"), "column 9 has 3"),
    (GIZA.replace("\nColumn 8:", ""), "column 7 has 6"),
    (GIZA.replace("Column 1", "Column 1 (top first)"), "top first"),
]


@pytest.mark.parametrize(("deal", "reason"), REFUSED, ids=range(len(REFUSED)))
def test_what_is_refused(deal, reason):
    with pytest.raises(pw.InvalidDealError, match=re.escape(reason)):
        pw.Game(deal=deal)
