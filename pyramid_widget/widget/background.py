"""Answers that take too long for a click to wait for."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from .timers import later

T = TypeVar("T")
_RETRY_AFTER = 1


class Background(Generic[T]):
    """The answer to one question at a time. A question that is replaced in time is never worked."""

    def __init__(self, done: Callable[[], None], delay: float = 0, tries: int = 180) -> None:
        self._done, self._delay, self._tries = done, delay, tries
        self._question: object = None
        self._answer: T | str | None = None
        self._working = threading.RLock()

    def get(self, question: object, work: Callable[[], T | None]) -> T | str | None:
        """The answer, words for its failure, or ``None`` for now; ``done`` is called when it comes.

        ``work`` returns ``None`` to be tried again, as while another process compiles.
        """
        if question != self._question:
            self._question, self._answer = question, None
            later(self._delay, partial(self._work, question, work, self._tries))
        return self._answer

    def drop(self) -> None:
        """Stop working on the question."""
        self._question = self._answer = None

    def _work(self, question: object, work: Callable[[], T | None], tries: int) -> None:
        answer: T | str | None
        with self._working:
            if question is not self._question:
                return
            try:
                answer = work() if tries else "This is taking too long."
            except Exception as error:
                answer = f"Python raised {type(error).__name__}: {error}"
        if answer is None:
            later(_RETRY_AFTER, partial(self._work, question, work, tries - 1))
        elif question is self._question:
            self._answer = answer
            self._done()
