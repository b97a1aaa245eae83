"""Warnings for calls that work, but are unlikely to do what was meant."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..common.files import PathLike
from ..common.messages import quote, warn
from ..common.seeds import Seed
from .rules import PRESETS
from .size import FULL, Size
from .text.scanning import scan, tidy

_OTHER_FORMATS = re.compile(r"\.(png|jpe?g|gif|svg|pdf|html?|csv|xlsx?|ipynb|py|pkl|pickle|zip)")


def check_seed(seed: Seed, size: Size) -> None:
    """Any text is a seed, so another argument given in its place would pass unnoticed."""
    if isinstance(seed, int):
        return
    text = seed.strip().lower()
    if text in PRESETS:
        meant = f"rules={text!r}"
    elif text.endswith(".json"):
        meant = "Game.load(...)"
    elif text.endswith((".txt", ".csv", ".tsv")):
        meant = "deal=Path(...)"
    elif len(text) < min(size.cards, FULL.cards // 2):
        return
    elif re.search(r"pyramid\d+x[a-z2-7]{16}", text):
        meant = "Game.from_code(...)"
    elif _looks_like_a_deal(text, size):
        meant = "deal=..."
    else:
        return
    warn(f"{quote(seed)} is being used as a seed: did you mean {meant}?")


def _looks_like_a_deal(text: str, size: Size) -> bool:
    """A few cards may be read into any text, so a small deal must have all its deck's ranks."""
    ranks = sorted(token.rank for token in scan(tidy(text[:2000]), "").tokens)
    return len(ranks) >= FULL.cards // 2 or ranks == [card.rank for card in size.deck]


def check_save_path(path: PathLike) -> None:
    """A save is JSON, whatever its name says."""
    if _OTHER_FORMATS.fullmatch(Path(path).suffix.lower()):
        warn(
            f"{Path(path).name} will hold a saved game, which is JSON. "
            "For a picture, use game.picture().save('name.svg')"
        )


if TYPE_CHECKING:
    from builtins import classmethod as constructor
else:

    class constructor(classmethod):
        """A class method that makes a game, and warns if it is called on one."""

        def __get__(self, game: object, kind: type | None = None) -> Callable[..., Any]:
            make = super().__get__(game, kind)

            @functools.wraps(make)
            def warning(*args: Any, **kwargs: Any) -> Any:
                warn(
                    f"{make.__name__} makes a new game, and leaves this one unchanged: "
                    f"write game = Game.{make.__name__}(...)"
                )
                return make(*args, **kwargs)

            return make if game is None else warning


__all__ = ["check_save_path", "check_seed", "constructor"]
