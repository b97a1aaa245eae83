"""The labs' exercises, a file a lab. Importing them fills ``EXERCISES``.

Notebooks that have been handed out call exercises by name, so none may change its meaning or its
positions. A changed question takes a new name. An exercise's first mistake is its target.
"""

from . import lab1, lab2, lab3, lab4, lab5, lab6, lab7, lab8

__all__ = ["lab1", "lab2", "lab3", "lab4", "lab5", "lab6", "lab7", "lab8"]
