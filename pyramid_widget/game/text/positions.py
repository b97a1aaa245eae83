"""Reading a position: a pyramid with gaps, a waste and a stock."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..cards import Card, rank_label
from ..errors import InvalidDealError, quote
from ..layout import Layout
from ..pyramid import COVERS, PLACES, ROWS, STOCK_SIZE
from ..rules import Rules, whole_number
from .scanning import Token, assign_suits, cannot_read, deck_problems, refuse, scan, tidy

CardsLike = str | Iterable[str | int | None]
RowsLike = str | Iterable[CardsLike]

_GAP = re.compile(r"(?<![^\s,])(?:[._-]+|None)(?![^\s,])")


def read_position(
    pyramid: RowsLike, waste: CardsLike, stock: CardsLike, pass_number: int, rules: Rules
) -> Layout:
    """The layout, or one ``InvalidDealError`` that names every problem."""
    problems: list[str] = []
    places = _read_pyramid(pyramid, problems)
    piles = []
    for name, cards in (("waste", waste), ("stock", stock)):
        found = scan(_text(cards), f"the {name}")
        problems += [cannot_read(word, f"the {name}") for word in found.unreadable]
        piles.append(found.tokens)
    tokens = [token for token in places if token] + piles[0] + piles[1]
    problems += deck_problems(tokens, whole=False)
    if (talon := len(piles[0]) + len(piles[1])) > STOCK_SIZE:
        problems.append(f"the waste and the stock hold {talon} cards, but only 24 are dealt there")
    pass_number = whole_number("pass_number", pass_number)
    if rules.passes and pass_number > rules.passes:
        problems.append(f"there is no pass {pass_number}: these rules allow {rules.passes}")
    if not problems and not (tokens if rules.goal == "deck" else any(places)):
        problems.append("there is no card left to remove")
    if problems:
        raise refuse("position", problems)
    named = iter(assign_suits(tokens))
    filled = tuple(next(named) if token else None for token in places)
    waste_cards = tuple(next(named) for _ in piles[0])
    return Layout(filled, tuple(named), waste_cards, pass_number)


def _text(cards: object) -> str:
    if isinstance(cards, str):
        return tidy(cards)
    if not isinstance(cards, Iterable):
        raise InvalidDealError(f"cards are given as text or as a sequence, not {quote(cards)}")
    return tidy(" ".join(map(str, cards)))


def _read_pyramid(pyramid: RowsLike, problems: list[str]) -> list[Token | None]:
    if isinstance(pyramid, str) or not isinstance(pyramid, Iterable):
        pyramid = [row for row in re.split(r"[/\r\n]", _text(pyramid)) if row.strip()]
    rows = [_text(row) for row in pyramid]
    if len(rows) > len(ROWS):
        problems.append(f"the pyramid has {len(rows)} rows, but 7 is the most")
    places: list[Token | None] = []
    before = len(problems)
    for size, row in enumerate(rows[: len(ROWS)], 1):
        where = f"row {size}"
        found: list[Token | None] = []
        unreadable: list[str] = []
        for piece in _GAP.split(row):
            cards = scan(piece, where)
            found += [*cards.tokens, None]
            unreadable += cards.unreadable
        found.pop()
        problems += [cannot_read(word, where) for word in unreadable]
        if not unreadable and len(found) != size:
            problems.append(
                f"{where} needs {size} {'places' if size > 1 else 'place'} and has {len(found)}: "
                "separate rows with '/' and write '.' for a gap"
            )
        places += found
    if len(problems) > before:
        return places
    places += [None] * (PLACES - len(places))
    for place, covers in enumerate(COVERS):
        over = next((token for cover in covers if (token := places[cover])), None)
        if over and not places[place]:
            problems.append(
                f"the {rank_label(over.rank)} in {over.where} covers a gap, "
                "but a covered card cannot have been removed"
            )
    return places


def pyramid_text(places: tuple[Card | None, ...]) -> str:
    """A pyramid as ``read_position`` takes it."""
    rows = [places[row.start : row.stop] for row in ROWS]
    return " / ".join(" ".join(card or "." for card in row) for row in rows if any(row))
