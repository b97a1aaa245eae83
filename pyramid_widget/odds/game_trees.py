"""The tree of a game's choices and chances, with the exact chance of a win at each node."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape
from itertools import islice
from string import ascii_uppercase
from typing import TYPE_CHECKING, Literal

from ..common.messages import quote, whole_number
from ..game import (
    RANK_WORDS,
    Game,
    Move,
    View,
    card_label,
    caveats,
    rank_label,
    talon_of,
    view_for_help,
    view_of,
)
from ..solver import Chance, best_chance
from .answers import Exact, headline
from .drawings import GameTreeDrawing, branch_words, node_words

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: A fork with more outcomes than this is not valued, since no merging would make it readable.
_MOST_OUTCOMES = 150
_LONGEST_LABEL = 26
#: The most leaves and levels that can be read.
MOST_LEAVES, MOST_LEVELS = 80, 12
#: How much is drawn of a game whose result is certain from the start, unless a depth is given.
_LEAVES_IF_CERTAIN = 20


@dataclass(eq=False, repr=False)
class Node:
    """A point in a game tree.

    Attributes:
        kind: ``"choice"``, ``"chance"``, or for a leaf ``"end"``.
        value: the best fair chance of a win from here.
        view: the position. At a chance node, it is the one before the cards turn up.
        name: a fork's letter. A leaf has one only if it repeats that fork's position.
        branches: each has a ``label``, a ``probability`` if it is left to chance, whether it is a
            ``best`` choice, and the ``node`` that it leads to.
    """

    value: Fraction
    view: View
    #: At a chance node, the move that turns the cards up.
    move: Move | None = None
    name: str = ""
    branches: list[Branch] = field(default_factory=list)
    #: For a leaf, the fork whose position it repeats.
    repeats: Node | None = None

    @property
    def kind(self) -> Literal["choice", "chance", "end"]:
        """What happens here."""
        return "end" if not self.branches else "chance" if self.move else "choice"

    def walk(self) -> Iterator[Node]:
        """It and the nodes beyond it, as they are drawn from the top."""
        yield self
        for branch in self.branches:
            yield from branch.node.walk()

    def __repr__(self) -> str:
        return f"<{' '.join(filter(None, [self.kind, self.name]))}: {self.value}>"


@dataclass(eq=False)
class Branch:
    """A move or the turn of a card, with the forced moves that follow it."""

    label: str
    node: Node
    probability: Fraction | None = None
    best: bool = False
    forced: tuple[str, ...] = ()
    #: How many moves or outcomes it stands for. Its node has the position after the first.
    merged: int = 1


class Grower:
    """Adds levels to a tree. Each position is drawn once, where it comes soonest."""

    def __init__(self, view: View) -> None:
        self._chances: dict[View, Chance] = {}
        self._forks: dict[Hashable, Node] = {}
        value = self._value(view)
        #: Whether a branch ends once its result is certain. It cannot if the start's already is.
        self.stops_when_certain = 0 < value < 1
        #: The forced moves that lead to the first fork.
        self.trunk = self._branch("", value, view)
        self._tips = [self.trunk.node]

    def _value(self, view: View, move: Move | None = None) -> Fraction:
        if not view.legal_moves:
            return Exact(view.status == "won")
        if view not in self._chances:
            self._chances[view] = best_chance(view)
        exact = (self._chances[view].after[move] if move else self._chances[view]).exact
        if exact is None:
            raise ValueError(
                "this position is too large for its chances to be worked out exactly, so it has "
                "no tree at any depth. Play on until fewer cards are unseen, or take a small game, "
                "such as Rules(rows=3, suits=2). best_chance(game) gives an estimate"
            )
        return Exact(exact)

    def _ends(self, value: Fraction, view: View) -> bool:
        return not view.legal_moves or (self.stops_when_certain and value in (0, 1))

    def _branch(self, label: str, value: Fraction, view: View, move: Move | None = None) -> Branch:
        """The branch that makes a move, if one is given, and then any that are forced."""
        forced: list[str] = []
        while True:
            if move:
                first, *others = islice(view.outcomes(move, by="rank"), 2)
                if others:
                    break
                view, move = first[1], None
            if self._ends(value, view) or view.legal_moves[1:]:
                break
            move = view.legal_moves[0]
            forced.append(_move_words(move))
        return Branch(label, Node(value, view, move), forced=tuple(forced))

    def _choices(self, node: Node) -> list[Branch]:
        branches = []
        for move in node.view.legal_moves:
            branch = self._branch(_move_words(move), self._value(node.view, move), node.view, move)
            branch.best = 0 < branch.node.value == node.value
            branches.append(branch)
        return branches

    def _turns(self, node: Node, move: Move) -> list[Branch]:
        """A branch for each outcome, or none if they are far too many to draw."""
        outcomes = list(islice(node.view.outcomes(move, by="rank"), _MOST_OUTCOMES + 1))
        if len(outcomes) > _MOST_OUTCOMES:
            return []
        branches, count = [], talon_of(node.view).reveals(move)
        for probability, view in outcomes:
            ranks = [card.rank for card in view.turned[-count:]]
            label = "-".join(map(rank_label, ranks)) if count > 1 else RANK_WORDS[ranks[0] - 1]
            value = node.value if node.value in (0, 1) else self._value(view)
            branch = self._branch(label, value, view)
            branch.probability = Exact(probability)
            branches.append(branch)
        return branches

    def _merged(self, branches: list[Branch]) -> list[Branch]:
        """One branch for all that surely win, and one for all that surely lose."""
        groups: dict[object, list[Branch]] = {}
        for branch in branches:
            certain = self.stops_when_certain and branch.node.value in (0, 1)
            groups.setdefault(branch.node.value if certain else branch, []).append(branch)
        for first, *others in groups.values():
            if others:
                label = " or ".join(branch.label for branch in [first, *others])
                if len(label) > _LONGEST_LABEL and others[1:]:
                    label = f"{first.label} or any of {len(others)} more"
                first.label, first.merged = label, 1 + len(others)
                if first.probability:
                    first.probability += sum(branch.probability or 0 for branch in others)
        return [group[0] for group in groups.values()]

    @property
    def is_whole(self) -> bool:
        """Whether no leaf could grow."""
        return not self._open_tips()

    def _open_tips(self) -> list[Node]:
        for node in self._tips:
            node.repeats = self._forks.get(_key(node))
        return [n for n in self._tips if not n.repeats and not self._ends(n.value, n.view)]

    def grow(self, most_leaves: int) -> bool:
        """Add a level and say so, unless the tree would then have more leaves than this."""
        leaves = sum(not node.branches for node in self.trunk.node.walk())
        grown: dict[Hashable, tuple[Node, list[Branch]]] = {}
        tips = self._open_tips()
        for node in tips:
            if _key(node) not in grown:
                branches = self._turns(node, node.move) if node.move else self._choices(node)
                branches = self._merged(branches)
                grown[_key(node)] = node, branches
                leaves += len(branches) - 1
                if not branches or leaves > most_leaves:
                    return False
        for key, (node, branches) in grown.items():
            self._forks[key], node.branches = node, branches
        fresh = [branch.node for _, branches in grown.values() for branch in branches]
        self._tips = [node for node in tips if not node.branches] + fresh
        self._tips = self._open_tips()
        return True


def _key(node: Node) -> Hashable:
    """Equal where play goes on alike. A move is told by its place in the list, not by its suits."""
    return node.view.key, node.move and node.view.legal_moves.index(node.move)


def _move_words(move: Move) -> str:
    cards = "+".join(map(card_label, move.cards))
    return cards if move.kind == "remove" else f"{move.kind} {cards}".strip()


class GameTree:
    """What ``game_tree`` returns. A notebook draws it, and ``print`` gives it as an outline.

    Attributes:
        value: the best fair chance of a win, as a ``Fraction``.
        root: the first node. A node has a ``kind``, a ``value``, a ``view`` and ``branches``.
        nodes: a dict of the choice and chance nodes, by their letters.
        depth: how many forks the longest branch passes through.
    """

    #: What it says first, if it is not whole.
    _part = ""

    def __init__(self, view: View, depth: int | None, values: bool) -> None:
        grower, self.depth = Grower(view), 0
        asked = depth is not None or grower.stops_when_certain
        while not grower.is_whole and self.depth != depth:
            most = MOST_LEAVES if asked or not self.depth else _LEAVES_IF_CERTAIN
            if self.depth < MOST_LEVELS and grower.grow(most):
                self.depth += 1
            elif asked or not self.depth:
                fits = f"depth={self.depth}" if self.depth else "not even depth=1"
                raise ValueError(
                    f"this tree is too large to read, with over {MOST_LEAVES} leaves or "
                    f"{MOST_LEVELS} levels: {fits} would fit"
                )
            else:
                break
        self._trunk, self._values = grower.trunk, values
        self.root: Node = grower.trunk.node
        self.value: Fraction = self.root.value
        forks = [node for node in self.root.walk() if node.branches]
        letters = (f"{letter}{lap}" for lap in ("", 2, 3, 4) for letter in ascii_uppercase)
        self.nodes: dict[str, Node] = dict(zip(letters, forks, strict=False))
        for name, node in self.nodes.items():
            node.name = name
        for node in self.root.walk():
            node.name = node.repeats.name if node.repeats else node.name
        self._notes = list(caveats(view))
        if not grower.is_whole:
            reach = "fork" if self.depth == 1 else f"{self.depth} forks"
            why = "" if asked else ", since the result is certain from the start"
            self._part = f"Only a part of the tree is drawn, as far as the first {reach}{why}. "

    def _heading(self) -> str:
        if self._values:
            task = f"The best fair player's chance to win is {headline(self.value, True)}."
        else:
            task = "Fill in the chance to win at each node, working from the leaves to the root."
        return self._part + task

    def _legend(self) -> list[str]:
        legend = (
            "A square is a choice, and is worth its best branch"
            + (", which is drawn thick" if self._values else "")
            + ". A circle is a turn of the cards, and is worth the average of its branches, "
            "weighted by their probabilities. Moves after a comma are forced."
        )
        return [legend, *self._notes] if self.nodes else self._notes

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the tree with matplotlib, as for a slide or a handout."""
        drawing = GameTreeDrawing(self._trunk, self._values)
        return drawing.plot([self._heading()], self._legend(), ax)

    def _outline(self, branch: Branch, first: str, rest: str) -> Iterator[str]:
        node, label = branch.node, branch_words(branch)
        name = {"choice": f"[{node.name}] ", "chance": f"({node.name}) ", "end": ""}[node.kind]
        if branch.best and self._values:
            label += " *"
        if label:
            label += " → "
        yield first + label + name + node_words(branch, self._values)
        for each in node.branches:
            fork, below = ("└ ", "  ") if each is node.branches[-1] else ("├ ", "│ ")
            yield from self._outline(each, rest + fork, rest + below)

    def __repr__(self) -> str:
        lines = [self._heading(), *self._outline(self._trunk, "", "")]
        if self.nodes:
            best = ", * a best move" if self._values else ""
            lines.append(f"[ ] is a choice, ( ) a turn of the cards{best}.")
        return "\n".join(lines + self._notes)

    def _repr_html_(self) -> str:
        drawing = GameTreeDrawing(self._trunk, self._values, pictures=True)
        outline = "\n".join(self._outline(self._trunk, "", ""))
        legend = f'<div style="max-width:60em">{escape(" ".join(self._legend()))}</div>'
        return f"<div>{escape(self._heading())}</div>{drawing.with_pictures(outline)}{legend}"


def game_tree(game: Game | View, depth: int | None = None, *, values: bool = True) -> GameTree:
    """The choices and chances that lie ahead of a fair player, with the exact value of each.

    Cards that can turn up are merged by rank, and forced moves are folded into their branch. A
    branch ends where the result is certain, or where it repeats a position drawn elsewhere.

    Args:
        game: a game, a board or a view. The order of the unseen cards is not used. A game in play
            is marked as helped.
        depth: how many forks to follow, or ``None`` for the whole tree. A leaf that is cut short
            carries its best chance.
        values: ``False`` makes a worksheet, with the forks' values and the best moves left out.

    Raises:
        ValueError: if the tree is too large to read, with the depth that would fit.

    >>> game_tree(Game.from_position("4 / 6 7 / 9 4 9", stock="4 6 7 9")).value
    Fraction(11, 12)
    """
    if depth is not None:
        depth = whole_number("depth", depth, other=", or None for the whole tree")
    if values not in (True, False):
        raise ValueError(f"values must be True or False, not {quote(values)}")
    tree = GameTree(view_of(game), depth, bool(values))
    view_for_help(game)
    return tree
