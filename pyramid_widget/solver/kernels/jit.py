"""The only module that imports numba."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numba
from numba.extending import intrinsic, overload, register_jitable

from .engine import count_bits, highest, lowest

DISABLED = bool(numba.config.DISABLE_JIT)
# Kernels allocate nothing, so they can skip reference counting on the arrays they pass around.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def register(function: Callable[..., Any]) -> None:
    """Let compiled code call a plain function."""
    register_jitable(**_OPTIONS, no_cfunc_wrapper=True, forceinline=True)(function)


def compile_entry(function: Callable[..., Any]) -> Any:
    """Compile on first call, cached on disk if there is anywhere to write."""
    try:
        return numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:
        return numba.njit(nogil=True, **_OPTIONS)(function)


def _as_instruction(function: Callable[[int], int], emit: Callable[[Any, Any, Any], Any]) -> None:
    def typer(_context: Any, bits: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return emit(builder, arguments[0], context.get_constant(numba.boolean, True))

        return numba.int64(numba.int64), generate

    instruction = intrinsic(typer)
    overload(function, strict=False, inline="always")(lambda bits: lambda bits: instruction(bits))


_as_instruction(count_bits, lambda builder, bits, _: builder.ctpop(bits))
_as_instruction(lowest, lambda builder, bits, nonzero: builder.cttz(bits, nonzero))
_as_instruction(
    highest, lambda builder, bits, nonzero: builder.sub(bits.type(63), builder.ctlz(bits, nonzero))
)
