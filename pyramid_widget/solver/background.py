"""Compiles kernels onto disk in another process, since a thread would hold the GIL against clicks.

A process starts at most one such compile. If that fails, its kernels are compiled when first used.
"""

from __future__ import annotations

import gc
import os
import pkgutil
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any

from ..game import PRESETS, Rules
from .kernels import fair_play, grading, par, pile_expectimax
from .kernels.engine import cache_folder, fastest, loaded
from .problems import PILES, family_of

Entries = Sequence[Callable[..., Any]]

_starting = threading.Lock()
#: The one process, once it has been started.
_started: list[subprocess.Popen[bytes]] = []


def _is_on_disk(entry: Callable[..., Any]) -> bool:
    """By numba's name for the file, which takes no import of numba to say."""
    name = f"{entry.__module__.rpartition('.')[2]}.{entry.__name__}"
    return any(cache_folder().glob(f"*/{name}-*.nbc"))


def _for_the_judge(rules: Rules) -> Entries:
    family = family_of(rules)
    entries = [family.verdict.decide, family.verdict.rehash, family.expectimax.evaluate]
    entries += [fair_play.play_reshuffles, fair_play.rows_that_ended, fair_play.first_choice]
    entries += [fair_play.is_lost_after]
    return [*entries, pile_expectimax.start] if family is PILES else entries


def _for_a_board(rules: Rules) -> Entries:
    """What the judge needs under these rules, and then what grading a deal does."""
    from .kernels.playouts import deal

    return [*_for_the_judge(rules), deal, grading.first_graded]


def is_ready(rules: Rules, entries: Entries = ()) -> bool:
    """Whether hints, reviews and deals, or else these entries, need not wait for a compile.

    If they must, it starts. Without numba they are always ready.
    """
    if not sys.executable or not find_spec("numba"):
        return True
    entries = entries or _for_a_board(rules)
    if all(entry in loaded or _is_on_disk(entry) for entry in entries):
        return True
    _start([*entries, *_for_a_board(rules)])
    return _started[0].poll() is not None


def can_judge(rules: Rules) -> bool:
    """``is_ready``, for hints and reviews alone."""
    return is_ready(rules, _for_the_judge(rules))


def warm_in_background() -> None:
    """Start compiling what a board needs, unless that has been done."""
    is_ready(PRESETS["classic"])


def _start(first: Entries) -> None:
    """Compile these entries, and then all else that a board may need."""
    with _starting:
        if _started:
            return
        others = [entry for rules in PRESETS.values() for entry in _for_a_board(rules)]
        entries = [*first, par.decide, *others]
        names = [f"{entry.__module__}:{entry.__name__}" for entry in dict.fromkeys(entries)]
        process = subprocess.Popen(
            [sys.executable, "-c", f"from {__name__} import compile_all; compile_all({names})"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            # Jupyter interrupts a kernel's whole process group.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        _started.append(process)


def compile_all(names: Sequence[str]) -> None:
    """The other process's work. It takes turns with its like, so that no work is done twice."""
    from filelock import FileLock

    gc.disable()  # numba makes millions of objects, and keeps most of them
    for entry in map(pkgutil.resolve_name, names):
        with FileLock(cache_folder() / "compiling.lock"):
            if not _is_on_disk(entry):
                fastest().entry(entry)
