"""The options, the size that they give a game, and the presets that name choices of them."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import cache
from typing import Literal, NamedTuple

from ..common.messages import quote, whole_number
from .cards import DECK, RANK_WORDS, Card

#: A deck with fewer than four suits has the first so many of these.
SUIT_ORDER = "shdc"


class Size(NamedTuple):
    """A game's pyramid and deck. ``rules.size`` gives it.

    >>> size = Size(rows=3, ranks=5, suits=2)
    >>> size.cards, size.places, size.stock, size.lone_name, size.deck[:4]
    (10, 6, 4, 'five', ('Ah', 'As', '2h', '2s'))
    """

    rows: int
    #: The highest rank. Pairs total it, and a card of that rank goes alone.
    ranks: int
    suits: int

    @property
    def deck(self) -> tuple[Card, ...]:
        """The cards before they are shuffled: by rank, and then clubs, diamonds, hearts, spades."""
        return _deck(self.ranks, self.suits)

    @property
    def cards(self) -> int:
        """How many cards the deck has."""
        return self.ranks * self.suits

    @property
    def places(self) -> int:
        """How many of them are dealt into the pyramid."""
        return self.rows * (self.rows + 1) // 2

    @property
    def stock(self) -> int:
        """How many are left over, for the stock or the columns."""
        return self.cards - self.places

    @property
    def row_starts(self) -> tuple[int, ...]:
        """How many cards are dealt before each row, and last, before the stock."""
        return tuple(row * (row + 1) // 2 for row in range(self.rows + 1))

    @property
    def lone_name(self) -> str:
        """What the card that goes alone is called: "king" in the full game."""
        return RANK_WORDS[self.ranks - 1]

    def lacks(self, card: Card) -> str | None:
        """Words that say why a card is not in this deck, or ``None`` if it is."""
        if card in self.deck:
            return None
        return f"{card} is not in this deck, which runs {self.span}"

    @property
    def span(self) -> str:
        """The deck in words, such as "from ace to five in spades and hearts"."""
        suits = ("spades", "spades and hearts", "spades, hearts and diamonds", "four suits")
        return f"from ace to {self.lone_name} in {suits[self.suits - 1]}"


FULL = Size(rows=7, ranks=13, suits=4)


@cache
def _deck(ranks: int, suits: int) -> tuple[Card, ...]:
    return tuple(card for card in DECK if card.rank <= ranks and card.suit in SUIT_ORDER[:suits])


def check_size(size: Size) -> None:
    """Refuse a size that cannot be played, and name those that can."""
    if not 2 <= size.rows <= FULL.rows:
        raise ValueError(f"rows must be from 2 to {FULL.rows}, not {size.rows}")
    if size.ranks not in range(3, FULL.ranks + 1, 2):
        raise ValueError(
            f"ranks must be 3, 5, 7, 9, 11 or 13, not {size.ranks}: pairs total the highest rank, "
            "and if it were even, one rank would pair with itself"
        )
    if not 1 <= size.suits <= FULL.suits:
        raise ValueError(f"suits must be from 1 to {FULL.suits}, not {size.suits}")
    if not 1 <= size.stock <= FULL.stock:
        choices = []
        for suits in range(FULL.suits, 0, -1):
            if ranks := [str(s.ranks) for s in sizes() if (s.rows, s.suits) == (size.rows, suits)]:
                listed = " or ".join(filter(None, [", ".join(ranks[:-1]), ranks[-1]]))
                choices.append(f"suits={suits} with ranks={listed}")
        raise ValueError(
            f"ranks={size.ranks} and suits={size.suits} make {size.cards} cards, but "
            f"rows={size.rows} needs {size.places} for the pyramid and 1 to {FULL.stock} over. "
            f"With {size.rows} rows, choose {'; '.join(choices)}"
        )


def sizes() -> list[Size]:
    """Every size that can be played."""
    every = (
        Size(rows, ranks, suits)
        for rows in range(2, FULL.rows + 1)
        for ranks in range(3, FULL.ranks + 1, 2)
        for suits in range(1, FULL.suits + 1)
    )
    return [size for size in every if 1 <= size.stock <= FULL.stock]


class Style(NamedTuple):
    """What a ``stock`` option does with the cards outside the pyramid."""

    #: How many cards a draw turns. With none, they are all dealt onto the piles at the start.
    turns: int
    #: How many piles they go onto, in rotation from the left.
    piles: int
    #: What a pile is called.
    noun: str


STYLES = {
    "single": Style(1, 1, "waste"),
    "threes": Style(3, 1, "waste"),
    "spread": Style(3, 3, "waste"),
    "columns": Style(0, 8, "column"),
}


@dataclass(frozen=True, init=False)
class Rules:
    """The rules of a game. The defaults are the ``classic`` preset.

    Args:
        passes: how many times the player may go through the stock, or ``None`` for no limit.
        stock_face_up: the stock's top card is visible and can be played.
        overlap: a pyramid card may pair with the one exposed card that covers it.
        goal: ``"pyramid"`` to win by emptying the pyramid, ``"deck"`` by removing every card.
        stock: a draw turns one card (``"single"``), three onto the waste (``"threes"``) or one
            onto each of three wastes (``"spread"``); ``"columns"`` lays them all out face up.
        store: there is a place to keep one card, which stays exposed and leaves in a pair.
        rows: the pyramid's rows, from 2 to 7.
        ranks: the deck runs from the ace to this rank, which is odd. Pairs total it, and it goes
            alone, as the king does. Left out, it is ``2 * rows - 1``.
        suits: the deck has the first so many of spades, hearts, diamonds and clubs.

    Attributes:
        size: the last three options, with the ``deck`` that they make and the counts ``cards``,
            ``places`` and ``stock``.
    """

    passes: int | None
    stock_face_up: bool
    overlap: bool
    goal: Literal["pyramid", "deck"]
    # Pickles from before an option existed fall back on its default here.
    stock: Literal["single", "threes", "spread", "columns"] = "single"
    store: bool = False
    rows: int = FULL.rows
    ranks: int = FULL.ranks
    suits: int = FULL.suits
    size = FULL

    def __init__(
        self,
        passes: int | None = 1,
        stock_face_up: bool = False,
        overlap: bool = False,
        goal: Literal["pyramid", "deck"] = "pyramid",
        stock: Literal["single", "threes", "spread", "columns"] = "single",
        store: bool = False,
        rows: int = FULL.rows,
        ranks: int | None = None,
        suits: int = FULL.suits,
        **unknown: object,
    ) -> None:
        if unknown:
            raise TypeError(
                f"Rules has no option {quote(next(iter(unknown)))}: "
                "the options are passes, stock_face_up, overlap, goal, stock, store, "
                "rows, ranks and suits"
            )
        if passes is not None:
            passes = whole_number("passes", passes, other=", or None for no limit")
        flags = {"stock_face_up": stock_face_up, "overlap": overlap, "store": store}
        for name, flag in flags.items():
            if flag not in (True, False):
                raise ValueError(f"{name} must be True or False, not {quote(flag)}")
            object.__setattr__(self, name, bool(flag))
        if goal not in ("pyramid", "deck"):
            raise ValueError(f"goal must be 'pyramid' or 'deck', not {quote(goal)}")
        _check_stock(stock, passes, stock_face_up)
        object.__setattr__(self, "stock", str(stock))
        object.__setattr__(self, "passes", passes)
        object.__setattr__(self, "goal", str(goal))
        rows, suits = whole_number("rows", rows, least=2), whole_number("suits", suits)
        ranks = 2 * rows - 1 if ranks is None else whole_number("ranks", ranks, least=3)
        size = Size(rows, ranks, suits)
        if size != FULL:  # so that older releases read the pickle
            check_size(size)
            vars(self).update(size._asdict(), size=size)

    def __repr__(self) -> str:
        options = asdict(self).items()
        shown = (f"{k}={v!r}" for k, v in options if self.size != FULL or k not in Size._fields)
        return f"Rules({', '.join(shown)})"

    def __str__(self) -> str:
        """The preset's name if these rules have one, else the options that differ from classic."""
        if name := preset_name(self):
            return name
        classic = asdict(PRESETS["classic"]) | {"ranks": 2 * self.rows - 1}
        return ", ".join(f"{k}={v!r}" for k, v in asdict(self).items() if v != classic[k])


