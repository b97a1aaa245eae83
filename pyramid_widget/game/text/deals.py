"""Reading a whole deal as people type, paste or export it.

Labels, numbering and lengths of rows that bear on the cards' order are understood or refused.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import accumulate, groupby, islice, takewhile
from pathlib import Path
from typing import Any

from ...common.files import WorkbookError, decode
from ...common.messages import quote
from ..cards import DECK, Card
from ..errors import InvalidDealError
from ..rules import FULL, STYLES, Size, sizes
from .labels import PLAYED, Piece, area_of, pieces_of
from .order import (
    ADVICE,
    card_columns,
    gives_another_order,
    has_word_of_order,
    is_plain,
    numbering_problems,
    shape_problems,
)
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
    unquoted,
)

DealLike = str | bytes | os.PathLike[str] | Iterable[Any]

_EXACT = {str(card): card for card in DECK}
_ZERO_IS_TEN = str.maketrans({"0": "T", "1": "A"})
_COLUMNS = STYLES["columns"].piles
#: What may end a row within a line. The first is nothing: a row is then a line.
_ROW_ENDS = (r"\n", r"[/|;\])]", ",", r"\t|  ", r"[-–—.]", " ")
_IN_PLAY = "belongs to a game under way, and a deal has no such cards: use Game.from_position"


def read_deal(deal: DealLike, size: Size = FULL) -> list[Card]:
    """The cards of a deal, or one ``InvalidDealError`` that names every problem."""
    text, unit = _as_text(deal, size)
    words = text.split(maxsplit=size.cards)
    exact = len(words) == size.cards and {*words} == {*size.deck}
    if exact and (unit == "card" or text == " ".join(words)):
        return [_EXACT[word] for word in words]
    text = card_columns(unquoted(tidy(text)))
    pieces = pieces_of(text, unit, {}, size)
    problems = _card_problems(pieces, size)
    if problems and re.search(r"(?<![1.])0", text):
        respelled = pieces_of(text, unit, _ZERO_IS_TEN, size)
        if not _card_problems(respelled, size):
            pieces, problems = respelled, []
    if problems and re.fullmatch(r".{1,200}\.[A-Za-z]{3,4}", text.strip()):
        raise InvalidDealError(f"{quote(text)} looks like a file's name: pass it as Path(...)")
    if played := next((p for p in pieces if p.area == "played" and (p.tokens or problems)), None):
        raise refuse("deal", [f"{played.where}: a waste, store or discard {_IN_PLAY}"])
    if problems := problems or _part_problems(pieces, size):
        raise refuse("deal", problems)
    pieces.sort(key=lambda piece: piece.area not in (None, "pyramid", "played"))
    if problems := list(_label_problems(pieces, size)) or _layout_problems(pieces, size):
        raise refuse("deal", problems)
    _check_remarks(text, unit, pieces)
    tokens = [token for piece in pieces for token in piece.tokens]
    if columns := list(_columns(pieces).values()):
        tokens[size.places :] = [columns[i % _COLUMNS][i // _COLUMNS] for i in range(size.stock)]
    return assign_suits(tokens, size)


def _as_text(deal: DealLike, size: Size) -> tuple[str, str]:
    """The text, and what to call one of its lines."""
    if isinstance(deal, os.PathLike):
        with Path(deal).expanduser().open("rb") as file:
            deal = file.read(MAX_TEXT + 1)
    if hasattr(deal, "to_csv"):  # pandas, whose index may hold the order
        table: Any = deal
        if table.shape == (size.cards,):
            deal = table.to_csv(header=["card"])
        elif table.ndim == 2:
            deal = table.head(1000).to_csv()
    if isinstance(deal, Mapping):
        if stray := [key for key in deal if not area_of(str(key))]:
            raise InvalidDealError(
                f"a deal's dict has the keys 'pyramid' and 'stock', and not {quote(stray[0])}"
            )
        deal = "\n".join(f"{key}: {_part_text(part)}" for key, part in deal.items())
    if isinstance(deal, str | bytes):
        try:
            text = deal if isinstance(deal, str) else decode(deal[:MAX_TEXT])
        except WorkbookError as error:
            raise InvalidDealError(f"this {error}: save it as CSV") from None
        if len(deal) > MAX_TEXT:
            raise too_long()
        return text, "line"
    items = _items(deal)
    return "\n".join(items), "card" if len(items) > size.places else "item"


def _items(cards: object) -> list[str]:
    if not isinstance(cards, Iterable) or isinstance(cards, Set | Mapping):
        raise InvalidDealError(
            f"a deal is text, a sequence of cards in order, or a Path, not {quote(cards)}"
        )
    return [_item_text(item) for item in islice(cards, 1000)]


def _part_text(part: object) -> str:
    """The pyramid or the stock of a dict: text, cards, or rows of them."""
    return "" if part is None else part if isinstance(part, str) else " / ".join(_items(part))


def _item_text(item: object) -> str:
    if isinstance(item, Iterable) and not isinstance(item, str):
        return " ".join(map(str, islice(item, 1000)))
    return str(item).strip()


def _card_problems(pieces: list[Piece], size: Size) -> list[str]:
    """Why these are not the deck's cards."""
    tokens = [token for piece in pieces for token in piece.tokens]
    problems = [cannot_read(word, p.where) for p in pieces for word in scan(p.text, "").unreadable]
    count = len(tokens) + len(problems)
    problems += deck_problems(tokens, size, whole=True)
    if size.cards not in (len(tokens), count):
        deal = "a deal" if size == FULL else "a deal of this small game"
        problems.append(f"found {len(tokens)} cards, but {deal} has {size.cards}")
        if size == FULL and len(tokens) > 4 and (rules := _small_rules(tokens)):
            problems.append(f"if this is a small game, give its size, as in rules={rules}")
        problems += [
            f"{p.where} was read as a title: {quote(p.remark.strip())}"
            for p in pieces
            if p.is_title
        ]
    return problems


