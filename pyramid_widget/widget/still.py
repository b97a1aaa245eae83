"""What a notebook shows where the widget cannot run."""

from __future__ import annotations

import base64
import importlib.util
import io
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ..game import View
from ..game.parts import still_svg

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
    return ImageFont.truetype(str(fonts / f"DejaVuSans{'-Bold' * bold}.ttf"), size)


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
