"""Doing things later, with threads or without."""

from __future__ import annotations

import asyncio
import contextlib
import threading
import time
import weakref
from collections.abc import Callable

_PER_SECOND = 30
#: So that a few quick moves and then a sleep all show, even where no timer can run in a sleep.
_BURST = 10


def later(delay: float, call: Callable[[], object]) -> None:
    """Call a function after a delay, on another thread if there can be one."""
    try:
        timer = threading.Timer(delay, call)
        timer.daemon = True
        timer.start()
    except RuntimeError:  # Pyodide has no threads; its event loop runs when the cell ends
        with contextlib.suppress(RuntimeError):
            asyncio.get_running_loop().call_later(delay, call)
            return
        call()


def weakly(method: Callable[[], None]) -> Callable[[], None]:
    """A call of a method that does not keep its object alive."""
    reference = weakref.WeakMethod(method)
    return lambda: (reference() or (lambda: None))()


class Throttle:
    """Calls ``send`` now if that keeps to the rate, and otherwise once, shortly.

    The server drops a flood of updates.
    """

    def __init__(self, send: Callable[[], None]) -> None:
        self._send = send
        self._credit = float(_BURST)
        self._checked = time.monotonic()
        self._scheduled = False

    def request(self) -> None:
        """Make sure that a send follows."""
        now = time.monotonic()
        self._credit = min(_BURST, self._credit + (now - self._checked) * _PER_SECOND)
        self._checked = now
        if self._credit >= 1:
            self._credit -= 1
            self._send()
        elif not self._scheduled:
            self._scheduled = True
            later(1 / _PER_SECOND, self._fire)

    def _fire(self) -> None:
        self._scheduled = False
        self._credit -= 1
        self._send()