def _small_rules(tokens: list[Token]) -> str:
    """Python for a small game that these cards would be the deck of, if any."""
    ranks = Counter(token.rank for token in tokens)
    fits = [s for s in sizes() if ranks == dict.fromkeys(range(1, s.ranks + 1), s.suits)]
    usual = sorted(fits, key=lambda size: abs(2 * size.rows - 1 - size.ranks))
    return "pw.Rules(rows={}, ranks={}, suits={})".format(*usual[0]) if usual else ""


def _check_remarks(text: str, unit: str, pieces: list[Piece]) -> None:
    """Refuse a title or a comment that gives the cards another order."""
    remarks = [(p.where, p.label.partition("(")[0] + p.remark) for p in pieces if p.remark]
    for number, line in enumerate(text.splitlines(), 1):
        cards, _, comment = line.partition("#")
        label = re.match(r"(?i)\W*(?:col(?:umn)?|stock)|\s*\w+\s*=", cards)
        subject = label[0] if label else ""
        remarks.append((f"{unit} {number}", f"{subject} {comment}"))
    labelled = any(piece.area == "stock" for piece in pieces)
    for where, remark in remarks:
        if gives_another_order(remark, labelled):
            problem = f"{where}: {quote(remark.strip(), 60)} seems to give the cards another order"
            raise refuse("deal", [f"{problem}: {ADVICE}, and remove that remark"])


def _columns(pieces: list[Piece]) -> dict[str, list[Token]]:
    """The cards under each of Giza's labels."""
    columns: dict[str, list[Token]] = {}
    for piece in pieces:
        if piece.area and piece.area.startswith("column"):
            columns.setdefault(piece.area, []).extend(piece.tokens)
    return dict(sorted(columns.items()))


def _part_problems(pieces: list[Piece], size: Size) -> list[str]:
    """Labels that do not divide the cards into a pyramid and a stock."""
    areas = [piece.area for piece in pieces for _ in piece.tokens]
    if columns := _columns(pieces):
        dealt = Counter(f"column {i % _COLUMNS + 1}" for i in range(size.stock))
        if "stock" not in areas and {name: len(cards) for name, cards in columns.items()} == dealt:
            return []
        found = ", ".join(f"{name} has {len(cards)}" for name, cards in islice(columns.items(), 13))
        each = "3 cards each" if size == FULL else f"{', '.join(map(str, dealt.values()))} cards"
        return [f"columns 1 to {len(dealt)} take the place of the stock, with {each}, but {found}"]
    stock = areas.count("stock")
    if stock not in (0, size.stock) and not (stock == size.cards and _is_one_heading(pieces)):
        return [
            f"the stock has {stock} cards and the pyramid {size.cards - stock}, "
            f"not {size.stock} and {size.places}"
        ]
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


def _label_problems(pieces: list[Piece], size: Size) -> Iterator[str]:
    """Words among the cards that are not understood. Where a row starts, any name will do."""
    divided = any(0 < place < size.cards and (p.label or p.remark) for place, p in _places(pieces))
    titles = set()
    for place, piece in _places(pieces):
        row = {"top": 1, "bottom": size.rows}.get(piece.end)
        if row and piece.tokens and (place, len(piece.tokens)) != (size.row_starts[row - 1], row):
            yield f"{piece.where} is marked as the {piece.end} row, but is not: {ADVICE}"
        words = piece.remark.strip()
        if words and (piece.area or "").startswith("column") and piece.label:
            plain = is_plain(f"column {words}")  # which is listed from its bottom
        else:
            plain = is_plain(words)
        doubtful = divided or (piece.label and has_word_of_order(words))
        if not doubtful or plain or words in titles:
            continue
        shown = quote(f"{piece.label.partition('(')[0].strip()} {words}".strip(), 60)
        if (
            piece.label
            or (piece.tokens and re.search(r"[(,]", words))
            or place not in (*size.row_starts, size.cards)
        ):
            yield (
                f"{piece.where}: cannot tell what {shown} says about the order: "
                f"{ADVICE}, with no labels but 'Pyramid:' and 'Stock:'"
            )
        elif 0 < place < size.cards and re.search(rf"(?i)\b({PLAYED})\b", words):
            yield f"{piece.where}: {shown} {_IN_PLAY}"
        titles.add(words)


def _layout_problems(pieces: list[Piece], size: Size) -> list[str]:
    """Numbering and lengths of rows that disagree with the order in which the cards were read."""
    paragraphs = [
        sum(len(piece.tokens) for piece in run)
        for _, run in groupby(pieces, lambda piece: bool(piece.tokens))
    ]
    shapes = [list(filter(None, paragraphs))]
    for end in _ROW_ENDS:
        rows = [scan(row, "").tokens for piece in pieces for row in re.split(end, piece.text)]
        shapes.append([len(row) for row in rows if row])
    numbers = [(place, p.number) for place, p in _places(pieces) if p.number is not None]
    if [place for place, _ in numbers[: size.rows]] == list(size.row_starts[:-1]):
        # A row's length says where it lies, whichever end is called row 1.
        numbers = numbers[size.rows :]
    problems = numbering_problems("the numbering of the lines", numbers, [size.places])
    found = (shape_problems(shape, size) for shape in shapes if sum(shape) == size.cards)
    return problems or next(filter(None, found), [])
