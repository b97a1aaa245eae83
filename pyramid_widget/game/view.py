"""Released pickles name ``View`` by this path. It now lives beside ``Game``."""

from .game import View as View
