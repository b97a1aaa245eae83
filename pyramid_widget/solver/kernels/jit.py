"""Compiles kernels. Only this module and ``jit_cache`` import numba."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

import numba
from numba.extending import intrinsic, overload, register_jitable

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


def register(function: Callable[..., Any]) -> None:
    """Let compiled code call a plain function."""
    register_jitable(**_OPTIONS, no_cfunc_wrapper=True, forceinline=True)(function)


def compile_entry(function: Callable[..., Any]) -> Any:
    """Compile a kernel for the arguments that its annotations name, or load it from disk."""
    arguments = inspect.signature(function).parameters.values()
    signature = tuple(_TYPES[argument.annotation] for argument in arguments)
    options = {"nopython": True, "nogil": True, **_OPTIONS}
    try:
        from .jit_cache import compile_or_load

        return compile_or_load(function, signature, options)
    except Exception:  # numba's private classes have changed; a fault of the kernel's comes again
        return numba.jit(signature, **options)(function)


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
