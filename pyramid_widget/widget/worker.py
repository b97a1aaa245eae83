"""All that boards do later: slow answers on two threads, and writes and sends on a third."""

from __future__ import annotations

import asyncio
import heapq
import itertools
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Generic, TypeVar

T = TypeVar("T")
_PER_SECOND = 30
#: So that a few quick moves and then a sleep all show, even where no timer can run in a sleep.
_BURST = 10
_RETRY_AFTER = 1


class _Worker:
    def __init__(self, name: str) -> None:
        self._name = name
        self._due: list[tuple[float, int, Callable[[], object]]] = []
        self._numbers, self._news = itertools.count(), threading.Condition()
        self._thread: threading.Thread | None = None

    def _add(self, delay: float, call: Callable[[], object]) -> None:
        with self._news:
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(None, self._run, self._name, daemon=True)
                self._thread.start()
            heapq.heappush(self._due, (time.monotonic() + delay, next(self._numbers), call))
            self._news.notify()

    def _next(self) -> Callable[[], object]:
        with self._news:
            while not self._due or (wait := self._due[0][0] - time.monotonic()) > 0:
                self._news.wait(wait if self._due else None)
            return heapq.heappop(self._due)[2]

    def _run(self) -> None:
        while True:
            try:
                self._next()()
            except Exception:  # as when a host refuses an update from a thread
                logging.getLogger(__name__).debug("a board's later work failed", exc_info=True)

    def later(self, delay: float, call: Callable[[], object]) -> None:
        """Call a function after a delay: on the thread, if there can be one."""
        try:
            self._add(delay, call)
        except RuntimeError:  # Pyodide has no threads; its event loop runs when the cell ends
            with suppress(RuntimeError):
                asyncio.get_running_loop().call_later(delay, call)
                return
            call()


# So that a write never waits behind a review, nor one review behind that of many games.
_clerk, _thinker = _Worker("pyramid-widget-clerk"), _Worker("pyramid-widget-thinker")
_student = _Worker("pyramid-widget-student")


class Once:
    """A call that is made later, and only once however often it is asked for meanwhile."""

    def __init__(self, delay: float, call: Callable[[], object]) -> None:
        self._delay, self._call, self.is_due = delay, call, False

    def request(self) -> None:
        """Make sure that the call follows."""
        if not self.is_due:
            self.is_due = True
            _clerk.later(self._delay, self._fire)

    def _fire(self) -> None:
        self.is_due = False
        self._call()


class Throttle:
    """Calls ``send`` now if that keeps to the rate, and otherwise once, shortly.

    The server drops a flood of updates.
    """

    def __init__(self, send: Callable[[], None]) -> None:
        self._send, self._credit, self._checked = send, float(_BURST), time.monotonic()
        self._shortly = Once(1 / _PER_SECOND, self._spend)

    @property
    def is_spent(self) -> bool:
        """Whether the next send may be put off."""
        return self._credit < 1

    def request(self) -> None:
        """Make sure that a send follows."""
        now = time.monotonic()
        self._credit = min(_BURST, self._credit + (now - self._checked) * _PER_SECOND)
        self._checked = now
        if self.is_spent:
            self._shortly.request()
        else:
            self._spend()

    def _spend(self) -> None:
        self._credit -= 1
        self._send()


class SlowAnswer(Generic[T]):
    """The answer to one question at a time. A question that is replaced in time is never worked."""

    def __init__(self, done: Callable[[], object], delay: float, tries: int, long: bool) -> None:
        self._done, self._delay, self._tries = done, delay, tries
        self._worker = _student if long else _thinker
        self._question: object = None
        #: The question that was last answered, with its answer.
        self._answered: tuple[object, T | str | None] = None, None

    @property
    def is_awaited(self) -> bool:
        """Whether there is a question that has no answer yet."""
        return self._question is not None and self._question is not self._answered[0]

    def get(self, question: object, work: Callable[[], T | None]) -> T | str | None:
        """The answer, words for its failure, or ``None`` for now; ``done`` is called when it comes.

        ``work`` returns ``None`` to be tried again, as while another process compiles.
        """
        if question != self._question:
            self._question = question
            self._worker.later(self._delay, partial(self._work, question, work, self._tries))
        answered, answer = self._answered
        return answer if answered is self._question else None

    def drop(self) -> None:
        """Stop working on the question."""
        self._question = None

    def _work(self, question: object, work: Callable[[], T | None], tries: int) -> None:
        answer: T | str | None
        if question is not self._question:
            return
        try:
            answer = work() if tries else "This is taking too long."
        except Exception as error:
            answer = f"Python raised {type(error).__name__}: {error}"
        if answer is None:
            self._worker.later(_RETRY_AFTER, partial(self._work, question, work, tries - 1))
        elif question is self._question:
            self._answered = question, answer
            self._done()
