"""The names in pickles, which must outlast any move between modules.

A pickle names each class by its module. A new one names ``pyramid_widget`` itself, and a released
one's modules all answer for every name. So moving a class, or a module, needs no edit here.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

#: The classes that pickles hold, other than the public ones, by the package that defines them.
INNER = {
    "common": "Interval",
    "game": "Moves Picture Pile Place Pyramid Size Talon",
    "coach": "Check Figures Mistake Mistakes RankedMove Step Worth",
    "odds": "Branch Deck MeanInterval Node TooLargeError",
    "simulation": "Deals Riffle",
    "widget": "Prediction Predictions",
    "course": "Asked",
}
#: The modules that the pickles of versions up to 0.2 name. No later release adds to them.
RELEASED = {
    "common": "proportions",
    "game": "cards errors game moves places pyramid rules size talon text.picture view",
    "solver": "chances hints scoring solving",
    "coach": "graded_deals ranking reviewing.reviews reviewing.steps",
    "odds": "answers distributions extremes game_nodes game_trees intervals joints limits "
    "questions sampling space trees variables vocabulary",
    "simulation": "comparing deals pooling running runs shuffles strategy_games tournaments "
    "winning",
    "study": "advice batches comparing deals intervals pooling reviewing.grading "
    "reviewing.reviews reviewing.steps running runs shuffles strategies strategy_games "
    "tournaments winning",
    "journal": "reading",
    "widget": "board journal predictions",
    "course": "checking exercises gradebooks grading keys names",
}
#: The module that defines each thing whose ``__module__`` is now the package.
HOMES: dict[Any, str] = {}


def _inner_class(package: str, name: str) -> type:
    for path, module in list(sys.modules.items()):
        found = vars(module).get(name) if path.startswith(f"{package}.") else None
        if isinstance(found, type) and found.__module__.startswith(package):
            return found
    raise ImportError(f"pickles hold the class {name}, so {package} must define and import it")


def _answer_for(module: ModuleType, things: dict[str, Any]) -> None:
    """Have a module give these things when it is asked for a name that it lacks."""

    def find(name: str) -> Any:
        if name not in things:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return things[name]

    vars(module)["__getattr__"] = find


def settle_names(root: ModuleType) -> None:
    """Have new pickles name the package, and let released ones open."""
    public = {name: getattr(root, name) for name in root.__all__}
    del public["strategies"]
    inner = {
        name: _inner_class(f"{root.__name__}.{package}", name)
        for package, names in INNER.items()
        for name in names.split()
    }
    strategies = {name: getattr(root.strategies, name) for name in root.strategies.__all__}
    for name, strategy in strategies.items():
        strategy.__qualname__ = f"strategies.{name}"
    things = public | inner | strategies
    for thing in things.values():
        HOMES.setdefault(thing, thing.__module__)
        thing.__module__ = root.__name__
    _answer_for(root, inner)

    for package, modules in RELEASED.items():
        for module in modules.split():
            path = f"{root.__name__}.{package}.{module}"
            try:
                import_module(path)
            except ModuleNotFoundError:
                sys.modules[path] = ModuleType(path)
            _answer_for(sys.modules[path], things)
