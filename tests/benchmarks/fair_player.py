"""Fits the fair player's weights: ``python -m tests.benchmarks.fair_player casual microsoft``.

It climbs one weight at a time, by the wins on reshuffles of openings under the rules named, which
must share their weights. The rates that it prints last are from other deals.
"""

import itertools
import sys

import pyramid_widget as pw
from pyramid_widget.solver import fastest, reshuffles
from pyramid_widget.solver.piled import is_plainly_lost

DEALS = 400


def openings(names, series):
    views = (pw.Game(f"{series}#{i}", rules=names[i % len(names)]).view for i in itertools.count())
    return list(itertools.islice(itertools.filterfalse(is_plainly_lost, views), DEALS))


def win_rate(views, weights):
    reshuffles.WEIGHTS[reshuffles.weights_for(views[0].rules)] = weights
    wins = games = 0
    for i, view in enumerate(views):
        player = reshuffles.Reshuffles(view, fastest())
        player.batch = 64 if view.rules.passes == 1 and not view.rules.store else 12
        wins += player.fair(None, i % 50 * player.batch).bit_count()
        games += player.batch
    return wins / games


def main(*names):
    views, others = openings(names, "fit"), openings(names, "check")
    first = weights = reshuffles.WEIGHTS[reshuffles.weights_for(views[0].rules)]
    best = win_rate(views, weights)
    for stride in (8, 4, 2):
        for i, sign in itertools.product(range(len(weights)), (1, -1)):
            while True:
                tried = (*weights[:i], weights[i] + sign * stride, *weights[i + 1 :])
                if (rate := win_rate(views, tried)) <= best * 1.001:
                    break
                weights, best = tried, rate
        print(weights, f"{best:.2%}", flush=True)
    print(f"of hopeful openings: {win_rate(others, first):.2%} -> {win_rate(others, weights):.2%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
