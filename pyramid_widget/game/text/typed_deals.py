"""Reading a whole deal as people type, paste or export it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..cards import DECK, Card
from ..errors import InvalidDealError, quote
from ..pyramid import PLACES, STOCK_SIZE
from .columns import card_columns
from .files import WorkbookError, decode
from .scanning import (
    MAX_TEXT,
    Scan,
    Token,
    assign_suits,
    cannot_read,
    deck_problems,
    refuse,
    scan,
    tidy,
    too_long,
)

DealLike = str | bytes | os.PathLike[str] | Iterable[Any]

_PYTHON = re.compile(
    r"dtype=[^)\n]*|\b(?:np\.str_|array|Card)(?=\()|^\s*(?!dtype)\w+\s*=|^Out ?\[\d+\]:"
)
_AREA = re.compile(
    r"(?:^|(?<=[\s,;|\"'{#(]))(?:the\s+)?(?:(pyramid|tableau)|stock|talon|draw\s+pile|deck)\b"
    r"(?:\s*\([^)]*\))?",
    re.IGNORECASE,
)
_ROW_LABEL = re.compile(r"\b(?:row|line|r)\s*\d+\b|^\W*\d+\s*[:)]|^\s*\d+\.(?=\s)", re.IGNORECASE)
_BACKWARDS = re.compile(
    r"\b(?:stock|talon|draw pile)\b[^\n:]{0,20}?"
    r"(?:revers\w*|bottom[ -](?:to[ -]top|up|(?:card )?first)"
    r"|from (?:the )?bottom|top (?:card )?last)",
    re.IGNORECASE,
)
_LEADING_NUMBER = re.compile(r"\W*(\d+)[\s,;|\"']+")
_PROSE = re.compile(r"[^\W\d_]{3}|[^\W\x00-\x7f]")
_EXACT = {str(card): card for card in DECK}


class _Line(NamedTuple):
    where: str
    text: str
    #: "pyramid" or "stock" once a label has said so.
    area: str | None
    labelled: bool


def read_deal(deal: DealLike) -> list[Card]:
    """The 52 cards of a deal, or one ``InvalidDealError`` that names every problem."""
    text, unit = _as_text(deal)
    words = text.split(maxsplit=52)
    if len(words) == 52 and {*words} == _EXACT.keys() and (unit == "card" or "\n" not in text):
        return [_EXACT[word] for word in words]
    if backwards := _BACKWARDS.search(text):
        raise refuse("deal", [f"{quote(backwards[0])}: write the stock from its top card instead"])
    rows, problems, skipped = _card_rows(card_columns(tidy(text)), unit)
    tokens = [token for _, row in rows for token in row]
    count = len(tokens) + len(problems)
    if not tokens and re.fullmatch(r".{1,200}\.\w{2,4}", text.strip()):
        raise InvalidDealError(f"{quote(text)} looks like a file's name: pass it as Path(...)")
    problems += deck_problems(tokens, whole=True)
    if len(tokens) != 52 and count != 52:
        problems.append(f"found {len(tokens)} cards, but a deal has 52")
        problems += [f"{line.where} was read as a title: {quote(line.text)}" for line in skipped]
    else:
        problems += _order_problems(rows, complete=len(tokens) == 52)
    if problems:
        raise refuse("deal", problems)
    rows.sort(key=lambda row: row[0] == "stock")
    return assign_suits([token for _, row in rows for token in row])


def _as_text(deal: DealLike) -> tuple[str, str]:
    """The text, and what to call one of its lines."""
    if isinstance(deal, os.PathLike):
        with Path(deal).expanduser().open("rb") as file:
            deal = file.read(MAX_TEXT + 1)
    if isinstance(deal, bytes):
        try:
            text = decode(deal[:MAX_TEXT])
        except WorkbookError as error:
            raise InvalidDealError(f"this {error}: save it as CSV") from None
        if len(deal) > MAX_TEXT:
            raise too_long()
        deal = text
    if isinstance(deal, str):
        if len(deal) > MAX_TEXT:
            raise too_long()
        return deal, "line"
    if not isinstance(deal, Iterable) or isinstance(deal, Set | Mapping):
        raise InvalidDealError(
            f"a deal is text, a sequence of cards in order, or a Path, not {quote(deal)}"
        )
    items = [_item_text(item) for item in islice(deal, 1000)]
    return "\n".join(items), "card" if len(items) > 28 else "item"


def _item_text(item: object) -> str:
    if isinstance(item, Iterable) and not isinstance(item, str):
        return " ".join(map(str, islice(item, 1000)))
    return str(item).strip()


def _lines(text: str, unit: str) -> Iterator[_Line]:
    """Split at line ends and at the labels of areas, dropping labels and Python's wrappers."""
    area = None
    for number, line in enumerate(text.splitlines(), 1):
        where = f"{unit} {number}"
        line, labels = _ROW_LABEL.subn(" ", _PYTHON.sub(" ", line))
        first, *rest = _AREA.split(line)
        pieces = [first, *rest[1::2]]
        if any(_has_prose(scan(piece, where)) for piece in pieces) and not re.search(
            r"(?i)(pyramid|stock)[\w ]{0,20}[\"']?:", line
        ):
            pieces, rest = [line], []  # "My pyramid deal" is a title, not a label
        yield _Line(where, pieces[0], area, bool(labels))
        for is_pyramid, piece in zip(rest[::2], pieces[1:], strict=True):
            area = "pyramid" if is_pyramid else "stock"
            yield _Line(where, piece, area, True)


