"""Runs the kernels compiled by numba, or as the plain Python that they are written in.

A kernel takes integers and flat arrays of 64-bit integers, and never relies on overflow, so it
gives the same result both ways. Arrays are numpy's when compiled and lists otherwise, which
keeps the plain engine free of numpy too. An *entry* is a kernel that Python calls; it is compiled
for the types in its annotations.
"""

from __future__ import annotations

import inspect
import os
import sys
import threading
from collections.abc import Callable, MutableSequence, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, cast

from ...game import ROW_BONUS, ROWS

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
Ints = MutableSequence[int]

_unregistered: list[Callable[..., Any]] = []
# Kernels allocate nothing, so they can skip reference counting on the arrays they pass around.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# numba watches only an entry's own file, so the cache's folder is named for all that goes into it.
_SOURCES = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
_DIGEST = sha256(repr((_SOURCES, ROWS, ROW_BONUS, sys.prefix)).encode()).hexdigest()[:16]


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


def cache_folder() -> Path:
    """Where machine code is kept: outside the package, so that uninstalling leaves none of it."""
    from platformdirs import user_cache_dir

    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen or user_cache_dir("pyramid-widget", False), f"kernels-{_DIGEST}")


#: The entries that this process has compiled or loaded.
loaded: dict[Callable[..., Any], Callable[..., Any]] = {}


class _Compiled(Engine):
    def __init__(self) -> None:
        import numba
        import numpy

        self._numba, self._numpy = numba, numpy
        _as_instruction(count_bits, lambda builder, bits, _: builder.ctpop(bits))
        _as_instruction(lowest, lambda builder, bits, nonzero: builder.cttz(bits, nonzero))
        _as_instruction(
            highest,
            lambda builder, bits, nonzero: builder.sub(bits.type(63), builder.ctlz(bits, nonzero)),
        )

    def entry(self, function: F) -> F:
        if function not in loaded:
            loaded[function] = _sheltered(lambda: self._compile(function))
        return cast(F, loaded[function])

    def _compile(self, function: Callable[..., Any]) -> Any:
        numba = self._numba
        while _unregistered:
            numba.extending.register_jitable(**_OPTIONS, forceinline=True)(_unregistered.pop())
        types = {
            "Ints": numba.int64[::1],
            "int": numba.int64,
            "bool": numba.boolean,
            "np.uint64": numba.uint64,
        }
        arguments = inspect.signature(function).parameters.values()
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
        entry = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
        numba.config.CACHE_DIR = usual
        with suppress(OSError):  # a full disk costs only the cache
            entry.compile(tuple(types[argument.annotation] for argument in arguments))
        return entry

    def zeros(self, size: int) -> Ints:
        return cast(Ints, self._numpy.zeros(size, "int64"))

    def array(self, values: Sequence[int]) -> Ints:
        return cast(Ints, self._numpy.array(values, "int64"))


def _as_instruction(function: Callable[[int], int], emit: Callable[[Any, Any, Any], Any]) -> None:
    import numba
    from numba.extending import intrinsic, overload

    def typer(_context: Any, bits: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return emit(builder, arguments[0], context.get_constant(numba.boolean, True))

        return numba.int64(numba.int64), generate

    instruction = intrinsic(typer)
    overload(function, strict=False, inline="always")(lambda bits: lambda bits: instruction(bits))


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


def _load() -> Engine:
    try:
        import numba
    except Exception:  # as when it was built for another numpy
        return PLAIN
    return PLAIN if numba.config.DISABLE_JIT else _Compiled()


@cache
def fastest() -> Engine:
    """The compiled engine if numba is here. Asking it for an entry may wait for a compile."""
    return _sheltered(_load) if find_spec("numba") else PLAIN
