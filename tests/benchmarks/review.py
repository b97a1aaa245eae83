"""Estimates, reviews and graded deals: ``python -m tests.benchmarks.review [part [count]]``.

The parts are ``openings``, ``reviews``, ``verdicts`` and ``deals``. Times are the processor's.
"""

import random
import sys
import time
from itertools import product
from statistics import mean, stdev
from unittest import mock

import pyramid_widget as pw
from pyramid_widget.coach import reviewing
from pyramid_widget.coach.reviewing import appraisal
from pyramid_widget.game import PRESETS
from pyramid_widget.solver import fastest
from pyramid_widget.solver.reshuffles import Reshuffles
from tests.helpers import part_played


def timed(work, *arguments, **options):
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def seconds(times):
    return f"{mean(times):.2f} s", f"{max(times):.2f} s"


def finished(seed, rules, strategy):
    game = pw.Game(seed, rules=rules)
    while game.status == "playing":
        game.play(strategy(game.view))
    return game


def warm():
    for rules in ("casual", "egypt"):
        pw.review(finished(0, rules, pw.strategies.greedy), progress=False)
        repr(pw.best_chance(part_played(9, rules), max_nodes=1))


def openings(count=40):
    """An opening's chance, printed with each move's."""
    warm()
    row("rules", "mean width", "where not exact", "mean", "worst", "worst in words")
    for rules in PRESETS:
        widths, times, glances = [], [], []
        for seed in range(count):
            view = pw.Game(f"opening#{seed}", rules=rules).view
            chance, took = timed(pw.best_chance, view)
            times.append(took + timed(repr, chance)[1])
            widths.append(100 * (chance.estimate[1] - chance.estimate[0]))
            glances.append(timed(reviewing.chance_in_words, view)[1])
        wide = mean([width for width in widths if width] or [0])
        row(rules, f"{mean(widths):.1f}", f"{wide:.1f}", *seconds(times), seconds(glances)[1])


def solver_luck(game):
    """The luck by the solver's measure. It averages 0, so subtracting it only removes noise."""

    def ceiling(view, move):
        if not view.unseen:
            return float(pw.best_chance(view).high)
        player = Reshuffles(view, fastest())
        return sum(player.solver(move, start).bit_count() for start in (0, 64)) / 128

    steps = zip(game.views, game.history, game.views[1:], strict=False)
    return sum(ceiling(b, None) - ceiling(a, move) for a, move, b in steps if a.unseen != b.unseen)


def average(values):
    return f"{mean(values):+.3f} ± {1.96 * stdev(values) / len(values) ** 0.5:.3f}"


def reviews(count=40, names=tuple(PRESETS), strategies=("greedy", "expert")):
    """Whole games. A game's luck would average 0 if every chance were exact."""
    warm()
    row("rules", "player", "mean", "worst", "exact rows", "mistakes", "luck", "less the solver's")
    for rules, name in product(names, strategies):
        games = [finished(f"luck#{i}", rules, getattr(pw.strategies, name)) for i in range(count)]
        found, times = zip(*(timed(pw.review, g, progress=False) for g in games), strict=True)
        steps = [step for each in found for step in each.steps]
        luck = [sum(step.luck for step in each.steps) for each in found]
        row(
            *(rules, name, *seconds(times), f"{mean(step.exact for step in steps):.0%}"),
            f"{sum(step.verdict == 'mistake' for step in steps) / count:.2f}",
            average(luck),
            average([ours - solver_luck(game) for ours, game in zip(luck, games, strict=True)]),
        )


def verdicts(count=60):
    """Estimates and verdicts from reshuffles alone, where the exact chances can check them."""
    warm()
    row("rules", "positions", "covered", "mean shortfall", "moves", "called mistakes", "wrongly")
    for rules, unseen in (("classic", 12), ("casual", 9), ("microsoft", 8), ("egypt", 6)):
        covered, short, called, moves = [], [], [], 0
        for seed in range(count):
            game = part_played(unseen, rules, f"verdict{seed}")
            exact = pw.best_chance(game, max_nodes=500_000)
            if not exact.after or any(after.exact is None for after in exact.after.values()):
                continue
            low, high = pw.best_chance(game, max_nodes=1).estimate
            covered.append(low <= float(exact.exact) <= high)
            for move in random.Random(seed).sample(game.legal_moves, min(len(exact.after), 4)):
                trial = game.view.sample_game(seed)
                trial.play(move)
                with mock.patch.object(appraisal, "quick_chance", return_value=None):
                    found = pw.review(trial, progress=False)
                moves += 1
                short.append(float(exact.exact) - found.opening)
                if better := found.steps[0].better:
                    called.append(exact.after[better].exact <= exact.after[move].exact)
        row(
            rules, len(covered), sum(covered), f"{mean(short):.3f}", moves, len(called), sum(called)
        )


def deals(count=20):
    """With nothing compiled, unless a long search starts a compile."""
    row("rules", *(f"{name}: mean, worst" for name in reviewing.DIFFICULTIES))
    for rules in PRESETS:
        times = [
            [timed(pw.winnable_game, rules, seed, difficulty)[1] for seed in range(count)]
            for difficulty in reviewing.DIFFICULTIES
        ]
        row(rules, *(", ".join(seconds(each)) for each in times))


if __name__ == "__main__":
    for part in sys.argv[1:2] or ("deals", "openings", "reviews", "verdicts"):
        globals()[part](*map(int, sys.argv[2:]))
