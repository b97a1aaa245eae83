"""Runs the kernels compiled by numba, or as the plain Python that they are written in.

A kernel takes integers and flat arrays of 64-bit integers, and never relies on overflow, so it
gives the same result both ways. Arrays are numpy's when compiled and lists otherwise, which
keeps the plain engine free of numpy too. An *entry* is a kernel that Python calls; it is compiled
for the types in its annotations.
"""

from __future__ import annotations

import importlib.util
import os
import pkgutil
import subprocess
import sys
import threading
from collections.abc import Callable, MutableSequence, Sequence
from concurrent.futures import Future, wait
from functools import cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
Ints = MutableSequence[int]

_unregistered: list[Callable[..., Any]] = []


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

        self._numpy = numpy
        self._entries: dict[Callable[..., Any], Callable[..., Any]] = {}

    def entry(self, function: F) -> F:
        if function not in self._entries:
            _sheltered(lambda: self._compile(function))
        return cast(F, self._entries[function])

    def _compile(self, function: Callable[..., Any]) -> None:
        from . import jit

        while _unregistered:
            jit.register(_unregistered.pop())
        if function not in self._entries:
            self._entries[function] = jit.compile_entry(function)
            _warm.add(function)

    def zeros(self, size: int) -> Ints:
        return cast(Ints, self._numpy.zeros(size, "int64"))

    def array(self, values: Sequence[int]) -> Ints:
        return cast(Ints, self._numpy.array(values, "int64"))


PLAIN = Engine()
_in_numba = threading.Lock()


def _sheltered(work: Callable[[], T]) -> T:
    """Run numba's own code on a thread, so that an interrupt ends only the wait for it.

    An import or a compile that is cut short leaves numba broken for the rest of the process.
    """
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            with _in_numba:
                outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="pyramid-widget compiler").start()
    while not outcome.done():
        wait([outcome], timeout=0.05)  # Windows interrupts no wait
    return outcome.result()


def _has_numba() -> bool:
    return importlib.util.find_spec("numba") is not None


@cache
def _load() -> Engine:
    try:
        from . import jit
    except (ImportError, OSError):
        return PLAIN
    jit.use_instructions(count_bits, lowest, highest)
    return PLAIN if jit.DISABLED else _Compiled()


@cache
def fastest() -> Engine:
    """The compiled engine if numba is here. Asking it for an entry may wait for a compile."""
    return _sheltered(_load) if _has_numba() else PLAIN


#: The kernels that this process has compiled or loaded.
_warm: set[Callable[..., Any]] = set()
#: By a kernel's name, the processes that have been started to compile it.
_warming: dict[str, list[subprocess.Popen[bytes]]] = {}
_starting = threading.Lock()
_MOST_TRIES = 3
_FOR_HINTS = f"{__package__}.verdict:decide", f"{__package__}.verdict:rehash"


def _name(function: Callable[..., Any]) -> str:
    return f"{function.__module__}:{function.__name__}"


def without_waiting(function: Callable[..., Any]) -> Engine:
    """The fastest engine that can start this kernel without compiling it.

    Where no other process manages to compile it, one wait is better than staying slow for good.
    """
    ends = [process.poll() for process in _warming.get(_name(function), ())]
    given_up = len(ends) == _MOST_TRIES and None not in ends
    return fastest() if function in _warm or 0 in ends or given_up else PLAIN


def are_ready(*functions: Callable[..., Any]) -> bool:
    """Whether ``fastest`` has no need to compile these entries, though it may load them from disk.

    If it has, another process starts on them.
    """
    if not _has_numba() or (fastest.cache_info().currsize and fastest() is PLAIN):
        return True  # numba is missing, or here but unusable
    from .cache import has

    cold = [each for each in functions if without_waiting(each) is PLAIN and not has(each)]
    if cold:
        warm_in_background(*cold)
    return not cold


def _needs_a_try(name: str) -> bool:
    tries = _warming.get(name, ())
    return len(tries) < _MOST_TRIES and all(process.poll() not in (None, 0) for process in tries)


def warm_in_background(*functions: Callable[..., Any]) -> None:
    """Start compiling these entries onto disk, or with none, those that hints need.

    Another process does it, because a thread would hold the GIL against the clicks. Call this as
    often as you like: it starts one only if none has been started, or the last one died.
    """
    with _starting:
        names = list(filter(_needs_a_try, map(_name, functions) if functions else _FOR_HINTS))
        if not names or not sys.executable or not _has_numba():
            return
        code = f"from {__name__} import compile_named; compile_named({names})"
        try:
            process = subprocess.Popen(
                [sys.executable, "-c", code],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                # Jupyter interrupts a kernel's whole process group.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError:
            return  # the plain engine gives the same answers
        for name in names:
            _warming.setdefault(name, []).append(process)


def compile_named(names: Sequence[str]) -> None:
    """The work of ``warm_in_background``'s process."""
    for name in names:
        fastest().entry(pkgutil.resolve_name(name))
