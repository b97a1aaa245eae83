"""Small games: their decks, seeds, rules, words and tables."""

import random
import re
from contextlib import suppress
from itertools import combinations

import pytest

import pyramid_widget as pw
from pyramid_widget.game import DECK, scene_of, sizes
from tests.helpers import SMALL_RULES, expectimax, shared_rows

TEN = pw.Rules(rows=3, suits=2)
DEAL = "4h 2h 4s Ah As 5s 2s 3h 5h 3s"


def test_a_small_games_seeds_give_the_same_deals_for_ever():
    assert str(pw.Game(7, rules=TEN).deal) == "3h 2h Ah 5s 2s 3s As 4h 4s 5h"
    assert str(pw.Game(7, rules=pw.Rules(rows=3)).deal).startswith("3c 2s 5d As 5h 3s Ad 3h")
    assert pw.Rules(rows=7, ranks=13, suits=4) == pw.Rules()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"rows": 8}, "rows must be from 2 to 7"),
        ({"rows": 3, "ranks": 6}, "one rank would pair with itself"),
        ({"rows": 3, "suits": 5}, "suits must be from 1 to 4"),
        ({"rows": 3, "suits": 1}, "make 5 cards.*suits=1 with ranks=7, 9, 11 or 13"),
        ({"rows": 2, "ranks": 13}, "make 52 cards.*suits=4 with ranks=3 or 5;"),
    ],
)
def test_other_sizes_are_refused_with_those_that_would_do(options, reason):
    with pytest.raises(ValueError, match=reason):
        pw.Rules(**options)


@pytest.mark.parametrize("rules", SMALL_RULES, ids=str)
def test_it_plays_as_the_full_game_does_with_its_ranks_renamed(rules):
    def full(cards):
        return [card and f"{card.rank + 8 * (card.rank > 2)}{card.suit}" for card in cards]

    options = {k: v for k, v in vars(rules).items() if k not in ("rows", "ranks", "suits", "size")}
    for seed in range(20):
        small, rng = pw.Game(seed, rules=rules), random.Random(seed)
        large = pw.Game.from_position(
            [full(row) for row in small.pyramid],
            piles=[full(pile) for pile in small.piles],
            stock=full(small.deal[6:]) if small.stock else "",
            rules=pw.Rules(**options),
        )
        for _ in range(40):
            assert (small.status, small.score) == (large.status, large.score)
            moves = [pw.Move(" ".join([m.kind, *full(m.cards)])) for m in small.legal_moves]
            assert moves == list(large.legal_moves)
            if moves:
                small.play(small.legal_moves[pick := rng.randrange(len(moves))])
                large.play(moves[pick])


@pytest.mark.parametrize("rules", SMALL_RULES, ids=str)
def test_no_refusal_speaks_of_the_full_game(rules):
    view = (game := pw.Game(deal=DEAL, rules=rules)).view
    pairs = [" ".join(pair) for pair in combinations(DECK[:24], 2)]
    said = [str(game), repr(game)]
    for move in [*DECK, *pairs, *(f"store {card}" for card in DECK), "redeal", "pass", "draw 2"]:
        try:
            view.outcomes(move)
        except ValueError as error:
            said.append(str(error))
    for mistake in (game.remove, view.place):
        with pytest.raises(ValueError) as error:
            mistake("x")
        said.append(str(error.value))
    assert not re.search(r"king|13|Q, K", " ".join(said))
    assert "1 + 5 = 6, not 5: a five goes alone" in said
    assert "Kh is not in this deck, which runs from ace to five in spades and hearts" in said


@pytest.mark.parametrize(
    "deal",
    [
        DEAL.split(),
        "4h\n2h 4s\nAh As 5s\n2s 3h 5h 3s",
        "Stock: 2s 3h 5h 3s\nPyramid: 4h / 2h 4s / Ah As 5s",
        "Deal 3\n1. 4h\n2. 2h 4s\n3. Ah As 5s\n4. 2s 3h 5h 3s",
        "> 4 (top)\n> 2 4\n> 1 1 5s (bottom)\n> 2 3 5 3",
        "\n".join(f"{number},{card}" for number, card in enumerate(DEAL.split(), 1)),
        {"pyramid": [["4h"], ["2h", "4s"], ["Ah", "As", "5s"]], "stock": "2s 3h 5h 3s"},
    ],
    ids=range(7),
)
def test_a_typed_deal(deal):
    assert str(pw.Game(deal=deal, rules=TEN).deal) == DEAL


def test_typed_mistakes_are_named():
    for make, reason in [
        (lambda: pw.Game(deal=DEAL), "rules=pw.Rules(rows=3, ranks=5, suits=2)"),
        (lambda: pw.Game(deal=DEAL.replace("4h", "4c"), rules=TEN), "4c is not in this deck"),
        (lambda: pw.Game(deal="A A 5\n2 4\n4\n2 3 5 3", rules=TEN), "upside down"),
        (lambda: pw.Game.from_position("4 / 6 7", rules=TEN), "6 7 are not in this deck"),
        (lambda: pw.Game.from_position("4 / 4 4", rules=TEN), "but a deck has two"),
        (lambda: pw.Game.from_position("4", stock="1 1 2 2 3", rules=TEN), "only 4 are dealt"),
    ]:
        with pytest.raises(pw.InvalidDealError, match=re.escape(reason)):
            make()
    with pytest.raises(ValueError, match="give cards as deal="):
        pw.Game(DEAL, rules=TEN)


@pytest.mark.parametrize("stock", ["single", "threes", "spread", "columns"])
def test_no_pile_touches_another_or_the_pyramid_or_leaves_the_table(stock):
    for size in sizes():
        game = pw.Game(1, rules=pw.Rules(stock=stock, store=True, **size._asdict()))
        with suppress(pw.IllegalMoveError):
            game.draw()
        scene = scene_of(game.view)
        things = [(slot.name, slot.at) for slot in scene.slots]
        things += [("row" if "row" in spot.where else spot.where, spot.at) for spot in scene.spots]
        for x, y in ((0, 1), (2, 3)):
            for _, at in things:
                assert 0 <= at[x] <= scene.size[x] - 0.99 and 0 <= at[y] <= scene.size[y] - 0.99
            for (one, a), (other, b) in combinations(things, 2):
                assert one == other or max(abs(a[x] - b[x]), abs(a[y] - b[y])) > 0.999, size


@pytest.mark.slow
def test_a_cached_expectimax_gives_the_known_chances():
    for row in shared_rows("small.tsv"):
        size = {name: int(row[name]) for name in ("rows", "ranks", "suits", "passes")}
        rules = pw.Rules(stock_face_up=row["stock_face_up"] == "True", goal=row["goal"], **size)
        view = pw.Game(deal=row["deal"], rules=rules).view
        if rules.size.stock <= 5 or rules.rows == 2:  # the others take minutes in plain Python
            assert str(expectimax(view)) == row["best_fair"], row
