"""Text from a string, bytes or a path, within a limit on its size."""

from __future__ import annotations

import os
from pathlib import Path

from ...common.files import decode


def text_of(
    source: str | bytes | os.PathLike[str], most: int, what: str, error: type[ValueError]
) -> str:
    """The text, or an ``error`` if there is none or more than ``most`` bytes of it."""
    name = "this"
    if isinstance(source, os.PathLike):
        name = Path(source).name
        with Path(source).expanduser().open("rb") as file:
            source = file.read(most + 1)
    if len(source) > most:
        size = f"{most // 10**6} MB" if most >= 10**6 else f"{most // 1000} kB"
        raise error(f"{name} is over {size}, far too long for {what}")
    try:
        return source if isinstance(source, str) else decode(source)
    except ValueError as reason:
        raise error(f"{name} is not {what}: {reason}") from None
