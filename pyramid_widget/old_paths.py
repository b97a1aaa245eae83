"""Keeps the module paths of earlier releases importable, because pickles and programs name them."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

_SIMULATION = (
    "comparing deals pooling result_files running runs shuffles strategy_games tournaments"
)
#: Each old module, and where its classes and functions are now.
MOVED = {
    **{f"study.{name}": f"simulation.{name}" for name in _SIMULATION.split()},
    "study.advice": "coach",
    "study.batches": "simulation",
    "study.intervals": "common.proportions",
    "study.reviewing": "coach",
    "study.reviewing.grading": "coach",
    "study.reviewing.reviews": "coach",
    "study.reviewing.steps": "coach",
    "study.strategies": "coach.strategies",
    "study.winning": "simulation.winning",
    "odds.playing": "odds.played_events",
    "widget.journal": "journal",
}


class _OldPaths(Loader):
    """Finds and loads a stand-in for an old module, which looks each name up in the new one."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, path = name.partition(".")
        known = package == __package__ and path in MOVED
        return ModuleSpec(name, self, is_package=True) if known else None

    def exec_module(self, module: ModuleType) -> None:
        new = import_module(f".{MOVED[module.__name__.partition('.')[2]]}", __package__)
        vars(module).update({k: v for k, v in vars(new).items() if k == "__all__" or k[:2] != "__"})


sys.meta_path.append(_OldPaths())
