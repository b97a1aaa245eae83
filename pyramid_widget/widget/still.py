"""What a notebook shows where the widget cannot run."""

from __future__ import annotations

import base64
from html import escape

from ..game import View, caption


def still_pictures(view: View) -> dict[str, str]:
    """The position by mimetype. Untrusted notebooks refuse SVG, but allow it inside an ``img``."""
    svg = view.picture().svg
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    return {
        "text/plain": str(view),
        "image/svg+xml": svg,
        "text/html": f'<img src="{source}" alt="Pyramid solitaire: {escape(caption(view))}">',
    }
