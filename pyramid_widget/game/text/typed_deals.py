"""Reading a whole deal as people type, paste or export it.

Whatever could bear on the order of the cards is understood or refused.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import accumulate, groupby, islice, takewhile
from pathlib import Path
from typing import Any

from ...common.files import WorkbookError, decode
from ..cards import DECK, Card
from ..errors import InvalidDealError, quote
from ..pyramid import PLACES, STOCK_SIZE
from ..size import FULL, Size
from .columns import card_columns
from .labels import PLAYED, Piece, area_of, pieces_of
from .order import ADVICE, STARTS, is_plain, numbering_problems, shape_problems, speaks_of_order
from .scanning import (
    MAX_TEXT,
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

_EXACT = {str(card): card for card in DECK}
_ZERO_IS_TEN = str.maketrans({"0": "T", "1": "A"})
_COLUMNS = [f"column {number}" for number in range(1, 9)]
#: What may end a row within a line. The first is nothing: a row is then a line.
_ROW_ENDS = (r"\n", r"[/|;\])]", ",", r"\t|  ", r"[-–—.]", " ")
_IN_PLAY = "belongs to a game under way, and a deal has no such cards: use Game.from_position"


def read_deal(deal: DealLike, size: Size = FULL) -> list[Card]:
    """The 52 cards of a deal, or one ``InvalidDealError`` that names every problem."""
    text, unit = _as_text(deal)
    if size != FULL:
        tokens = scan(tidy(text), "the deal").tokens
        if problems := deck_problems(tokens, size, whole=True):
            raise refuse("deal", problems)
        return assign_suits(tokens, size)
    words = text.split(maxsplit=52)
    if (
        len(words) == 52
        and {*words} == _EXACT.keys()
        and (unit == "card" or text == " ".join(words))
    ):
        return [_EXACT[word] for word in words]
    text = card_columns(tidy(text))
    pieces = pieces_of(text, unit, {})
    problems = _card_problems(pieces)
    if problems and re.search(r"(?<![1.])0", text):
        respelled = pieces_of(text, unit, _ZERO_IS_TEN)
        if not _card_problems(respelled):
            pieces, problems = respelled, []
    if problems and re.fullmatch(r".{1,200}\.[A-Za-z]{3,4}", text.strip()):
        raise InvalidDealError(f"{quote(text)} looks like a file's name: pass it as Path(...)")
    if played := next((p for p in pieces if p.area == "played" and (p.tokens or problems)), None):
        raise refuse("deal", [f"{played.where}: a waste, store or discard {_IN_PLAY}"])
    if problems := problems or _remark_problems(text, unit, pieces) or _part_problems(pieces):
        raise refuse("deal", problems)
    pieces.sort(key=lambda piece: piece.area not in (None, "pyramid", "played"))
    if problems := list(_label_problems(pieces)) or _layout_problems(pieces):
        raise refuse("deal", problems)
    tokens = [token for piece in pieces for token in piece.tokens]
    if columns := _columns(pieces):
        tokens[PLACES:] = [columns[name][depth] for depth in range(3) for name in _COLUMNS]
    return assign_suits(tokens, size)


def _as_text(deal: DealLike) -> tuple[str, str]:
    """The text, and what to call one of its lines."""
    if isinstance(deal, os.PathLike):
        with Path(deal).expanduser().open("rb") as file:
            deal = file.read(MAX_TEXT + 1)
    if hasattr(deal, "to_csv"):  # pandas, whose index may hold the order
        table: Any = deal
        if table.shape == (52,):
            deal = table.to_csv(header=["card"])
        elif table.ndim == 2:
            deal = table.head(1000).to_csv()
    if isinstance(deal, str | bytes):
        try:
            text = deal if isinstance(deal, str) else decode(deal[:MAX_TEXT])
        except WorkbookError as error:
            raise InvalidDealError(f"this {error}: save it as CSV") from None
        if len(deal) > MAX_TEXT:
            raise too_long()
        return text, "line"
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


def _card_problems(pieces: list[Piece]) -> list[str]:
    """Why these are not the 52 cards."""
    tokens = [token for piece in pieces for token in piece.tokens]
    problems = [cannot_read(word, p.where) for p in pieces for word in scan(p.text, "").unreadable]
    count = len(tokens) + len(problems)
    problems += deck_problems(tokens, FULL, whole=True)
    if 52 not in (len(tokens), count):
        problems.append(f"found {len(tokens)} cards, but a deal has 52")
        problems += [
            f"{p.where} was read as a title: {quote(p.remark.strip())}"
            for p in pieces
            if p.is_title
        ]
    return problems


def _remark_problems(text: str, unit: str, pieces: list[Piece]) -> list[str]:
    """Titles, labels and comments that speak of another order."""
    labelled = {"pyramid", "stock"} <= {piece.area for piece in pieces if piece.tokens}
    remarks = [(p.where, p.label.partition("(")[0] + p.remark) for p in pieces if p.remark]
    for number, line in enumerate(text.splitlines(), 1):
        cards, _, comment = line.partition("#")
        column = "column " if re.match(r"(?i)\W*col", cards) and comment else ""
        name = re.match(r"\s*\w+\s*=|", cards)
        remarks.append((f"{unit} {number}", f"{name[0] if name else ''}{column}{comment}"))
    return [
        f"{where}: {quote(remark.strip(), 60)} may mean another order: {ADVICE}, and remove it"
        for where, remark in remarks
        if speaks_of_order(remark, labelled)
    ]


def _columns(pieces: list[Piece]) -> dict[str, list[Token]]:
    """The cards under each of Giza's labels."""
    columns: dict[str, list[Token]] = {}
    for piece in pieces:
        if piece.area and piece.area.startswith("column"):
            columns.setdefault(piece.area, []).extend(piece.tokens)
    return dict(sorted(columns.items()))


