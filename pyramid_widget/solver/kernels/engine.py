"""Runs the kernels compiled by numba, or as the plain Python that they are written in.

A kernel takes integers and flat arrays of 64-bit integers, and never relies on overflow, so it
gives the same result both ways. Arrays are numpy's when compiled and lists otherwise, which
keeps the plain engine free of numpy too. An *entry* is a kernel that Python calls. It is compiled
with all the functions that it calls, each once, for the types in its annotations.
"""

from __future__ import annotations

import inspect
import os
import sys
import threading
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, TypeVar, cast

from ...game import ROW_BONUS, ROWS

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
Ints = MutableSequence[int]

_inlining: dict[Callable[..., Any], dict[str, object]] = {}
# Kernels allocate nothing, so they can skip reference counting on the arrays they pass around.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# numba watches only an entry's own file, so the cache's folder is named for all that goes into it.
_SOURCES = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
_DIGEST = sha256(repr((_SOURCES, ROWS, ROW_BONUS, sys.prefix)).encode()).hexdigest()[:16]


def seldom(function: F) -> F:
    """Mark a kernel that is not worth inlining, as all others are."""
    _inlining[function] = {"forceinline": False}
    return function


def called_once(function: F) -> F:
    """Mark a large kernel that has one caller, so that it is compiled only as a part of that."""
    _inlining[function] = {"inline": "always"}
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
_helpers: dict[Callable[..., Any], Any] = {}


class _Compiled(Engine):
    def __init__(self) -> None:
        import numpy

        self._numpy = numpy
        _helpers[count_bits] = _instruction(lambda llvm, bits, _: llvm.ctpop(bits))
        _helpers[lowest] = _instruction(lambda llvm, bits, nonzero: llvm.cttz(bits, nonzero))
        _helpers[highest] = _instruction(
            lambda llvm, bits, nonzero: llvm.sub(bits.type(63), llvm.ctlz(bits, nonzero))
        )

    def entry(self, function: F) -> F:
        if function not in loaded:
            loaded[function] = _sheltered(lambda: _compile(function, cache=True, nogil=True))
        return cast(F, loaded[function])

    def zeros(self, size: int) -> Ints:
        return cast(Ints, self._numpy.zeros(size, "int64"))

    def array(self, values: Sequence[int]) -> Ints:
        return cast(Ints, self._numpy.array(values, "int64"))


def _compile(function: Callable[..., Any], **options: Any) -> Any:
    """A kernel as machine code, for the types in its annotations."""
    import numba

    types = {
        "Ints": numba.int64[::1],
        "int": numba.int64,
        "bool": numba.boolean,
        "np.uint64": numba.uint64,
    }
    arguments = inspect.signature(function).parameters.values()
    copy = FunctionType(function.__code__, _Globals(function.__globals__))
    with _settings(CACHE_DIR=str(cache_folder())):
        compiled = numba.njit(**_OPTIONS, **options)(copy)
    if "inline" in options:  # only its caller is compiled
        return compiled
    # Optimising more takes half as long again, and makes these kernels no faster.
    with _settings(OPT=1, LOOP_VECTORIZE=0), suppress(OSError):  # a full disk costs only the cache
        compiled.compile(tuple(types[argument.annotation] for argument in arguments))
    compiled.disable_compile("cache" not in options)  # or each constant argument makes a copy
    return compiled


@contextmanager
def _settings(**ours: object) -> Iterator[None]:
    """Change numba's settings for a while, so that the user's own functions keep theirs."""
    from numba import config

    usual = {name: getattr(config, name) for name in ours}
    vars(config).update(ours)
    try:
        yield
    finally:
        vars(config).update(usual)


class _Globals(dict[str, Any]):
    """A kernel's globals, as numba reads them. It reads none for an entry that is on disk."""

    def __getitem__(self, name: str) -> Any:
        value = super().__getitem__(name)
        if inspect.ismodule(value) and value.__package__ == __package__:
            module = ModuleType(value.__name__)
            vars(module)["__getattr__"] = lambda name: _for_numba(getattr(value, name))
            return module
        return _for_numba(value)


def _for_numba(value: object) -> Any:
    """What compiled code uses in place of a global."""
    if not inspect.isfunction(value):
        return value
    if value not in _helpers:
        options = _inlining.get(value, {"forceinline": True})
        _helpers[value] = _compile(value, no_cpython_wrapper=True, **options)
    return _helpers[value]


def _instruction(emit: Callable[[Any, Any, Any], Any]) -> Any:
    import numba

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return emit(builder, arguments[0], context.get_constant(numba.boolean, True))

    return numba.extending.intrinsic(lambda _, bits: (numba.int64(numba.int64), generate))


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
