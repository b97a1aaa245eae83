"""Odds: the unseen cards, the next draw, a teacher's pins and the chance to win."""

from __future__ import annotations

from collections import Counter
from functools import partial
from typing import TypedDict

from ...coach import chance_in_words, judge_is_ready, move_chances
from ...game import View, caveats
from ...game.parts import STYLES
from ...game.tracking import mark_helped
from .. import protocol
from ..draw_odds import Row, about_the_stock, next_draw_rows, pairs_so_far
from ..pins import Pins
from ..state import BoardState
from ..table import describe_move
from ..words import shuffle_caveat
from ..worker import SlowAnswer
from .forecast import ForecastPanel
from .panel import Panel


class Chances(TypedDict):
    """The chance to win by following the hints, and each move's, best first."""

    figure: str
    #: What the figure assumes, where this deal is otherwise.
    caveat: str | None
    moves: list[tuple[protocol.Move, str]]


class Odds(TypedDict):
    """All from the player's views alone."""

    #: How many are unseen of each rank, from the ace.
    unseen: list[int]
    rows: list[Row]
    #: A card's odds of a partner, or why it has none.
    partners: dict[str, list[Row] | str]
    pins: list[Row]
    #: The cards turned, the pairs predicted and the pairs seen so far.
    record: list[tuple[int, float, int]] | None
    #: How many cards the stock had.
    stock: int
    notes: list[str]
    chances: Chances | None


def _chances(view: View) -> Chances | None:
    """Unless that must wait for a compile. It takes a moment."""
    if not judge_is_ready(view.rules):
        return None
    moves = [(describe_move(move), words) for move, words in move_chances(view).items()]
    return {"figure": chance_in_words(view), "caveat": None, "moves": moves}


class OddsPanel(Panel):
    """The trait ``show_odds`` opens it."""

    def __init__(self, state: BoardState) -> None:
        super().__init__(state)
        self.pins = Pins()
        self._chances: SlowAnswer[Chances] = state.slow_answer(delay=0.3)

    @property
    def _is_shown(self) -> bool:
        """The odds would give away the answer to a forecast."""
        state = self.state
        withheld = state.walkthrough or state.panel(ForecastPanel).waiting
        return state.switches.show_odds and not withheld

    @property
    def _shows_chances(self) -> bool:
        switches = self.state.switches
        return self._is_shown and (switches.show_chance or switches.show_move_chances)

    def prepare(self) -> None:
        """A chance that is shown during play is help."""
        if self._shows_chances:
            mark_helped(self.state.game)
        else:
            self._chances.drop()

    def describe(self) -> Odds | None:
        """Nothing while it is closed."""
        if not self._is_shown:
            return None
        *_, view = views = self.state.game.views
        unseen, size = Counter(card.rank for card in view.unseen), view.rules.size
        rows, partners = next_draw_rows(view) if view.stock else ([], {})
        return {
            "unseen": [unseen[rank] for rank in range(1, size.ranks + 1)],
            "rows": rows,
            "partners": partners,
            "pins": self.pins.rows(view),
            "record": pairs_so_far(views) if STYLES[view.rules.stock].turns else None,
            "stock": size.stock,
            "notes": [*filter(None, [about_the_stock(view)]), *caveats(view)],
            "chances": self._describe_chances(view) if self._shows_chances else None,
        }

    def _describe_chances(self, view: View) -> Chances:
        found = self._chances.get(view, partial(_chances, view)) or "working…"
        if isinstance(found, str):
            return {"figure": found, "caveat": None, "moves": []}
        return {
            "figure": found["figure"],
            "caveat": shuffle_caveat(view, self.state.attempt.difficulty),
            "moves": found["moves"] if self.state.switches.show_move_chances else [],
        }
