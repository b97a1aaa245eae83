"""Which boards a cell has replaced by being run again. A reload can bring those back into sight."""

from __future__ import annotations

import sys
from typing import Any
from weakref import WeakKeyDictionary

#: For each board, the cell that made it, and which run of that cell it was.
_made_by: WeakKeyDictionary[Any, tuple[str, str]] = WeakKeyDictionary()


def boards_replaced_by(board: object) -> list[Any]:
    """The boards from earlier runs of the running cell, where the host says which cell that is."""
    ipython = sys.modules.get("IPython")
    request = getattr(ipython and ipython.get_ipython(), "parent_header", None) or {}
    if not (cell := request.get("metadata", {}).get("cellId")):
        return []
    _, run = _made_by[board] = cell, request.get("header", {}).get("msg_id")
    return [old for old, made in list(_made_by.items()) if made[0] == cell and made[1] != run]
