"""A position as text and as a still SVG picture."""

from __future__ import annotations

from html import escape

from ..cards import SUIT_SYMBOLS, Card, rank_label
from ..view import View

_WIDTH, _HEIGHT, _STEP_X, _STEP_Y, _MARGIN = 52, 72, 58, 36, 14


def caption(view: View) -> str:
    """The rules, pass, score and outcome in a line."""
    limit = f" of {view.rules.passes}" if view.rules.passes else ""
    return f"{view.rules} | pass {view.pass_number}{limit} | score {view.score} | {view.status}"


def stock_top(view: View) -> Card | None:
    """The stock's top card, if it lies face up."""
    return view.stock[0] if view.rules.stock_face_up and view.stock else None


def as_text(view: View) -> str:
    """The board for ``print``."""
    rows = ["  " * (7 - len(row)) + "  ".join(card or " ." for card in row) for row in view.pyramid]
    top = stock_top(view)
    piles = (
        f"stock: {len(view.stock)}{f' ({top} on top)' if top else ''}   "
        f"waste: {len(view.waste)}{f' ({view.waste[-1]} on top)' if view.waste else ''}   "
        f"discard: {len(view.discard)}"
    )
    return "\n".join([*rows, piles, caption(view)])


def _outline(x: int, y: int, style: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{_WIDTH}" height="{_HEIGHT}" rx="5" {style}/>'


def _face(card: Card, x: int, y: int, exposed: bool) -> str:
    ink = "#b3171d" if card.color == "red" else "#16161d"
    suit = SUIT_SYMBOLS[card.suit] + "\ufe0e"
    paper = (
        'fill="#fff" stroke="#16305f" stroke-width="2"'
        if exposed
        else 'fill="#e9e2d0" stroke="#8a7a58"'
    )
    pip = f'<text x="{x + 26}" y="{y + 58}" font-size="32" text-anchor="middle">{suit}</text>'
    return (
        f'{_outline(x, y, paper)}<g fill="{ink}" font-weight="bold">'
        f'<text x="{x + 4}" y="{y + 19}" font-size="17">{rank_label(card.rank)}{suit}</text>'
        f"{pip if exposed else ''}</g>"
    )


def as_svg(view: View) -> str:
    """The board as a picture. It uses no ids, which would collide between notebook outputs."""
    width, height = 6 * _STEP_X + _WIDTH + 2 * _MARGIN, 6 * _STEP_Y + _HEIGHT + 2 * _MARGIN + 22
    exposed = set(view.exposed)
    parts = [f'<rect width="{width}" height="{height}" rx="10" fill="#e3c893"/>']
    for r, row in enumerate(view.pyramid):
        for c, card in enumerate(row):
            if card:
                x = _MARGIN + (6 - r) * _STEP_X // 2 + c * _STEP_X
                parts.append(_face(card, x, _MARGIN + r * _STEP_Y, card in exposed))
    piles = (
        ("stock", 0, len(view.stock), stock_top(view)),
        ("waste", 1, len(view.waste), view.waste[-1] if view.waste else None),
        ("discard", 6, len(view.discard), view.discard[-1] if view.discard else None),
    )
    for name, column, size, top in piles:
        x = _MARGIN + column * _STEP_X
        if top:
            parts.append(_face(top, x, _MARGIN, top in exposed))
        elif size:
            parts.append(_outline(x, _MARGIN, 'fill="#1f3f7f" stroke="#c9a233" stroke-width="2"'))
        else:
            parts.append(_outline(x, _MARGIN, 'fill="none" stroke="#8a7a58" stroke-dasharray="4"'))
        parts.append(_label(x + _WIDTH // 2, _MARGIN + _HEIGHT + 13, f"{name} {size}", 11))
    parts.append(
        _label(width // 2, height - 11, caption(view), 12 if len(caption(view)) < 64 else 8)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" role="img">'
        f"<title>{escape(as_text(view))}</title>{''.join(parts)}</svg>"
    )


def _label(x: int, y: int, text: str, size: int) -> str:
    return (
        f'<text x="{x}" y="{y}" font-size="{size}" text-anchor="middle" fill="#33260f">'
        f"{escape(text)}</text>"
    )
