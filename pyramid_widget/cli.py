"""The ``pyramid-widget`` command."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from pathlib import Path

from .course import copy_notebooks
from .solver import warm_in_background


def main() -> None:
    """Copy the notebooks to a folder, and open JupyterLab there."""
    parser = argparse.ArgumentParser(
        prog="pyramid-widget",
        description="Copy the notebooks to a folder, never overwriting one, and open JupyterLab.",
        epilog="Other options go to JupyterLab, written as --port=9000 or --no-browser.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder", nargs="?", default="pyramid-notebooks", help="default: %(default)s"
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument("--solutions", action="store_true", help="copy the labs with solutions")
    parser.add_argument("--lite", action="store_true", help="copy for a JupyterLite site, and stop")
    options, others = parser.parse_known_args()
    stop = options.copy_only or options.lite
    if stray := [word for word in others if stop or not word.startswith("-")]:
        parser.error(f"unrecognized arguments: {' '.join(stray)}")
    if options.folder.isdigit() and "--port" in others:
        parser.error(f"write --port={options.folder}")
    folder = Path(options.folder).expanduser().resolve()
    try:
        written = copy_notebooks(folder, options.solutions, options.lite)
    except OSError as error:
        reason = "it is a file" if folder.is_file() else error.strerror
        parser.exit(1, f"pyramid-widget: cannot copy the notebooks to {folder}: {reason}\n")
    print(f"The notebooks are in {folder} ({len(written)} new, none overwritten).", flush=True)
    if not stop:
        _open_lab(folder, others)


def _open_lab(folder: Path, options: list[str]) -> None:
    # These are for this run alone: none of the user's settings is written.
    defaults = {
        "--ServerApp.root_dir": folder,
        "--LabApp.default_url": "/lab/tree/play.ipynb",
    }
    given = {option.partition("=")[0] for option in options}
    ours = [f"{name}={value}" for name, value in defaults.items() if name not in given]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        print("You are root, so JupyterLab is started with --allow-root.", flush=True)
        ours.append("--allow-root")
    warm_in_background()
    command = [sys.executable, "-m", "pyramid_widget.server", *ours, *options]
    if os.name == "posix":
        os.execv(sys.executable, command)  # so that Ctrl+C reaches JupyterLab alone
    sys.exit(subprocess.call(command))
