"""The options, and the presets that name common choices of them."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Literal, NamedTuple

from ..common.messages import quote, whole_number
from .size import FULL, Size, check_size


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
        if (size := Size(rows, ranks, suits)) != FULL:  # so that older releases read the pickle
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
    if passes != 1 and style.piles > 1:
        why = "three wastes cannot be turned over as one" if style.turns else "there is no stock"
        raise ValueError(f"stock={stock!r} needs passes=1, because {why}")


PRESETS = {
    "classic": Rules(),
    "casual": Rules(passes=3),
    "traditional": Rules(stock_face_up=True, goal="deck"),
    "microsoft": Rules(passes=3, stock_face_up=True),
    "egypt": Rules(stock="spread", store=True),
    "giza": Rules(stock="columns", goal="deck"),
    "tut": Rules(stock="threes", passes=None),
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
