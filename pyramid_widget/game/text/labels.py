"""Taking a typed deal apart into runs of cards, the labels on them, and the words around them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..rules import Size
from .scanning import END_MARK, Scan, Token, scan

PLAYED = r"waste|discard(?:s|ed)?|foundations?|stored?|removed"
_AREA = (
    r"(?:the\s+)?(?:(?P<pyramid>pyramid|tableau)"
    r"|(?P<stock>stock(?:pile)?|talon|reserve|deck|draw[\s_]pile"
    r"|draw(?=[\"']?\s*(?:\(|$|:(?!\s*\d\s*$))))"
    rf"|(?<!no\s)(?P<played>{PLAYED})(?:[\s_]?pile)?|col(?:umn)?\s*(?P<column>\d{{1,4}}))\b"
)
_LABEL = re.compile(
    rf"(?:(?:^|(?<=[\s,;|\"'{{(\[*])){_AREA}|\b(?:row|line|r)\s*(?P<row>\d{{1,4}})\b"
    r"|^\W*(?P<item>\d{1,9})(?:\s*[:)]|\.(?=\s)))(?P<remark>\s*\([^)]{0,200}\))?",
    re.IGNORECASE,
)
_PYTHON = re.compile(
    r"dtype=[^)\n]*|\b(?:np\.str_|array|Card)(?=\()|^Out ?\[\d+\]:|^\s*(?!dtype)(\w+)\s*="
)
_LEADING_NUMBER = re.compile(r"\W*(\d{1,4})[\s,;|\"']+(?=\W*\w)")
_NOTHING = re.compile(r"\W{0,9}(none|null|empty|0|no|\[\]|-)( cards)?\W*", re.IGNORECASE)
_PROSE = re.compile(r"[^\W\d_]{3}|[^\W\x00-\x7f]")


@dataclass
class Piece:
    """A line, or the part of one from a label to the next."""

    where: str
    text: str
    #: "pyramid", "stock", "played" or "column 3", once a label has said so.
    area: str | None
    #: The label that was understood, and its number if it has one.
    label: str = ""
    number: int | None = None
    #: The rest of the label, or a title that stands in place of cards.
    remark: str = ""
    is_title: bool = False
    #: "top" or "bottom", if its line says that it is that row.
    end: str = ""
    tokens: list[Token] = field(default_factory=list)


def area_of(text: str) -> str | None:
    """The part of the table that a text names, if it is a label and no more."""
    label = _LABEL.fullmatch(text.strip(" \t#:=-*"))
    return _area(label) if label else None


def _area(label: re.Match[str]) -> str | None:
    if label["column"]:
        return f"column {int(label['column'])}"
    return next((name for name in ("pyramid", "stock", "played") if label[name]), None)


def _number(label: str) -> int | None:
    """The number in a label or comment such as "Card 3", whatever its word."""
    match = re.fullmatch(r"[^\W\d]* ?(\d{1,2})", label.strip())
    return int(match[1]) if match else None


def _has_prose(found: Scan) -> bool:
    return any(_PROSE.search(word) for word in found.unreadable)


def _is_a_row(line: str) -> bool:
    found = scan(_LABEL.sub(" ", line), "")
    return (
        bool(found.tokens) and not any(map(_area, _LABEL.finditer(line))) and not _has_prose(found)
    )


def _split(text: str, unit: str, spelling: dict[int, str]) -> Iterator[Piece]:
    area = None
    for count, line in enumerate(text.splitlines(), 1):
        where = f"{unit} {count}"
        line, _, comment = line.partition("#")
        line = _PYTHON.sub(lambda name: f"{name[1]}: " if area_of(name[1] or "") else " ", line)
        if not line.strip() and area_of(comment):
            line = comment.replace("#", "")
        marked = ""
        mark = END_MARK.search(line)
        if mark and _is_a_row(line.replace(mark[0], " ")):
            line, marked = line.replace(mark[0], " "), "top" if mark[1] else "bottom"
        labels = list(_LABEL.finditer(line))
        rest = scan(_LABEL.sub(" ", line).translate(spelling), where)
        if _has_prose(rest) and ":" not in line:  # "My pyramid deal" is a title, not a label
            labels = [label for label in labels if not _area(label)]
        ends = [*(label.start() for label in labels), len(line)]
        if line[: ends[0]].strip() or not labels:
            yield Piece(
                where, line[: ends[0]], area, number=_number(comment) if line else None, end=marked
            )
        for label, end in zip(labels, ends[1:], strict=True):
            body = line[label.end() : end]
            if label["played"] and _NOTHING.fullmatch(body):
                continue
            area = _area(label) or area
            digits = label["row"] or label["item"]
            number = int(digits) if digits else None
            yield Piece(
                where, body, area, label[0].strip(), number, label["remark"] or "", end=marked
            )


def pieces_of(text: str, unit: str, spelling: dict[int, str], size: Size) -> list[Piece]:
    """The pieces, each with only its cards left in ``text``. ``spelling`` respells those cards."""
    pieces = list(_split(text, unit, spelling))
    suits = sum(bool(t.suit) for piece in pieces for t in scan(piece.text, "").tokens)
    suited = suits > size.cards // 2
    for piece in pieces:
        words, colon, rest = piece.text.rpartition(":")
        found = scan(words, "")
        named = bool(colon) and _has_prose(found) and len(found.tokens) < 7
        if named:
            piece.remark, piece.text = f"{piece.remark} {words}:", rest
            piece.number = piece.number if piece.label else _number(words)
        found = scan(piece.text.translate(spelling), "")
        if unit != "card" and _is_title(found, suited, named and not piece.label):
            piece.remark, piece.text, piece.is_title = piece.remark + piece.text, "", True
            piece.number = piece.number if piece.label else None
    leading = [(piece, n) for piece in pieces if (n := _LEADING_NUMBER.match(piece.text))]
    extra = sum(len(part) for piece in pieces for part in scan(piece.text, "")) - size.cards
    numbers = sorted(int(number[1]) for _, number in leading)
    counting = numbers[3:] and numbers[0] < 2 and numbers[-1] <= len(numbers)
    if counting and extra > 0 and (suited or len({*numbers}) == len(numbers)):
        for piece, number in leading:
            piece.number, piece.text = int(number[1]), piece.text[number.end() :]
    for piece in pieces:
        piece.text = piece.text.translate(spelling)
        piece.tokens = scan(piece.text, piece.where).tokens
    return pieces


def _is_title(found: Scan, suited: bool, after_label: bool) -> bool:
    """Whether a line is a title, a header or a note rather than cards with a slip in them.

    No card can be lost here unnoticed: the count of the deck would then fail.
    """
    cards = sum(bool(token.suit) or not suited for token in found.tokens)
    others = len(found.unreadable) + len(found.tokens) - cards
    if _has_prose(found):
        return cards < (2 if suited else 7) or cards <= others
    if after_label:  # such as "Seed: 7"
        return cards < (1 if suited else 7)
    return suited and not cards and (others > 2 or found.unreadable == ["0"])  # a date, or columns
