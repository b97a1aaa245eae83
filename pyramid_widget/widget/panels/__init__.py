"""The board's panels. Each has a file here, and a twin of the same name in ``js/src/panels``."""

from importlib import import_module

from ..state import Panel as Panel

#: In the order of their buttons on the bar.
NAMES = (
    "new",
    "forecast",
    "room",
    "practice",
    "review",
    "odds",
    "moves",
    "today",
    "games",
    "piles",
    "options",
    "help",
)
PANELS: list[type[Panel]] = [
    getattr(import_module(f".{name}", __name__), f"{name.capitalize()}Panel") for name in NAMES
]