def _has_prose(found: Scan) -> bool:
    return any(_PROSE.search(word) for word in found.unreadable)


def _card_rows(
    text: str, unit: str
) -> tuple[list[tuple[str | None, list[Token]]], list[str], list[_Line]]:
    """The lines of cards with their areas, the unreadable words, and the lines taken as titles."""
    lines = [line for line in _lines(text, unit) if line.text.strip()]
    suited = sum(bool(t.suit) for line in lines for t in scan(line.text, "").tokens) > 26
    kept, skipped = [], []
    for line in lines:
        body = line.text.partition("#")[0]
        label, colon, rest = body.rpartition(":")
        if colon and _has_prose(scan(label, "")) and len(scan(label, "").tokens) < 7:
            body = rest
        else:
            colon = ""
        if unit != "card" and _is_title(scan(body, ""), suited, bool(colon) and not line.labelled):
            skipped.append(line)
        elif any(scan(body, "")):
            kept.append(line._replace(text=body))
    rows, problems = [], []
    for line in _without_numbering(kept):
        found = scan(line.text, line.where)
        rows += [(line.area, row) for row in _rows_within(line, found.tokens)]
        problems += [cannot_read(word, line.where) for word in found.unreadable]
    return rows, problems, skipped


def _rows_within(line: _Line, tokens: list[Token]) -> list[list[Token]]:
    """A line's cards, in the rows that slashes, bars or brackets mark if it has seven or more."""
    pieces = (scan(piece, line.where).tokens for piece in re.split(r"[/|;\])]", line.text))
    rows = [row for row in pieces if row]
    whole = [token for row in rows for token in row] == tokens
    return rows if whole and 7 <= len(rows) < len(tokens) else [tokens]


def _is_title(found: Scan, suited: bool, after_label: bool) -> bool:
    """Whether a line is a title, a header or a note rather than cards with a slip in them.

    A wrong answer here cannot misread a deal: the count of 52 would then fail.
    """
    cards = sum(bool(token.suit) or not suited for token in found.tokens)
    others = len(found.unreadable) + len(found.tokens) - cards
    if _has_prose(found):
        return cards < (2 if suited else 7) or cards <= others
    if after_label:  # such as "Seed: 7"
        return cards < (1 if suited else 7)
    return suited and not cards and (others > 2 or found.unreadable == ["0"])  # a date, or columns


def _without_numbering(lines: list[_Line]) -> list[_Line]:
    """Drop a first column that counts 0, 1, 2... or 1, 2, 3..., if the cards need it dropped."""
    matches = [_LEADING_NUMBER.match(line.text) for line in lines]
    numbers = [match[1] for match in matches if match]
    counting = any(numbers == [str(i + k) for i in range(len(numbers))] for k in (0, 1))
    found = [scan(line.text, "") for line in lines]
    if len(numbers) < 4 or not counting or sum(len(a) + len(b) for a, b in found) <= 52:
        return lines
    return [
        line._replace(text=line.text[match.end() :]) if match else line
        for line, match in zip(lines, matches, strict=True)
    ]


def _order_problems(rows: list[tuple[str | None, list[Token]]], complete: bool) -> list[str]:
    """Layouts whose reading order would be a guess."""
    if not complete:
        return []
    order = "write the pyramid from its apex, row by row, and the stock beneath it"
    sizes = [len(row) for area, row in rows if area != "stock"]
    stock = 52 - sum(sizes)
    everything = [len(row) for _, row in rows]
    if everything == [2] * STOCK_SIZE + [1] * 4:
        return [f"the pyramid and the stock seem to stand side by side: {order}"]
    if stock == 52:  # "Deck:" over all of it
        sizes = everything
    elif stock not in (0, STOCK_SIZE):
        return [f"the stock has {stock} cards and the pyramid {52 - stock}, not 24 and 28"]
    runs = [sizes[i : i + 6] for i in range(len(sizes))]
    if [7, 6, 5, 4, 3, 2] in runs:
        return [f"the pyramid seems to be upside down: {order}"]
    rising = [2, 3, 4, 5, 6, 7] in runs or sizes[:6] == [1, 2, 3, 4, 5, 6]
    if (rising and sizes[:6] != [1, 2, 3, 4, 5, 6]) or sizes == [STOCK_SIZE, PLACES]:
        return [f"cannot tell which cards are the stock: {order}, or label both parts"]
    if rising and sizes[6] not in (7, 7 + STOCK_SIZE):
        return [f"the pyramid's bottom row has {sizes[6]} cards, not 7"]
    if len(sizes) == 8 and sizes[0] == 1 and sizes[7] == STOCK_SIZE and not rising:
        return [f"the pyramid's rows have {', '.join(map(str, sizes[:7]))} cards, not 1 to 7"]
    return []
