"""The errors that bad moves, deals and files raise. All are ``ValueError``s."""


class IllegalMoveError(ValueError):
    """The move can be read, but the rules forbid it here. The message names the rule."""


class InvalidMoveError(ValueError):
    """The text is not a card or a move at all."""


class InvalidDealError(ValueError):
    """A typed deal or position is wrong. The message lists every problem."""


class InvalidSaveError(ValueError):
    """A saved game, game code or result file cannot be opened. The message says where."""