def _check_stock(stock: object, passes: int | None, face_up: bool) -> None:
    if not isinstance(stock, str) or stock not in STYLES:
        raise ValueError(f"stock must be one of {', '.join(map(repr, STYLES))}, not {quote(stock)}")
    style = STYLES[stock]
    if face_up and style.turns != 1:
        why = "a draw turns three cards" if style.turns else "there is no stock"
        raise ValueError(f"stock={stock!r} cannot have stock_face_up=True, because {why}")
    if passes != 1 and not style.turns:
        raise ValueError(f"stock={stock!r} needs passes=1, because there is no stock")
    if passes not in (1, 2, 3) and style.piles > 1:
        raise ValueError(f"stock={stock!r} allows 1, 2 or 3 passes, not {passes}")


PRESETS = {
    "classic": Rules(),
    "casual": Rules(passes=3),
    "traditional": Rules(stock_face_up=True, goal="deck"),
    "microsoft": Rules(passes=3, stock_face_up=True),
    "egypt": Rules(stock="spread", store=True),
    "giza": Rules(stock="columns", goal="deck"),
    "tut": Rules(stock="threes", passes=None),
    "apophis": Rules(stock="spread", passes=3, goal="deck"),
}


def is_basic(rules: Rules) -> bool:
    """Whether there is one card a draw, one waste and no store, whatever the game's size."""
    return rules.stock == "single" and not rules.store


def preset_name(rules: Rules) -> str | None:
    """The name of the preset with these options, if there is one."""
    return next((name for name, preset in PRESETS.items() if preset == rules), None)


def rules_source(rules: Rules) -> str:
    """Python for a ``rules=`` argument."""
    return repr(str(rules)) if preset_name(rules) else f"pw.Rules({rules})"


def as_rules(rules: Rules | str) -> Rules:
    """Accept a ``Rules`` or a preset's name."""
    if isinstance(rules, Rules):
        return rules
    if isinstance(rules, str) and (preset := PRESETS.get(rules.strip().lower())):
        return preset
    raise ValueError(
        f"unknown rules {quote(rules)}: choose {', '.join(map(repr, PRESETS))}, "
        "or pass Rules(passes=..., stock_face_up=..., overlap=..., goal=..., stock=..., rows=...)"
    )
