"""What all plots share: axes, colours, and text that is drawn as it was written."""

from __future__ import annotations

import unicodedata
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.text import Text

LAPIS, GOLD, RED = "#1f4e9c", "#d9a421", "#b3171d"
_SERIES = (LAPIS, GOLD, "#2a9d8f", "#8e4585", "#7fb2e5", "#6b4423", "#f08a5d", "#777777")


def axes(ax: Axes | None, height: float = 3.8, width: float = 7) -> Axes:
    """The axes given, or new ones."""
    if ax is None:
        import matplotlib.pyplot as plt

        _, ax = plt.subplots(figsize=(width, height), layout="constrained")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def series_color(index: int) -> str:
    """The colour of one of the series that share a plot."""
    return _SERIES[index % len(_SERIES)]


def legend(ax: Axes, size: str = "medium") -> None:
    """Give the axes a legend, whose labels may hold users' text."""
    as_written(*ax.legend(frameon=False, fontsize=size).get_texts())


def as_written(*texts: Text) -> None:
    """Keep ``$`` from starting maths, and find a font for each character or else give its code."""
    from matplotlib.font_manager import findfont

    for text in texts:
        usual = _characters(findfont(text.get_fontproperties()))
        families, shown = list(text.get_fontfamily()), ""
        for character in unicodedata.normalize("NFC", text.get_text()):
            if character == "\n" or ord(character) in usual:
                shown += character
            elif unicodedata.category(character) in ("Cc", "Cf"):
                shown += " " if character.isspace() else ""
            elif family := _family_with(character):
                shown += character
                families.append(family)
            else:
                shown += f"[U+{ord(character):04X}]"
        text.set(text=shown, fontfamily=list(dict.fromkeys(families)))
        text.set(parse_math=False, usetex=False)


@cache
def _characters(path: str) -> frozenset[int]:
    from matplotlib.font_manager import get_font

    try:
        font = get_font(path)
    except (OSError, RuntimeError):  # uninstalled since matplotlib listed it, or only bitmaps
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())


@cache
def _family_with(character: str) -> str | None:
    """An installed font that has the character; a plain sans-serif one if possible."""
    from matplotlib.font_manager import fontManager

    upright = [
        font
        for font in fontManager.ttflist
        # A last-resort font claims every character, and draws a box.
        if font.style == "normal" and "lastresort" not in font.name.lower().replace(" ", "")
    ]
    upright.sort(key=lambda f: (f.weight != 400, "Sans" not in f.name, "Mono" in f.name, f.name))
    return next((f.name for f in upright if ord(character) in _characters(f.fname)), None)
