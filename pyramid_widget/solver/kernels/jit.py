"""The only module that imports numba."""

from __future__ import annotations

import inspect
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, registry, serialize
from numba.extending import intrinsic, overload, register_jitable

from . import cache

DISABLED = bool(numba.config.DISABLE_JIT)
# Kernels allocate nothing, so they can skip reference counting on the arrays they pass around.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
#: What an entry kernel's arguments may be, by their annotations.
_TYPES = {
    "Ints": numba.int64[::1],
    "int": numba.int64,
    "bool": numba.boolean,
    "float": numba.float64,
    "np.uint64": numba.uint64,
}


class _Cache(caching.NullCache, caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Stands in for numba's cache, which watches one source file and trusts what it reads."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _path(self, signature: Any, codegen: Any) -> Path:
        target = sys.version, numba.__version__, codegen.magic_tuple(), str(signature)
        return cache.path_for(self._function, target)

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        data = cache.read(self._path(signature, context.codegen()))
        return self.rebuild(context, pickle.loads(data)) if data else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # else it holds this process's addresses
            data = serialize.dumps(self.reduce(compiled))
            cache.write(self._path(signature, compiled.codegen), data)


class _Entry(registry.CPUDispatcher):  # type: ignore[misc]
    def enable_caching(self) -> None:
        self._cache = _Cache(self.py_func)


def register(function: Callable[..., Any]) -> None:
    """Let compiled code call a plain function."""
    register_jitable(**_OPTIONS, no_cfunc_wrapper=True, forceinline=True)(function)


def compile_entry(function: Callable[..., Any]) -> Any:
    """Compile a kernel for the arguments that its annotations name, or load it from disk."""
    entry = _Entry(function, targetoptions={"nopython": True, "nogil": True, **_OPTIONS})
    entry.enable_caching()
    arguments = inspect.signature(function).parameters.values()
    entry.compile(tuple(_TYPES[argument.annotation] for argument in arguments))
    return entry


def _as_instruction(function: Callable[[int], int], emit: Callable[[Any, Any, Any], Any]) -> None:
    def typer(_context: Any, bits: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return emit(builder, arguments[0], context.get_constant(numba.boolean, True))

        return numba.int64(numba.int64), generate

    instruction = intrinsic(typer)
    overload(function, strict=False, inline="always")(lambda bits: lambda bits: instruction(bits))


def use_instructions(
    count_bits: Callable[[int], int], lowest: Callable[[int], int], highest: Callable[[int], int]
) -> None:
    """Compile each of these functions as one instruction."""
    _as_instruction(count_bits, lambda builder, bits, _: builder.ctpop(bits))
    _as_instruction(lowest, lambda builder, bits, nonzero: builder.cttz(bits, nonzero))
    _as_instruction(
        highest,
        lambda builder, bits, nonzero: builder.sub(bits.type(63), builder.ctlz(bits, nonzero)),
    )
