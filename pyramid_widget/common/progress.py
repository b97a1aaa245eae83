"""The progress bar of any long job."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm.std import tqdm


def progress_bar(label: str, total: int, unit: str, shown: bool, leave: bool = False) -> tqdm[Any]:
    """A bar that appears once the job has taken a second, and stays afterwards with ``leave``."""
    from tqdm.std import tqdm

    if sys.platform == "emscripten":
        tqdm.monitor_interval = 0  # its monitor is a thread
    return tqdm(None, label, total, leave, sys.stdout, unit=f" {unit}", delay=1, disable=not shown)
