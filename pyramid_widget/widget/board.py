"""The widget: traits, and the traffic between a ``Dealer`` and the browser."""

from __future__ import annotations

import contextlib
import json
import math
import time
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ..game import (
    Card,
    DealLike,
    Game,
    InvalidMoveError,
    MoveLike,
    Rules,
    SeedLike,
    follow,
    read_line,
)
from ..odds import Event, Variable
from ..odds.variables import as_event, as_variable
from .dealer import Dealer
from .panel import Pin, describe_odds
from .still import still_pictures
from .throttle import Throttle

#: Python alone writes these, and they travel in one message.
_TRUTH = ("_table", "selected", "status", "score")
#: The browser may write these.
_OPTIONS = ("show_odds", "show_values", "show_partners", "winnable_only", "theme")


class _Selection(traitlets.List):  # type: ignore[type-arg]  # not generic in older traitlets
    """A list trait whose assignment clicks the cards."""

    def __set__(self, board: Any, names: Any) -> None:
        board._select(names)


class PyramidWidget(anywidget.AnyWidget):
    """A board for a game. Clicks change the game, and the board follows the game.

    Give it a ``Game``, or ``Game``'s arguments. Traits can be given as keywords too.

    Attributes:
        selected: the selected cards' names. Assigning it clicks those cards, from no selection.
        status: ``"playing"``, ``"won"`` or ``"lost"``. Read-only.
        score: the game's score. Read-only.
        show_odds: whether the odds panel is open.
        show_values: whether aces and courts show 1, 11, 12 and 13.
        show_partners: whether the selected card's partners light up.
        winnable_only: whether "New deal" deals only games that can be won.
        theme: ``"egypt"``, or ``"plain"`` for projectors and print.
    """

    # Text and not a path, whose file watcher would keep every board alive.
    _esm = (Path(__file__).with_name("static") / "board.js").read_text(encoding="utf-8")

    selected = _Selection().tag(sync=True)
    status = traitlets.Unicode("playing", read_only=True).tag(sync=True)
    score = traitlets.Int(0, read_only=True).tag(sync=True)
    show_odds = traitlets.Bool(False).tag(sync=True)
    show_values = traitlets.Bool(False).tag(sync=True)
    show_partners = traitlets.Bool(False).tag(sync=True)
    winnable_only = traitlets.Bool(False).tag(sync=True)
    theme = traitlets.Enum(["egypt", "plain"], "egypt").tag(sync=True)

    # The browser's numbered gestures. Each write repeats those not yet acknowledged, so none is
    # lost when the host merges writes.
    _gestures = traitlets.Any(()).tag(sync=True)
    # Worked out when it is sent, so a tight loop of moves pays for few of them.
    # It is JSON text, which hosts pass on without walking or re-encoding it.
    _table = traitlets.Unicode().tag(
        sync=True, to_json=lambda _, board: json.dumps(board._describe(), separators=(",", ":"))
    )

    def __init__(
        self,
        game: Game | SeedLike | None = None,
        *,
        seed: SeedLike | None = None,
        deal: DealLike | None = None,
        rules: Rules | str | None = None,
        **traits: Any,
    ) -> None:
        if unknown := traits.keys() - {*_OPTIONS, "selected", "layout", "tooltip", "tabbable"}:
            raise TypeError(
                f"PyramidWidget has no option {min(unknown)!r}: "
                f"the options are seed, deal, rules, {', '.join(_OPTIONS)}"
            )
        if isinstance(game, Game):
            if any(argument is not None for argument in (seed, deal, rules)):
                raise ValueError("give a game, or a seed, deal and rules to make one, not both")
        elif game is not None and seed is not None:
            raise ValueError("the seed is given twice")
        else:
            game = Game(seed if game is None else game, deal=deal, rules=rules or "classic")
        selected = traits.pop("selected", [])
        self._dealer = Dealer(game)
        self._pins: list[Pin] = []
        self._throttle = Throttle(self._publish)
        self._holds = 1
        super().__init__(**{"winnable_only": game.winnable_only} | traits)
        self._holds = 0
        with game.lock:
            follow(game, self._follow)
            self.selected = selected

    @property
    def game(self) -> Game:
        """The game on the board. Assign another to switch to it."""
        return self._dealer.game

    @game.setter
    def game(self, game: Game) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"board.game must be a Game, not {type(game).__name__}")
        self.game.unobserve(self._follow)
        with game.lock, self._changing():
            self._dealer.sit_at(game)
            follow(game, self._follow)

    def replay(
        self, moves: MoveLike | Iterable[MoveLike] | None = None, delay: float = 0.5
    ) -> None:
        """Play moves from here, ``delay`` seconds apart; with none, the game so far from its start.

        If any move is illegal, none is played.
        """
        if not 0 <= delay < math.inf:
            raise ValueError(f"delay is a number of seconds from 0 up, not {delay!r}")
        game = self.game
        if moves is None:
            steps = [game.restart, *[game.redo] * len(game.history)]
        else:
            line = read_line(moves)
            game.copy().play(line)
            steps = [partial(game.play, move) for move in line]
        for number, step in enumerate(steps):
            time.sleep(delay if number else 0)
            step()

    def pin(self, event: Variable, label: str | None = None, *, given: Event | None = None) -> None:
        """Keep an event's probability, or a variable's mean, on the odds panel."""
        event, given = as_variable(event), None if given is None else as_event(given)
        text = str(event) if given is None else f"{event}, given that {given}"
        with self._changing():
            self._pins.append(Pin(str(label or text[0].upper() + text[1:]), event, given))

    def unpin(self, event: Variable | None = None) -> None:
        """Take an event off the odds panel; with none, all of them."""
        with self._changing():
            self._pins = [p for p in self._pins if event is not None and p.variable is not event]

    def close(self) -> None:
        """Remove the board's views and stop following the game."""
        if hasattr(self, "_dealer"):
            self.game.unobserve(self._follow)
        super().close()

    # From the game and from cells

    @contextlib.contextmanager
    def _changing(self) -> Iterator[None]:
        """Hold the game still, then bring the traits up to date and send them together."""
        with self.game.lock:
            self._holds += 1
            try:
                yield
            finally:
                try:
                    self._update_traits()
                finally:
                    self._holds -= 1
                    if not self._holds:
                        self._throttle.request()

    def _update_traits(self) -> None:
        # Each is read afresh, since an observer of one may itself play a move.
        with contextlib.ExitStack() as stack:  # all three are set, even if an observer raises
            stack.callback(lambda: self.set_trait("status", self.game.status))
            stack.callback(lambda: self.set_trait("score", self.game.score))
            stack.callback(lambda: self.set_trait("selected", list(self._dealer.selected)))

    def _follow(self, _game: Game) -> None:
        with self._changing():
            self._dealer.follow()

    @traitlets.observe("show_odds")
    def _resend(self, _change: object) -> None:
        with self._changing():
            pass  # the table holds the odds only while they show

    def _select(self, names: str | Iterable[str]) -> None:
        try:
            cards = [Card(name) for name in (names.split() if isinstance(names, str) else names)]
        except (InvalidMoveError, TypeError) as error:
            raise traitlets.TraitError(f"selected takes a list of cards: {error}") from None
        with self._changing():
            self._dealer.selected = []
            for card in cards:
                self._dealer.attempt(partial(self._dealer.click, card))

    # From the browser

    def set_state(self, sync_data: Any) -> None:
        """Take the browser's gestures and options, and nothing else that it sends."""
        if not isinstance(sync_data, dict):
            return
        with self._changing():
            for name in sync_data.keys() & _OPTIONS:
                with self._reporting():
                    setattr(self, name, sync_data[name])
            gestures = sync_data.get("_gestures")
            for gesture in gestures if isinstance(gestures, list) else ():
                if self._dealer.is_fresh(gesture):
                    self._perform(gesture)

    def _perform(self, gesture: dict[str, Any]) -> None:
        if action := self._dealer.action_for(gesture, self.winnable_only):
            with self._reporting():
                self._dealer.attempt(action)
                self._update_traits()

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._dealer.report(error)

    # To the browser

    def send_state(self, key: Any = None) -> None:
        """Send traits, leaving the game's own to the throttle."""
        keys = self.keys if key is None else [key] if isinstance(key, str) else list(key)
        with self.game.lock:
            super().send_state([name for name in keys if key is None or name not in _TRUTH])

    def _publish(self) -> None:
        with self.game.lock:
            if self.comm is not None:
                super().send_state(_TRUTH)

    def _describe(self) -> dict[str, Any]:
        game = self.game
        with game.lock:
            views = game.views
            odds = describe_odds(game.view, views, self._pins) if self.show_odds else None
            return self._dealer.describe() | {"odds": odds}

    def __repr__(self) -> str:
        return f"<PyramidWidget of {self.game!r}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]] | None:
        bundle = super()._repr_mimebundle_(**kwargs)
        return bundle and (bundle[0] | still_pictures(self.game.view), bundle[1])