def _part_problems(pieces: list[Piece]) -> list[str]:
    """Labels that do not divide the cards into a pyramid and a stock."""
    areas = [piece.area for piece in pieces for _ in piece.tokens]
    if columns := _columns(pieces):
        if (
            list(columns) == _COLUMNS
            and "stock" not in areas
            and {*map(len, columns.values())} == {3}
        ):
            return []
        sizes = ", ".join(f"{name} has {len(cards)}" for name, cards in islice(columns.items(), 13))
        return [f"columns 1 to 8 take the place of the stock, with 3 cards each, but {sizes}"]
    stock = areas.count("stock")
    if stock not in (0, STOCK_SIZE) and not (stock == 52 and _is_one_heading(pieces)):
        return [f"the stock has {stock} cards and the pyramid {52 - stock}, not 24 and 28"]
    before = takewhile(lambda piece: piece.area != "pyramid", pieces)
    if not stock and "pyramid" in areas and any(p.tokens or _names_stock(p) for p in before):
        return [f"cannot tell which cards are the stock: {ADVICE}, or label both parts"]
    return []


def _names_stock(piece: Piece) -> bool:
    """Not so "Deck", which may head the whole deal, nor a title such as "Stock: 24 cards"."""
    counted = piece.is_title and re.search(r"\d|cards?\b", piece.remark)
    return area_of(piece.label) == "stock" and not counted and "deck" not in piece.label.lower()


def _is_one_heading(pieces: list[Piece]) -> bool:
    """Whether the stock is named only as in "Pyramid and stock:"."""
    both = {piece.where for piece in pieces if piece.area == "pyramid"}
    return all(piece.where in both for piece in pieces if _names_stock(piece))


def _places(pieces: list[Piece]) -> Iterator[tuple[int, Piece]]:
    """Each piece, after the number of cards before it."""
    return zip(accumulate((len(piece.tokens) for piece in pieces), initial=0), pieces, strict=False)


def _label_problems(pieces: list[Piece]) -> Iterator[str]:
    """Words among the cards that are not understood. Where a row starts, any name will do."""
    divided = any(0 < place < 52 and (p.label or p.remark) for place, p in _places(pieces))
    titles = set()
    for place, piece in _places(pieces):
        words = piece.remark.strip()
        if not divided or not words or is_plain(words) or words in titles:
            continue
        shown = quote(f"{piece.label.partition('(')[0].strip()} {words}".strip(), 60)
        if (
            piece.label
            or (piece.tokens and re.search(r"[(,]", words))
            or place not in (*STARTS, 52)
        ):
            yield (
                f"{piece.where}: cannot tell what {shown} says about the order: "
                f"{ADVICE}, with no labels but 'Pyramid:' and 'Stock:'"
            )
        elif 0 < place < 52 and re.search(rf"(?i)\b({PLAYED})\b", words):
            yield f"{piece.where}: {shown} {_IN_PLAY}"
        titles.add(words)


def _layout_problems(pieces: list[Piece]) -> list[str]:
    """Numbering and lengths of rows that disagree with the order in which the cards were read."""
    paragraphs = [
        sum(len(piece.tokens) for piece in run)
        for _, run in groupby(pieces, lambda piece: bool(piece.tokens))
    ]
    shapes = [[size for size in paragraphs if size]]
    for end in _ROW_ENDS:
        rows = [scan(row, "").tokens for piece in pieces for row in re.split(end, piece.text)]
        shapes.append([len(row) for row in rows if row])
    numbers = [(place, p.number) for place, p in _places(pieces) if p.number is not None]
    if [place for place, _ in numbers[:7]] == list(STARTS[:7]):
        numbers = numbers[7:]  # a row's length says where it lies, whichever end is called row 1
    problems = numbering_problems("the numbering of the lines", numbers, [PLACES])
    return problems or next(filter(None, (shape_problems(s) for s in shapes if sum(s) == 52)), [])
