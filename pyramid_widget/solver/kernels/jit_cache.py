"""Has numba keep compiled kernels in ``cache``. It builds on numba's private classes."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, registry, serialize

from . import cache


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


def compile_or_load(function: Callable[..., Any], signature: Any, options: dict[str, Any]) -> Any:
    """What ``numba.jit`` gives with these options, from disk if it is there."""
    entry = _Entry(function, targetoptions=options)
    entry.enable_caching()
    entry.compile(signature)
    return entry
