"""Reading a position: a pyramid with gaps, and the cards outside it."""

from __future__ import annotations

import operator
import os
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from ...common.messages import quote, whole_number
from ..areas import COVERS, ROWS, Layout
from ..cards import Card, rank_label
from ..errors import InvalidDealError, InvalidMoveError
from ..rules import FULL, STYLES, Rules, Size
from .scanning import (
    END_MARK,
    MAX_TEXT,
    Token,
    assign_suits,
    cannot_read,
    deck_problems,
    refuse,
    scan,
    text_of,
    tidy,
    unquoted,
)

CardsLike = str | Iterable[str | int | None]
RowsLike = str | Iterable[CardsLike]

_ALONE = r"(?<![^\s,;|(\[-])(?:{})(?![^\s,;|)\]-])"
_GAP = r"[._*·]+|xx|XX|None"
#: A dash by itself is a gap or a separator, whichever gives a row its length.
_GAPS = [re.compile(_ALONE.format(gap)) for gap in (rf"{_GAP}|[-–—]+", _GAP)]
_LABEL = re.compile(r"(?i)\b(pyramid|stock|store|waste|pile|column)d? *(\d*) *:")
_ROW_LABEL = re.compile(r"(?i)\s*row *(\d+) *:?")


def read_position(
    pyramid: RowsLike | os.PathLike[str],
    rules: Rules,
    pass_number: int = 1,
    *,
    waste: CardsLike = "",
    stock: CardsLike = "",
    piles: RowsLike = (),
    stored: str | int | None = None,
    may_be_won: bool = False,
) -> Layout:
    """The layout, or one ``InvalidDealError`` that names every problem."""
    problems: list[str] = []
    given = [("waste", _text(waste)), ("stock", _text(stock)), ("store", _text([stored or ""]))]
    rows = (
        re.split(r"\r\n|[/\r\n]", _text(piles).strip("\r\n")) if isinstance(piles, str) else piles
    )
    given += [(f"pile {number}", _text(pile)) for number, pile in enumerate(rows, 1)]
    if isinstance(pyramid, Mapping):
        parts = {str(name).lower(): part for name, part in pyramid.items()}
        pyramid = parts.pop("pyramid", "")
        given += [(name, _text(part or "")) for name, part in parts.items()]
    if isinstance(pyramid, str | bytes | os.PathLike):
        text = text_of(pyramid, MAX_TEXT, "a position", InvalidDealError)
        pyramid, *labelled = _LABEL.split(unquoted(text))
        for name, number, cards in zip(*[iter(labelled)] * 3, strict=True):
            if name.lower() == "pyramid":
                pyramid += cards
            else:
                given.append((f"pile {number}" if number else name.lower(), _text(cards)))
    places = _read_pyramid(pyramid, rules.size, problems)
    outside = _read_outside(given, rules, problems)
    tokens = [token for token in places if token] + [t for pile in outside for t in pile]
    problems += deck_problems(tokens, rules.size, whole=False)
    pass_number = whole_number("pass_number", pass_number)
    if rules.passes and pass_number > rules.passes:
        problems.append(f"there is no pass {pass_number}: these rules allow {rules.passes}")
    if not (problems or may_be_won) and not (tokens if rules.goal == "deck" else any(places)):
        problems.append("there is no card left to remove")
    if problems:
        raise refuse("position", problems)
    named = iter(assign_suits(tokens, rules.size))
    filled = tuple(next(named) if token else None for token in places)
    *heaps, in_stock, in_store = [tuple([next(named) for _ in pile]) for pile in outside]
    return Layout(filled, in_stock, tuple(heaps), pass_number, in_store[0] if in_store else None)


def read_cards(cards: CardsLike) -> tuple[Card, ...]:
    """Cards with their suits, as text or a sequence."""
    if not isinstance(cards, str):
        return tuple(map(Card, cards if isinstance(cards, Iterable) else [cards]))  # type: ignore[arg-type]
    return _named_cards(cards)


@lru_cache(256)
def _named_cards(cards: str) -> tuple[Card, ...]:
    found = scan(tidy(cards), "")
    if found.unreadable or not all(token.suit for token in found.tokens):
        raise InvalidMoveError(f"{quote(cards)} is not a list of cards, such as '2h' or '2h As'")
    return tuple(Card(f"{rank}{suit}") for rank, suit, _ in found.tokens)


def _text(cards: object) -> str:
    if isinstance(cards, str):
        return tidy(cards)
    if not isinstance(cards, Iterable):
        raise InvalidDealError(f"cards are given as text or as a sequence, not {quote(cards)}")
    return tidy(" ".join(map(str, cards)))


