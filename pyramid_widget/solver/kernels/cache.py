"""Compiled kernels on disk: a file each, named for everything that its machine code came from.

The files lie outside the package, so that uninstalling leaves nothing to import. They only save
time: one that is missing, damaged or cannot be written costs a compile.
"""

from __future__ import annotations

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

_KERNELS = Path(__file__).parent
_SOURCES = sha256(b"".join(path.read_bytes() for path in sorted(_KERNELS.glob("*.py")))).digest()
_CHECKSUM_SIZE = sha256().digest_size
_KEEP_SECONDS = 30 * 24 * 3600


def _contents(value: Any, names: tuple[str, ...], seen: set[Any]) -> Iterator[str]:
    """Describe a value as compiled code sees it. ``names`` are those that its user mentions."""
    if isinstance(value, FunctionType):
        if value not in seen:
            seen.add(value)
            names = value.__code__.co_names
            used = [value.__globals__.get(name) for name in names]
            yield from _contents((value.__code__, value.__defaults__, *used), names, seen)
    elif isinstance(value, CodeType):
        yield from _contents((value.co_code, value.co_names, value.co_consts), names, seen)
    elif isinstance(value, ModuleType):
        if value.__name__.partition(".")[0] == __name__.partition(".")[0]:
            yield from _contents(tuple(map(vars(value).get, names)), (), seen)
    elif isinstance(value, tuple):
        yield f"{len(value)} items"
        for item in value:
            yield from _contents(item, names, seen)
    else:
        yield repr(value.tolist() if hasattr(value, "shape") and not callable(value) else value)


def _stem(function: Callable[..., Any]) -> Path:
    """How a kernel's files begin.

    Besides the sources, that covers the code and constants that the kernel reaches in memory.
    Some of those come from ``game``, and all outlive an upgrade under a running process.
    """
    from platformdirs import user_cache_dir

    chosen = os.environ.get("NUMBA_CACHE_DIR")
    folder = Path(chosen, "pyramid-widget") if chosen else user_cache_dir("pyramid-widget", False)
    made_from = _SOURCES, list(_contents(function, (), set()))
    return Path(folder, f"{function.__name__}-{_digest(made_from)}")


def _digest(value: object) -> str:
    return sha256(repr(value).encode()).hexdigest()[:24]


def path_for(function: Callable[..., Any], target: object) -> Path:
    """The file for a kernel, compiled for this ``target``: a compiler, processor and signature."""
    return Path(f"{_stem(function)}-{_digest(target)}.kernel")


def has(function: Callable[..., Any]) -> bool:
    """Whether a kernel has been compiled for any target, which takes no import of numba to say."""
    stem = _stem(function)
    with suppress(OSError):
        return any(stem.parent.glob(f"{stem.name}-*"))
    return False


def read(path: Path) -> bytes | None:
    """What was written, if it is all still there. Damaged machine code would crash Python."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, data = stored[:_CHECKSUM_SIZE], stored[_CHECKSUM_SIZE:]
    return data if sha256(data).digest() == checksum else None


def write(path: Path, data: bytes) -> None:
    """Store a whole file or none, and clear out old ones."""
    draft = path.with_name(f"{uuid.uuid4().hex}.kernel")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(sha256(data).digest() + data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        for old in path.parent.glob("*.kernel"):
            if old.stat().st_mtime < time.time() - _KEEP_SECONDS:
                old.unlink()
        # Earlier releases let numba write inside the package, where pip does not look.
        for old in _KERNELS.parents[1].glob("**/__pycache__/*.nb[ic]"):
            old.unlink()
