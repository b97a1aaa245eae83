"""Finding the cards in a text or a file, however they are spelled."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...common.files import decode
from ...common.messages import quote
from ..cards import INVISIBLE, RANKS, SUITS, Card, card_of, rank_label
from ..errors import InvalidDealError
from ..rules import Size

MAX_TEXT = 100_000
_MAX_PROBLEMS = 60

_WORD = re.compile(r"[^\s,;|/\\\[\](){}'\"`‘’“”«».:+*_\-–—·•、\x00\x1a]+")
_SUIT_CHARACTERS = "".join(spelling for spelling in SUITS if len(spelling) == 1)
_ATOM = re.compile(rf"1[0-3]|[1-9atjqk{_SUIT_CHARACTERS}]")
_OF_SUIT = re.compile(r"\bof\s+(?=(club|diamond|heart|spade)s?\b)", re.IGNORECASE)
#: Unicode's own playing cards, which have a knight between jack and queen.
_PICTURES = {
    base + rank + (rank > 11): f" {card_of(rank, suit)} "
    for suit, base in {"s": 0x1F0A0, "h": 0x1F0B0, "d": 0x1F0C0, "c": 0x1F0D0}.items()
    for rank in range(1, 14)
}
#: A note that a row is the pyramid's top one or its bottom one.
END_MARK = re.compile(r"(?i)\((?:the )?(?:(top|apex)|bottom|base)(?: row)?\)")


class Token(NamedTuple):
    """A card as typed, perhaps with no suit, and where it was."""

    rank: int
    suit: str | None
    where: str


class Scan(NamedTuple):
    """The cards in a line, and the words that are not cards."""

    tokens: list[Token]
    unreadable: list[str]


def tidy(text: str) -> str:
    """Refuse huge text, and flatten what phones and word processors add."""
    if len(text) > MAX_TEXT:
        raise too_long()
    return unicodedata.normalize("NFKC", text.translate(INVISIBLE).translate(_PICTURES))


def unquoted(text: str) -> str:
    """Text without the marks that a mail or chat program puts before quoted lines."""
    return re.sub(r"(?m)^(?:[ \t]{0,9}>)+", "", text)


def too_long() -> InvalidDealError:
    """The error for input that cannot be a deal by its size alone."""
    return InvalidDealError("this is over 100 kB, far too long for a deal")


def _read_word(word: str) -> list[tuple[int, str | None]] | None:
    """Cards, or ranks with no suit; a suit alone has rank 0."""
    if word in RANKS:
        return [(RANKS[word], None)]
    if word in SUITS:
        return [(0, SUITS[word])]
    atoms = _ATOM.findall(word)
    if "".join(atoms) != word:
        return None
    if all(atom in RANKS for atom in atoms):
        # Run together, "12" could be a queen, or an ace and a two.
        unclear = any(atom in ("1", "11", "12", "13") for atom in atoms)
        return None if unclear else [(RANKS[atom], None) for atom in atoms]
    ranks, suits = (atoms[::2], atoms[1::2]) if atoms[0] in RANKS else (atoms[1::2], atoms[::2])
    if len(ranks) == len(suits) and {*ranks} <= RANKS.keys() and {*suits} <= SUITS.keys():
        return [(RANKS[rank], SUITS[suit]) for rank, suit in zip(ranks, suits, strict=True)]
    return None


def scan(line: str, where: str) -> Scan:
    """Read a tidied line. A suit that stands apart joins the rank beside it."""
    pieces: list[tuple[int, str | None, str]] = []
    unreadable = []
    for word in _WORD.findall(_OF_SUIT.sub("", re.sub(r"(?<=\d)\.0\b", "", line))):
        if cards := _read_word(word.lower()):
            pieces += [(rank, suit, word) for rank, suit in cards]
        else:
            unreadable.append(word)
    suit_first = bool(pieces) and pieces[0][0] == 0
    tokens: list[Token] = []
    for rank, suit, word in reversed(pieces) if suit_first else pieces:
        if rank:
            tokens.append(Token(rank, suit, where))
        elif tokens and tokens[-1].suit is None:
            tokens[-1] = tokens[-1]._replace(suit=suit)
        else:
            unreadable.append(word)
    return Scan(tokens[::-1] if suit_first else tokens, unreadable)


def cannot_read(word: str, where: str) -> str:
    """The problem with a word that is not a card."""
    problem = f"{where}: cannot read {quote(word)} as a card"
    if re.fullmatch(r"[0-9atjqk]{3,}", word.lower()) and "1" in word:
        problem += " (with no spaces, 11, 12 and 13 are ambiguous: use A, J, Q and K)"
    elif "?" in word:
        problem += " (if ? was a suit symbol, save the file as UTF-8)"
    return problem


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _are(names: Sequence[str]) -> str:
    return f"{' '.join(names)} {'is' if len(names) == 1 else 'are'}"


def deck_problems(tokens: Sequence[Token], size: Size, whole: bool) -> list[str]:
    """Cards that appear too often and, if all should be there, those that are missing."""
    named: dict[Card, list[str]] = {}
    for token in tokens:
        if token.suit:
            named.setdefault(card_of(token.rank, token.suit), []).append(token.where)
    bare = Counter(token.rank for token in tokens if not token.suit)
    strangers: list[str] = [card for card in named if card not in size.deck]
    strangers += [rank_label(rank) for rank in bare if rank > size.ranks]
    problems = []
    if strangers:
        problems.append(f"{_are(strangers)} not in this deck, which runs {size.span}")
    missing = []
    for rank in range(1, size.ranks + 1):
        cards = [card for card in size.deck if card.rank == rank]
        absent = [card for card in cards if card not in named and whole and not bare[rank]]
        for card in cards:
            places = named.get(card, [])
            if len(places) > 1:
                problem = f"{card} appears {_times(len(places))}"
                problem += f" ({', '.join(list(dict.fromkeys(places))[:4])})"
                problems.append(problem + (f", and {absent.pop(0)} is missing" if absent else ""))
        missing += absent
        count = bare[rank] + sum(card in named for card in cards)
        if bare[rank] and (count > size.suits or (whole and count < size.suits)):
            has = ("one", "two", "three", "four")[size.suits - 1]
            problems.append(
                f"rank {rank_label(rank)} appears {_times(count)}, but a deck has {has}"
            )
    if missing and tokens:
        problems.append(f"{_are(missing)} missing")
    return problems


def refuse(what: str, problems: Sequence[str]) -> InvalidDealError:
    """One error for all the problems."""
    if len(problems) == 1:
        return InvalidDealError(f"this is not a valid {what}: {problems[0]}")
    shown = list(problems)
    if len(shown) > _MAX_PROBLEMS:
        shown[10:-5] = [f"(and {len(shown) - 15} more)"]
    return InvalidDealError("\n- ".join([f"this is not a valid {what}:", *shown]))


def assign_suits(tokens: Sequence[Token], size: Size) -> list[Card]:
    """Give each bare rank the deck's first suit not yet used, in the order c, d, h, s."""
    used = {(token.rank, token.suit) for token in tokens}
    cards, suits = [], [card.suit for card in size.deck[: size.suits]]
    for rank, suit, _ in tokens:
        suit = suit or next(free for free in suits if (rank, free) not in used)
        used.add((rank, suit))
        cards.append(card_of(rank, suit))
    return cards


def text_of(
    source: str | bytes | os.PathLike[str], most: int, what: str, error: type[ValueError]
) -> str:
    """The text, or an ``error`` if there is none or more than ``most`` bytes of it."""
    name = "this"
    if isinstance(source, os.PathLike):
        name = Path(source).name
        with Path(source).expanduser().open("rb") as file:
            source = file.read(most + 1)
    if len(source) > most:
        size = f"{most // 10**6} MB" if most >= 10**6 else f"{most // 1000} kB"
        raise error(f"{name} is over {size}, far too long for {what}")
    try:
        return source if isinstance(source, str) else decode(source)
    except ValueError as reason:
        raise error(f"{name} is not {what}: {reason}") from None
