"""Reading text as editors save it, and writing it so that a failure loses nothing."""

import os
import secrets
import shutil
import time
from contextlib import suppress
from math import inf
from pathlib import Path

PathLike = str | os.PathLike[str]
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


class WorkbookError(ValueError):
    """The bytes are not text. The message reads on from a file's name: "x.xlsx is a workbook"."""


def decode(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, or else Windows-1252, and drop any padding of NULs."""
    from charset_normalizer import from_bytes

    if data.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")):
        raise WorkbookError("is a workbook, document or zip, not plain text")
    # Left to judge by language, it takes a short list of names or suits for noise.
    found = from_bytes(data, threshold=inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    if not found:
        raise WorkbookError("is not text in UTF-8, UTF-16, UTF-32 or Windows-1252")
    text = str(min(found, key=lambda match: match.encoding == "cp1252")).strip("\0")
    if 0 < text.count("\0") < len(text) // 2:  # without its NULs, only Latin-1 would come out right
        raise WorkbookError("seems to be UTF-16 with no byte-order mark: save it as UTF-8")
    return text.replace("\0", "")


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
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)
