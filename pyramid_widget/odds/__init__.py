"""Events about the unseen cards, and their exact probabilities."""

from .answers import Answer, headline as headline
from .distributions import Distribution, Sample
from .game_trees import GameTree, game_tree
from .joints import Joint, Tree, joint, tree
from .moments import covariance, expectation, variance
from .played import played_event as played_event
from .plots import Chart as Chart, add_chart as add_chart
from .questions import distribution, probability, sample, values_over as values_over
from .space import deck, ranks_that_pair as ranks_that_pair
from .terms import limited as limited
from .variables import (
    Event,
    Variable,
    as_event as as_event,
    as_variable as as_variable,
    asks_who_wins as asks_who_wins,
    key_of as key_of,
    maximum,
    minimum,
    words_for as words_for,
)
from .vocabulary import card_at, count, draws_until, next_card, next_pairs, next_rank, open_removals

__all__ = [
    "Answer",
    "Distribution",
    "Event",
    "GameTree",
    "Joint",
    "Sample",
    "Tree",
    "Variable",
    "card_at",
    "count",
    "covariance",
    "deck",
    "distribution",
    "draws_until",
    "expectation",
    "game_tree",
    "joint",
    "maximum",
    "minimum",
    "next_card",
    "next_pairs",
    "next_rank",
    "open_removals",
    "probability",
    "sample",
    "tree",
    "variance",
]
