"""The labs' exercises, a file a lab. Importing this package finds them, and fills the catalog.

Notebooks that have been handed out call exercises by name or by number, so none may change its
meaning, its positions or its number. A changed question takes a new name, and the lab's next
number: they are numbered in their file's order. An exercise's first mistake is its target.
"""

import pkgutil
from importlib import import_module

for _module in pkgutil.iter_modules(__path__):
    import_module(f".{_module.name}", __name__)
