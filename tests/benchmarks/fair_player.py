"""Fits the fair player's weights: ``python -m tests.benchmarks.fair_player casual microsoft``.

An evolution strategy moves them toward the variants that win most reshuffles of fresh openings,
under the rules named, which must share their weights. The rates printed are from other deals.
"""

import itertools
import sys

import numpy as np

import pyramid_widget as pw
from pyramid_widget.solver import reshuffles
from pyramid_widget.solver.reshuffles import is_plainly_lost

ROUNDS, VARIANTS = 60, 16


def openings(names, series, count):
    views = (pw.Game(f"{series}#{i}", rules=names[i % len(names)]).view for i in itertools.count())
    return list(itertools.islice(itertools.filterfalse(is_plainly_lost, views), count))


def win_rate(views, weights):
    reshuffles.WEIGHTS[reshuffles.weights_for(views[0].rules)] = [round(w) for w in weights]
    players = (reshuffles.Reshuffles(view, 2048) for view in views)
    return np.mean([player.play(None, range(48)).won.bit_count() / 48 for player in players])


def main(*names):
    others, rng = openings(names, "check", 1000), np.random.default_rng(1)
    weights = np.array(reshuffles.WEIGHTS[reshuffles.weights_for(others[0].rules)], float)
    spread = np.array([20] * 6 + [2] + [8] * 9)
    print(f"{win_rate(others, weights):.2%} of hopeful openings at first")
    deals = 80 if win_rate(others, weights) > 0.1 else 300
    for turn in range(1, ROUNDS + 1):
        views = openings(names, f"fit{turn}", deals)
        variants = weights + spread * rng.standard_normal((VARIANTS, len(weights)))
        ranked = np.argsort([win_rate(views, variant) for variant in variants])
        weights += (1 - 0.7 * turn / ROUNDS) * (variants[ranked[-5:]].mean(0) - variants.mean(0))
        if turn % 20 == 0:
            print(tuple(map(round, weights)), f"{win_rate(others, weights):.2%}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
