"""Game codes: a save as compressed JSON in base 32, which no chat program restyles."""

from __future__ import annotations

import base64
import json
import re
import zlib
from typing import Any

from ...common.messages import quote
from ..cards import INVISIBLE
from ..errors import InvalidSaveError
from ..position import P
from ..timeline import Timeline
from .move_lists import MAX_BYTES
from .saving import DEFAULTS, FORMAT, check_length, check_version, from_document, parse
from .sources import text_of

_SOURCE = "the game code"


def to_code(document: dict[str, Any]) -> str:
    """The code of a save, without what can be worked out again."""
    check_length(document, "the game")
    implied = {"format", "version", *["deal"] * (document["seed"] is not None)}
    implied |= {name for name, default in DEFAULTS.items() if document[name] == default}
    kept = {name: value for name, value in document.items() if name not in implied}
    packed = zlib.compress(json.dumps(kept, separators=(",", ":")).encode(), 9)
    return f"pyramid{document['version']}x" + base64.b32encode(packed).decode().rstrip("=").lower()


def from_code(kind: type[P], code: str) -> Timeline[P]:
    """Find a code in a message, even if it was wrapped, quoted or had its case changed."""
    text = (
        text_of(code, MAX_BYTES, "a game code", InvalidSaveError) if isinstance(code, str) else ""
    )
    text = re.sub(r"[\s>|=\xad-]", "", text.translate(INVISIBLE))
    match = re.search(r"pyramid([0-9]{1,6})x([a-z2-7]*)", text, re.IGNORECASE | re.ASCII)
    if not match:
        raise InvalidSaveError(f"{quote(code)} is not a game code: those begin like 'pyramid1x'")
    check_version(int(match[1]))
    # Words after the code run into it, but the compressed stream knows where it ends.
    body = match[2].upper() + "A" * (-len(match[2]) % 8)
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(base64.b32decode(body), MAX_BYTES + 1)
    except zlib.error:
        data = b""
    if len(data) <= MAX_BYTES and not (data and stream.eof):
        raise InvalidSaveError("the game code is cut short or mistyped: copy all of it again")
    document = parse(text_of(data, MAX_BYTES, "a game, once unpacked", InvalidSaveError), _SOURCE)
    if isinstance(document, dict):
        document |= {"format": FORMAT, "version": int(match[1])}
    return from_document(kind, document, _SOURCE)
