"""Leaving each check's record in its notebook, for ``grade`` to read.

A check that is the value of its cell carries its record in that output. For one that is printed,
or not shown at all, the record is added when the cell ends.
"""

from __future__ import annotations

import sys
import time
from typing import Any, NamedTuple

#: The kind of output that holds a record. ``docs/exercises.md`` lists its fields.
RECORD = "application/vnd.pyramid-widget.answer.v1+json"


class _Waiting(NamedTuple):
    feedback: object
    #: Its record, if it has been printed.
    record: dict[str, Any] | None


#: The last check of each exercise in the running cell, unless it has been displayed.
_waiting: dict[str, _Waiting] = {}
_last_time = 0


def now() -> int:
    """Microseconds since 1970, and always more than at the last call."""
    global _last_time
    _last_time = max(_last_time + 1, time.time_ns() // 1000)
    return _last_time


def record_later(exercise: str, feedback: object, printed: dict[str, Any] | None = None) -> None:
    """At the end of the cell, display the feedback, or only its record if it was ``printed``."""
    ipython = sys.modules.get("IPython")
    shell = ipython and ipython.get_ipython()
    if shell is None or type(shell).__name__ == "TerminalInteractiveShell":
        return  # there is no notebook to save
    if _end_of_cell not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _end_of_cell)
    _waiting[exercise] = _Waiting(feedback, printed)


def displayed(exercise: str, feedback: object) -> None:
    """Note that a check has left its record."""
    if exercise in _waiting and _waiting[exercise].feedback is feedback:
        del _waiting[exercise]


def _end_of_cell(_result: object) -> None:
    display = sys.modules["IPython"].display.display
    for feedback, record in list(_waiting.values()):
        if record is None:
            display(feedback)
        else:
            display({RECORD: record, "text/plain": ""}, raw=True)
    _waiting.clear()
