"""What a notebook shows where the widget cannot run: now, or when it is opened or exported."""

from __future__ import annotations

import base64
import importlib.util
import io
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ..game import Game, View, still_svg
from ..journal import Folder

_SCALE = 2


def still_pictures(view: View, advice: str) -> tuple[dict[str, str], dict[str, Any]]:
    """The position by mimetype, over a line of advice, and the metadata for that.

    A sanitized export shows SVG but no HTML image, and an untrusted notebook shows PNG but no SVG.
    """
    svg = still_svg(view, advice)
    pictures = {"text/plain": f"{view}\n{advice}", "image/svg+xml": svg}
    try:
        pictures["image/png"], width = _png(svg)
    except (ImportError, OSError):  # JupyterLite may have neither Pillow nor the font
        return pictures, {}
    return pictures, {"image/png": {"width": width}}


@cache
def _font(size: int, bold: bool) -> Any:
    """matplotlib's own font, which has the suits. Importing matplotlib would take too long."""
    from PIL import ImageFont

    spec = importlib.util.find_spec("matplotlib")
    fonts = Path((spec and spec.origin) or "").parent / "mpl-data" / "fonts" / "ttf"
    return ImageFont.truetype(
        str(fonts / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")), size
    )


def _png(svg: str) -> tuple[str, int]:
    """Paint the game's picture, which is all rectangles and text."""
    from PIL import Image, ImageDraw

    def scaled(node: ElementTree.Element, *names: str) -> list[int]:
        return [_SCALE * int(node.get(name, 0)) for name in names]

    root = ElementTree.fromstring(svg)
    width, height = scaled(root, "width", "height")
    image = Image.new("RGB", (width, height), "white")
    pen = ImageDraw.Draw(image)
    for node in root:
        x, y, across, down, radius, size = scaled(
            node, "x", "y", "width", "height", "rx", "font-size"
        )
        fill = None if node.get("fill") == "none" else node.get("fill")
        if node.tag.endswith("rect"):
            edge = node.get("stroke"), _SCALE * int(node.get("stroke-width", 1))
            pen.rounded_rectangle((x, y, x + across, y + down), radius, fill, *edge)
        elif node.tag.endswith("text"):
            font = _font(size * 7 // 8, "font-weight" in node.attrib)  # it is a wide font
            anchor = "ms" if "text-anchor" in node.attrib else "ls"
            pen.text((x, y), (node.text or "").replace("\ufe0e", ""), fill, font, anchor)
    data = io.BytesIO()
    image.quantize(64, Image.Quantize.FASTOCTREE).save(data, "PNG")
    return base64.b64encode(data.getvalue()).decode(), width // _SCALE


_WIDGET = "application/vnd.jupyter.widget-view+json"
#: The key of a board's own entry in its output's metadata.
_MARK = "pyramid-widget"
_ADVICE = "Your last position. To play on, click the cell above and press Shift+Enter."


def mark_for(journal: Path | None, sitting: str) -> dict[str, Any]:
    """What a board's output records, so that its kernel and its games can be found again."""
    inside = journal and journal.is_relative_to(Path.cwd())
    folder = journal.relative_to(Path.cwd()).as_posix() if journal and inside else None
    return {_MARK: {"process": os.getpid(), "journal": folder, "sitting": sitting}}


def _last_game(mark: dict[str, Any], folder: Path, alone: bool) -> Game | None:
    """The latest game of a board. An output from 0.1 does not say which board it was."""
    path = mark["journal"] and (folder / mark["journal"]).resolve()
    if path and path.is_relative_to(folder):
        with suppress(OSError, ValueError):
            journal = Folder(path)
            journal.read()
            sitting = mark.get("sitting")
            its = [e for e in journal.entries.values() if e.sitting == sitting or not sitting]
            if its and (sitting or alone):
                return journal.load(max(its, key=lambda entry: entry.order).name)
    return None


def update_outputs(
    notebook: dict[str, Any], folder: Path, is_running: Callable[[int], bool]
) -> bool:
    """Bring boards' pictures up to their journals, and show those in place of dead boards.

    No other output is touched. Returns whether the notebook has a board.
    """
    outputs = [
        output
        for cell in notebook.get("cells", ())
        for output in cell.get("outputs", ())
        if _MARK in output.get("metadata", ())
    ]
    journals = [output["metadata"][_MARK]["journal"] for output in outputs]
    for output in outputs:
        mark = output["metadata"][_MARK]
        if game := _last_game(mark, folder, journals.count(mark["journal"]) == 1):
            pictures, metadata = still_pictures(game.view, _ADVICE)
            output["data"].update(pictures)
            output["metadata"].update(metadata)
        if not is_running(mark["process"]):
            output["data"].pop(_WIDGET, None)
    return bool(outputs)
