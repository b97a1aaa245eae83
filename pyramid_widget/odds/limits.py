"""How much work one question may take before it is refused."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

_IN_A_BROWSER = sys.platform == "emscripten"
#: Of the processor's time, so that a busy machine answers what an idle one does.
SECONDS = 10.0 if _IN_A_BROWSER else 2.4
worked = time.monotonic if _IN_A_BROWSER else time.thread_time
TOO_MANY = (
    "this combines too many different cards and places to count exactly: ask about fewer, "
    "or estimate it with sample(). The expectation() of a sum needs no such count"
)


class TooLargeError(ValueError):
    """A question cannot be counted within the limit."""


class _Clock(threading.local):
    #: The processor time at which to stop.
    stop = inf
    #: The wall time before which that cannot have come. It is far cheaper to read.
    look = inf
    #: When the limit around the innermost one stops.
    outer = inf


_clock = _Clock()


def tick() -> None:
    """Refuse the question if its time is up. Every loop that a question can lengthen calls this."""
    if time.monotonic() > _clock.look:
        left = _clock.stop - worked()
        if left <= 0:
            raise TooLargeError(TOO_MANY)
        _clock.look = time.monotonic() + left


@contextmanager
def limited(seconds: float | None = None) -> Iterator[None]:
    """Bound the time and the depth of the work inside. An enclosing limit still holds."""
    before = _clock.stop, _clock.look, _clock.outer
    _clock.outer = _clock.stop
    _clock.stop = min(_clock.stop, worked() + (SECONDS if seconds is None else seconds))
    _clock.look = -inf
    try:
        yield
    except RecursionError:
        raise ValueError(
            "this nests too many different operations inside one another: a chain of + and -, "
            "or of one of * & |, may be long, but brackets can go only about 200 deep"
        ) from None
    finally:
        _clock.stop, _clock.look, _clock.outer = before


@contextmanager
def paused() -> Iterator[float]:
    """Stop the clock for work that bounds itself. It gives the seconds that an outer limit has."""
    stop, start = _clock.stop, worked()
    _clock.stop = _clock.look = inf
    try:
        yield _clock.outer - start
    finally:
        _clock.stop, _clock.look = stop + worked() - start, -inf
