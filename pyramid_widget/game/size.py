"""How large a game is. Everything outside the solver's kernels reads that from here."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from .cards import DECK, RANK_WORDS, Card

#: A deck with fewer than four suits has the first so many of these.
SUIT_ORDER = "shdc"


class Size(NamedTuple):
    """A game's pyramid and deck. ``rules.size`` gives it.

    >>> size = Size(rows=3, ranks=5, suits=2)
    >>> size.cards, size.places, size.stock, size.lone_name, size.deck[:4]
    (10, 6, 4, 'five', ('Ah', 'As', '2h', '2s'))
    """

    rows: int
    #: The highest rank. Pairs total it, and a card of that rank goes alone.
    ranks: int
    suits: int

    @property
    def deck(self) -> tuple[Card, ...]:
        """The cards before they are shuffled: by rank, and then clubs, diamonds, hearts, spades."""
        return _deck(self.ranks, self.suits)

    @property
    def cards(self) -> int:
        """How many cards the deck has."""
        return self.ranks * self.suits

    @property
    def places(self) -> int:
        """How many of them are dealt into the pyramid."""
        return self.rows * (self.rows + 1) // 2

    @property
    def stock(self) -> int:
        """How many are left over, for the stock or the columns."""
        return self.cards - self.places

    @property
    def row_starts(self) -> tuple[int, ...]:
        """How many cards are dealt before each row, and last, before the stock."""
        return tuple(row * (row + 1) // 2 for row in range(self.rows + 1))

    @property
    def lone_name(self) -> str:
        """What the card that goes alone is called: "king" in the full game."""
        return RANK_WORDS[self.ranks - 1]

    def lacks(self, card: Card) -> str | None:
        """Words that say why a card is not in this deck, or ``None`` if it is."""
        if card in self.deck:
            return None
        return f"{card} is not in this deck, which runs {self.span}"

    @property
    def span(self) -> str:
        """The deck in words, such as "from ace to five in spades and hearts"."""
        suits = ("spades", "spades and hearts", "spades, hearts and diamonds", "four suits")
        return f"from ace to {self.lone_name} in {suits[self.suits - 1]}"


FULL = Size(rows=7, ranks=13, suits=4)


@cache
def _deck(ranks: int, suits: int) -> tuple[Card, ...]:
    return tuple(card for card in DECK if card.rank <= ranks and card.suit in SUIT_ORDER[:suits])


def check_size(size: Size) -> None:
    """Refuse a size that cannot be played, and name those that can."""
    if not 2 <= size.rows <= FULL.rows:
        raise ValueError(f"rows must be from 2 to {FULL.rows}, not {size.rows}")
    if size.ranks not in range(3, FULL.ranks + 1, 2):
        raise ValueError(
            f"ranks must be 3, 5, 7, 9, 11 or 13, not {size.ranks}: pairs total the highest rank, "
            "and if it were even, one rank would pair with itself"
        )
    if not 1 <= size.suits <= FULL.suits:
        raise ValueError(f"suits must be from 1 to {FULL.suits}, not {size.suits}")
    if not 1 <= size.stock <= FULL.stock:
        choices = []
        for suits in range(FULL.suits, 0, -1):
            if ranks := [str(s.ranks) for s in sizes() if (s.rows, s.suits) == (size.rows, suits)]:
                listed = " or ".join(filter(None, [", ".join(ranks[:-1]), ranks[-1]]))
                choices.append(f"suits={suits} with ranks={listed}")
        raise ValueError(
            f"ranks={size.ranks} and suits={size.suits} make {size.cards} cards, but "
            f"rows={size.rows} needs {size.places} for the pyramid and 1 to {FULL.stock} over. "
            f"With {size.rows} rows, choose {'; '.join(choices)}"
        )


def sizes() -> list[Size]:
    """Every size that can be played."""
    every = (
        Size(rows, ranks, suits)
        for rows in range(2, FULL.rows + 1)
        for ranks in range(3, FULL.ranks + 1, 2)
        for suits in range(1, FULL.suits + 1)
    )
    return [size for size in every if 1 <= size.stock <= FULL.stock]
