"""What the panels have in common."""

from __future__ import annotations

from ...game import Move
from ..state import BoardState


class Panel:
    """One board's side of a panel. Its methods that are marked ``@gesture`` answer the page."""

    #: Its file's name, and its key in the table that the page gets.
    name: str
    #: Whether ``controls=`` can leave it out, which refuses its gestures too.
    is_control = True
    #: Whether its gestures mean the same on any deal.
    outlasts_deals = False

    def __init_subclass__(cls) -> None:
        cls.name = cls.__module__.rpartition(".")[2]

    def __init__(self, state: BoardState) -> None:
        self.state = state

    def describe(self) -> object:
        """Its contents. The annotation of what this returns becomes its twin's type."""
        raise NotImplementedError

    def follow(self, new_deal: bool) -> None:
        """Take note that the game has moved."""

    def check(self, move: Move) -> None:
        """Refuse one of the player's moves, by raising ``IllegalMoveError``."""

    def prepare(self) -> None:
        """Do what must be done before the page is sent another table."""
