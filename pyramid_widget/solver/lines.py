"""Turns the kernels' lines into moves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..game import Card, Move, View
from ..game.parts import dealt_after, removal, storing
from .kernels.piles import HELD, PLACED, TURN, stored_by
from .problems import BASIC, cards_in_play, family_of


def _cards_at(cards: Sequence[Card | None], bits: int) -> list[Card]:
    """The one or two cards with these bits."""
    ends = {bits.bit_length() - 1, (bits & -bits).bit_length() - 1} if bits else ()
    return [card for at in ends if (card := cards[at])]


def full_line(
    view: View, unseen: tuple[Card, ...], removals: Sequence[int], names_kings: bool
) -> Iterator[Move]:
    """The moves of an ``Outcome``'s win.

    The basic rules' searches leave out the draws between removals, and unless ``names_kings``,
    the kings as well.
    """
    if family_of(view.rules) is not BASIC:
        yield from line_of_steps(view, unseen, removals)
        return
    cards = cards_in_play(view, unseen)
    wanted = [removal(*_cards_at(cards, int(bits))) for bits in reversed(removals)]
    while legal := view.legal_moves:
        if wanted and wanted[-1] in legal:
            move = wanted.pop()
        else:
            kings = (move for move in legal if len(move.cards) == 1 and not names_kings)
            move = next(kings, legal[-1])
        yield move
        view = dealt_after(view, move, unseen)


def line_of_steps(view: View, unseen: tuple[Card, ...], steps: Sequence[int]) -> Iterator[Move]:
    """The moves that the steps of ``kernels.piles`` stand for, and any turns left out between."""
    cards = cards_in_play(view, unseen)
    for step in map(int, steps):
        stored = _cards_at(cards, stored_by(step))
        held = stored or [card for card in [view.stored] if card]
        wanted = [storing(card) for card in stored]
        if step & PLACED:
            wanted.append(removal(*_cards_at(cards, step & PLACED), *held * bool(step & HELD)))
        for move in wanted:
            while move not in (legal := view.legal_moves):
                yield legal[-1]
                view = dealt_after(view, legal[-1], unseen)
            yield move
            view = dealt_after(view, move, unseen)
        if step & TURN:
            yield (turn := view.legal_moves[-1])
            view = dealt_after(view, turn, unseen)
