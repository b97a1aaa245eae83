"""Runs the kernels compiled by numba, or as the plain Python that they are written in.

A kernel takes integers and flat arrays of 64-bit integers, and never relies on overflow, so it
gives the same result both ways. Arrays are numpy's when compiled and lists otherwise, which
keeps the plain engine free of numpy too.
"""

from __future__ import annotations

import importlib.util
import os
import subprocess
import sys
import threading
from collections.abc import Callable, MutableSequence, Sequence
from functools import cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
Ints = MutableSequence[int]

_unregistered: list[Callable[..., Any]] = []
_lock = threading.RLock()


def kernel(function: F) -> F:
    """Mark a function that compiled code may call. It stays an ordinary function."""
    _unregistered.append(function)
    return function


def count_bits(bits: int) -> int:
    """How many bits are set. One instruction when compiled, as are the next two."""
    return bits.bit_count()


def lowest(bits: int) -> int:
    """The index of the lowest set bit."""
    return (bits & -bits).bit_length() - 1


def highest(bits: int) -> int:
    """The index of the highest set bit."""
    return bits.bit_length() - 1


class Engine:
    """The plain engine."""

    def entry(self, function: F) -> F:
        """The version of a kernel to call from Python."""
        return function

    def zeros(self, size: int) -> Ints:
        """A new array."""
        return [0] * size

    def array(self, values: Sequence[int]) -> Ints:
        """An array with these values."""
        return list(values)

    def grown(self, old: Ints, size: int) -> Ints:
        """A longer array that starts with the old one."""
        new = self.zeros(size)
        new[: len(old)] = old
        return new


class _Compiled(Engine):
    def __init__(self) -> None:
        import numpy

        from . import jit

        self._numpy = numpy
        self._jit = jit
        self._entries: dict[Callable[..., Any], Callable[..., Any]] = {}

    def entry(self, function: F) -> F:
        if function not in self._entries:
            with _lock:
                while _unregistered:
                    self._jit.register(_unregistered.pop())
                self._entries.setdefault(function, self._jit.compile_entry(function))
        return cast(F, self._entries[function])

    def zeros(self, size: int) -> Ints:
        return cast(Ints, self._numpy.zeros(size, "int64"))

    def array(self, values: Sequence[int]) -> Ints:
        return cast(Ints, self._numpy.array(values, "int64"))


PLAIN = Engine()
#: The kernels that are known to start without compiling.
_warm: set[Callable[..., Any]] = set()
_warming: subprocess.Popen[bytes] | None = None


@cache
def _compiled() -> Engine:
    try:
        engine = _Compiled()
    except ImportError:
        return PLAIN
    return PLAIN if engine._jit.DISABLED else engine


def fastest() -> Engine:
    """The compiled engine if numba is here. A kernel's first call may wait for a compile."""
    with _lock:
        return _compiled()


def mark_warm(function: Callable[..., Any], engine: Engine) -> None:
    """Note that a kernel has run compiled in this process."""
    if engine is not PLAIN:
        _warm.add(function)


def without_waiting(function: Callable[..., Any]) -> Engine:
    """The fastest engine that can start this kernel without compiling it."""
    ready = function in _warm or (_warming is not None and _warming.poll() == 0)
    return fastest() if ready else PLAIN


def warm_in_background() -> None:
    """Fill numba's disk cache for hints, once.

    Another process does it, because a thread would hold the GIL against the clicks.
    """
    global _warming
    with _lock:
        if _warming or not sys.executable or not _has_numba():
            return
        code = "import pyramid_widget as pw; pw.solve(pw.Game(0))"
        try:
            _warming = subprocess.Popen(
                [sys.executable, "-c", code],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        except OSError:
            return  # the plain engine gives the same answers


def _has_numba() -> bool:
    return importlib.util.find_spec("numba") is not None
