"""Games to test with."""

import csv
import itertools
import os
import random
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import strategies as st

import pyramid_widget as pw
from pyramid_widget.game.cards import DECK

ALL_RULES = [
    pw.Rules(*options)
    for options in itertools.product(
        (1, 2, 3, None), (False, True), (False, True), ("pyramid", "deck")
    )
]
#: The rules with several piles, three cards a draw or a store.
FAMILY_RULES = [
    pw.Rules(passes, face_up, overlap, goal, stock, store)
    for stock, store, (passes, face_up), overlap, goal in itertools.product(
        ("single", "threes", "spread", "columns"),
        (False, True),
        ((1, False), (2, False), (3, False), (None, False), (1, True), (None, True)),
        (False, True),
        ("pyramid", "deck"),
    )
    if (store or stock != "single")
    and (stock == "single" or not face_up)
    and passes in {"spread": (1, 2, 3), "columns": (1,)}.get(stock, (1, 2, None))
]
#: Ten-card games, with each option in turn.
SMALL_RULES = [
    pw.Rules(rows=3, suits=2, **options)
    for options in (
        {},
        {"passes": 2, "overlap": True},
        {"passes": None},
        {"stock_face_up": True, "goal": "deck"},
        {"store": True},
        {"stock": "threes", "passes": None},
        {"stock": "spread", "store": True},
        {"stock": "columns", "goal": "deck"},
    )
]
#: A first line for ``run_python``'s indented code, which leaves it only the plain engine.
WITHOUT_NUMBA = "\n    import sys; sys.modules['numba'] = sys.modules['numpy'] = None"


def play_randomly(game, rng, moves):
    for _ in range(moves):
        if game.status != "playing":
            break
        legal = game.legal_moves
        game.play(legal[0] if rng.random() < 0.5 else rng.choice(legal))
    return game


@st.composite
def games(draw, max_moves=90, rules=ALL_RULES):
    """A seeded game under any rules, some way in."""
    game = pw.Game(draw(st.integers(0, 10**9)), rules=draw(st.sampled_from(rules)))
    rng = random.Random(draw(st.integers(0, 10**6)))
    return play_randomly(game, rng, rng.randint(0, max_moves))


def twins(game, seed=0):
    """Two typed games that a fair player cannot tell from this one or from each other."""
    seen = list(game.deal[: len(game.deal) - len(game.view.unseen)])
    unseen = list(game.deal[len(seen) :])
    pair = []
    for order in (unseen, random.Random(seed).sample(unseen, len(unseen))):
        pair.append(pw.Game(deal=seen + order, rules=game.rules))
        pair[-1].play(game.history)
    return pair


_CHANCES = {}


def expectimax(view):
    """The best fair chance, by the textbook's recursion and with no help from the solver."""
    if view.key not in _CHANCES:
        # With nothing unseen, endless passes can come round again: search what can be reached.
        if view.rules.passes is None and not view.unseen:
            reached, pending = {view.key: view}, [view]
            while pending and pending[-1].status != "won":
                here = pending.pop()
                after = map(here.after, here.legal_moves)
                pending += [v for v in after if reached.setdefault(v.key, v) is v]
            return int(bool(pending))
        worths = [
            sum(p * expectimax(after) for p, after in view.outcomes(move, by="rank"))
            for move in view.legal_moves
        ]
        _CHANCES[view.key] = max(worths, default=int(view.status == "won"))
    return _CHANCES[view.key]


def part_played(unseen, rules="classic", seed="x3"):
    """A winnable deal, played along the solver's line until so many cards are unseen."""
    game = pw.winnable_game(rules, seed)
    for move in pw.solve(game).moves:
        if len(game.view.unseen) > unseen:
            game.play(move)
    return game


def small_position(rng, rules, rows=4, talon=7):
    """A random endgame of few ranks, so that there is much to choose between."""
    while True:
        ranks = rng.sample(range(1, 7), rng.choice((1, 2, 2, 3)))
        cards = [
            card
            for rank in ranks
            for copies in [rng.randint(2, 4)]
            for card in DECK
            if card.rank in (rank, 13 - rank) and card.number % 4 < copies
        ] + list(DECK[48 : 48 + rng.choice((0, 1, 2, 3))])
        rng.shuffle(cards)
        if rng.random() < 0.15:
            cards.pop()
        pyramid = []
        for size in range(1, rows + 1):
            above = pyramid[-1] if pyramid else []
            pyramid.append(
                [
                    cards.pop()
                    if cards
                    and all(above[max(i - 1, 0) : i + 1])
                    and (size < 3 or rng.random() < 0.8)
                    else None
                    for i in range(size)
                ]
            )
        if len(cards) <= talon:
            split = rng.choice((0, rng.randint(0, len(cards))))
            count = {"spread": 3, "columns": min(max(len(cards) // 2, 3), 8)}.get(rules.stock, 1)
            split = len(cards) if rules.stock == "columns" else split
            piles = [cards[i:split:count] for i in range(count)]
            return pw.Game.from_position(pyramid, piles=piles, stock=cards[split:], rules=rules)


def shared_rows(name):
    """A table of known answers from the folder that ``PYRAMID_DEALS`` names, or a skip."""
    folder = os.environ.get("PYRAMID_DEALS")
    if not folder or not Path(folder, name).is_file():
        pytest.skip(f"PYRAMID_DEALS does not name a folder with {name}")
    with open(Path(folder, name), encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def run_python(code, **environment):
    """What a fresh interpreter prints."""
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def rules_named(text):
    """The rules that ``str`` writes this way."""
    return eval(f"pw.Rules({text})") if "=" in text else text
