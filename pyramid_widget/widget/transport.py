"""The traffic between Python and the browser: numbered gestures in, one table out."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ..game import Game
from .protocol import Receipt
from .worker import Throttle

_BUNDLE = Path(__file__).with_name("static") / "board.js"
#: Python alone writes these, and they travel in one message.
_TRUTH = ("_table", "selected", "status", "score")


class Transport(anywidget.AnyWidget):
    """A widget that applies each gesture once and in order, and sends its table sparingly."""

    # A path is watched, so that a rebuilt bundle reaches live boards, but keeps every board alive.
    _esm = _BUNDLE if os.environ.get("ANYWIDGET_HMR") == "1" else _BUNDLE.read_text("utf-8")

    # The browser's numbered gestures. Each write repeats those not yet acknowledged, so none is
    # lost when the host merges writes.
    _gestures = traitlets.Any(()).tag(sync=True)
    # Worked out when it is sent, so a tight loop of moves pays for few of them.
    # It is JSON text, which hosts pass on without walking or re-encoding it.
    _table = traitlets.Unicode().tag(sync=True, to_json=lambda _, self: self._json())

    def __init__(self, **traits: Any) -> None:
        self._acknowledged: dict[str, int] = {}
        self._throttle = Throttle(self._publish)
        self._holds, self._asked = 1, 0
        super().__init__(**traits)
        self.on_msg(Transport._answer_again)
        self._holds = 0

    @property
    def game(self) -> Game:
        """The game whose lock guards every change."""
        raise NotImplementedError

    def _describe(self) -> dict[str, Any]:
        raise NotImplementedError

    def _is_unsettled(self) -> bool:
        raise NotImplementedError

    def _update_traits(self) -> None:
        raise NotImplementedError

    def _receive(self, traits: dict[str, Any], gestures: Iterator[dict[str, Any]]) -> None:
        raise NotImplementedError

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

    def _answer_again(self, _content: object, _buffers: object) -> None:
        """A page that is waiting sends a message, because a thread's update may never reach it."""
        with self._changing():
            self._asked += 1

    def _show_now(self) -> bool:
        """Send the table from within a change, which would hold it back. Says whether it did."""
        with self.game.lock:
            if self._holds:
                self._throttle.request()
            return bool(self._holds)

    def set_state(self, sync_data: Any) -> None:
        """Take the browser's gestures and options, and nothing else that it sends."""
        if isinstance(sync_data, dict):
            gestures = sync_data.get("_gestures")
            gestures = gestures if isinstance(gestures, list) else ()
            with self._changing():
                self._receive(sync_data, filter(self._acknowledge, gestures))

    def _acknowledge(self, gesture: object) -> bool:
        """True if a gesture is well formed and new."""
        if not isinstance(gesture, dict):
            return False
        client, number = gesture.get("client"), gesture.get("n")
        if not isinstance(client, str) or len(client) > 64 or type(number) is not int:
            return False
        if not self._acknowledged.get(client, 0) < number < 2**53:
            return False
        self._acknowledged.pop(client, None)  # so that recent clients come last
        self._acknowledged[client] = number
        return True

    def send_state(self, key: Any = None) -> None:
        """Send traits, leaving the game's own to the throttle."""
        keys = self.keys if key is None else [key] if isinstance(key, str) else list(key)
        with self.game.lock:
            super().send_state([name for name in keys if key is None or name not in _TRUTH])

    def _publish(self) -> None:
        with self.game.lock:
            if self.comm is not None:
                super().send_state(_TRUTH)

    def _json(self) -> str:
        with self.game.lock:
            table = self._describe()
            receipt = Receipt(
                acks=dict(list(self._acknowledged.items())[-16:]),
                unsettled=self._is_unsettled() or self._throttle.is_spent,
                asked=self._asked,
            )
        return json.dumps({**table, **receipt}, separators=(",", ":"), ensure_ascii=False)
