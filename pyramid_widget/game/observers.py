"""Those who want to know when a game changes."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any

Callback = Callable[[Any], object]


class Observers:
    """Users' callbacks, and boards, which a game does not keep alive."""

    def __init__(self) -> None:
        self._callbacks: list[Callback] = []
        self._boards: list[weakref.WeakMethod[Callback]] = []

    def add(self, callback: Callback, board: bool = False) -> None:
        """Add a callback once. A board's is a bound method."""
        self.remove(callback)
        if board:
            self._boards = [*self._boards, weakref.WeakMethod(callback)]
        else:
            self._callbacks = [*self._callbacks, callback]

    def remove(self, callback: Callback) -> None:
        """Remove a callback, if it is there."""
        self._callbacks = [other for other in self._callbacks if other != callback]
        self._boards = [ref for ref in self._boards if ref() not in (None, callback)]

    def notify(self, game: object, boards_only: bool = False) -> None:
        """Call each, even if one raises: a failing observer must not leave a board stale."""
        if not (self._boards or self._callbacks):
            return
        failure = None
        for callback in [ref() for ref in self._boards] + [*self._callbacks] * (not boards_only):
            try:
                if callback:
                    callback(game)
            except Exception as error:
                failure = failure or error
        if failure:
            raise failure
