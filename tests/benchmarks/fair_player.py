"""Fits weights: ``python -m tests.benchmarks.fair_player PLAYER PRESET [ROUNDS]``.

The player is ``quick``, the judge's, whose weights serve the preset's family of rules; or it is
``weighted``, for that strategy's defaults. An evolution strategy moves the weights toward the
variants that win most. No benchmark uses its deals, and the rates printed are from yet others.
"""

import sys

import numpy as np

import pyramid_widget as pw
from pyramid_widget import solver
from pyramid_widget.game import PRESETS
from pyramid_widget.solver.reshuffles import WEIGHTS, weights_for

#: How far each weight varies, on a scale where a removal is worth about 100.
SPREAD = dict.fromkeys(solver.FEATURES, 10) | {"wins": 0, "removes": 25, "unblocks": 3}
OF_THE_STORE = "stores", "frees_store", "stored_partners"
#: The quick player has the easier game, which sees all that these do.
OF_NO_USE_TO_IT = "strands", "delays_pair"


def quick(rules):
    """Its weights, and its wins on reshuffles of pyramids that some stock can win."""
    views = [pw.winnable_game(rules, f"fit{i}").view.sample_game(0).view for i in range(1000)]
    games = 48 if weights_for(rules).startswith("one pass") else 8

    def win_rate(weights, turn):
        WEIGHTS[weights_for(rules)] = weights
        chosen = views[600:] if turn is None else views[turn % 3 : 600 : 3]
        numbers = range(48) if turn is None else range(48 * turn, 48 * turn + games)
        won = [solver.Reshuffles(view, 512).play(None, numbers).won.bit_count() for view in chosen]
        return np.mean(won) / len(numbers)

    return WEIGHTS[weights_for(rules)], win_rate


def weighted(rules):
    """Its weights in hundredths, and its wins on whole deals."""

    def win_rate(weights, turn):
        strategy = pw.strategies.weighted(**dict(zip(solver.FEATURES, weights, strict=True)))
        deals = 100_000 if turn is None else 12_000
        return pw.simulate(strategy, deals, rules, seed=f"fit{turn}", progress=False).win_rate

    return [100 * weight for weight in pw.strategies.weighted().weights.values()], win_rate


def main(player, preset, rounds=60):
    rules, rounds, rng = PRESETS[preset], int(rounds), np.random.default_rng(1)
    start, win_rate = {"quick": quick, "weighted": weighted}[player](rules)
    fixed = [
        *(() if rules.store else OF_THE_STORE),
        *(OF_NO_USE_TO_IT if player == "quick" else ()),
    ]
    spread = np.array([0 if name in fixed else SPREAD[name] for name in solver.FEATURES])
    weights = np.array(start, float)
    for turn in range(rounds + 1):
        if turn % 20 == 0 or turn == rounds:
            whole = tuple(map(round, weights))
            print(whole, f"{win_rate(whole, None):.2%}", flush=True)
        steps = spread * rng.standard_normal((8, len(weights)))
        variants = weights + np.vstack([steps, -steps])
        ranked = np.argsort([win_rate(tuple(map(round, each)), turn) for each in variants])
        weights += (1.2 - 0.9 * turn / rounds) * (variants[ranked[-5:]].mean(0) - weights)


if __name__ == "__main__":
    main(*sys.argv[1:])