def _read_outside(
    given: list[tuple[str, str]], rules: Rules, problems: list[str]
) -> list[list[Token]]:
    """Each pile's cards, then the stock's, then the store's."""
    style, size = STYLES[rules.stock], rules.size
    names = {f"pile {n}": f"{style.noun} {n}" for n in range(1, style.piles + 1)}
    names |= {"pile 1": "the waste"} if style.piles == 1 else {}
    names |= {"stock": "the stock", "store": "the store"}
    found: dict[str, list[Token]] = {name: [] for name in names}
    for name, text in given:
        name = "pile 1" if name == "waste" and style.piles == 1 else name
        if re.fullmatch(r"(?i)[\s/,;.-]*(empty)?[\s/,;.]*", text):
            continue
        if name not in names:
            has = (
                f"{style.piles} {style.noun}s, given as piles=" if style.piles > 1 else "one waste"
            )
            problems.append(f"cannot place the cards of {quote(name)}: these rules have {has}")
        elif found[name]:
            problems.append(f"{names[name]} is given twice")
        elif _GAPS[1].search(text):
            problems.append(
                f"{names[name]} has a gap or an unknown card: name every card, "
                "or use view.sample_game() to reshuffle a game's unseen cards"
            )
        else:
            found[name], unreadable = scan(text, names[name])
            problems += [cannot_read(word, names[name]) for word in unreadable]
    *piles, stock, store = outside = list(found.values())
    dealt = sum(map(len, [*piles, stock]))
    if dealt > size.stock:
        problems.append(
            f"the waste and the stock hold {dealt} cards, but only {size.stock} are dealt there"
        )
    dealt_to = [len(range(i, size.stock, style.piles)) for i in range(style.piles)]
    if not style.turns and (stock or any(map(operator.gt, map(len, piles), dealt_to))):
        most = ", ".join(str(count) for count in dealt_to if count)
        most = "3 cards a column" if size.stock == FULL.stock else f"{most} cards in its columns"
        problems.append(f"these rules have no stock, and up to {most}: give those as piles=")
    if store and not rules.store:
        problems.append("these rules have no store")
    elif len(store) > 1 or (store and store[0].rank == size.ranks):
        problems.append(f"the store holds one card, and never a {size.lone_name}")
    return outside


def _read_row(row: str, size: int, problems: list[str]) -> list[Token | None]:
    where = f"row {size}"
    if label := _ROW_LABEL.match(row):
        row = row[label.end() :]
        if int(label[1]) != size:
            problems.append(f"{where} is labelled as row {label[1]}: write the rows from the apex")
    readings = []
    for gap in _GAPS:
        pieces = [scan(piece, where) for piece in gap.split(row)]
        if unreadable := [word for piece in pieces for word in piece.unreadable]:
            problems += [cannot_read(word, where) for word in unreadable]
            return []
        readings.append([token for piece in pieces for token in (*piece.tokens, None)][:-1])
        if len(readings[-1]) == size:
            return readings[-1]
    problems.append(
        f"{where} needs {size} {'places' if size > 1 else 'place'} and has {len(readings[0])}: "
        "separate rows with '/' and write '.' for a gap"
    )
    return readings[0]


def _read_pyramid(pyramid: RowsLike, size: Size, problems: list[str]) -> list[Token | None]:
    if isinstance(pyramid, str) or not isinstance(pyramid, Iterable):
        lines = re.split(r"[/\r\n]", re.sub(r"#.*", "", _text(pyramid)))
        pyramid = [row for row in lines if row.strip(" \t,;\x1a")]
    rows = [_text(row) for row in pyramid]
    if len(rows) > size.rows:
        problems.append(f"the pyramid has {len(rows)} rows, but {size.rows} is the most")
    before = len(problems)
    for number, row in enumerate(rows, 1):
        if (mark := END_MARK.search(row)) and number == (1 if mark[1] else len(rows)):
            rows[number - 1] = row.replace(mark[0], " ")
    numbered = enumerate(rows[: size.rows], 1)
    places = [token for number, row in numbered for token in _read_row(row, number, problems)]
    if len(problems) > before:
        return places
    places += [None] * (len(COVERS) - len(places))
    for place, covers in enumerate(COVERS):
        over = next((places[cover] for cover in covers if places[cover]), None)
        if over and not places[place]:
            problems.append(
                f"the {rank_label(over.rank)} in {over.where} covers a gap, "
                "but a covered card cannot have been removed"
            )
    return places[: size.places]


def pyramid_text(places: tuple[Card | None, ...]) -> str:
    """A pyramid as ``read_position`` takes it."""
    rows = [places[row.start : row.stop] for row in ROWS]
    return " / ".join(" ".join(card or "." for card in row) for row in rows if any(row))
