"""Reading text as editors save it, and writing it so that a failure loses nothing."""

from __future__ import annotations

import codecs
import os
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

PathLike = str | os.PathLike[str]


class WorkbookError(ValueError):
    """The bytes are not text. The message reads on from a file's name: "x.xlsx is a workbook"."""


def decode(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, or Windows-1252."""
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")):
        raise WorkbookError("is a workbook, document or zip, not plain text")
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if data.count(0) * 8 > len(data):
        little = data[1::2].count(0) > data[::2].count(0)
        return data.decode("utf-16-le" if little else "utf-16-be", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses for a moment while a virus scanner holds either file."""
    for pause in (0.01, 0.03, 0.1, 0.3):
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(pause)
    return os.replace(draft, target)


def write_atomically(path: PathLike, content: str | bytes, encoding: str = "utf-8") -> None:
    """Write beside the file and then swap, so the old file stays whole until the new one is."""
    target = Path(os.path.realpath(Path(path).expanduser()))
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(content.encode(encoding) if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            with suppress(OSError):  # some network mounts refuse
                shutil.copymode(target, draft)
        _replace(draft, target)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)
