"""Check the published win rates, and measure each preset.

    python -m tests.benchmarks.evidence [presets] [published]

The published rates are from solitairewinrates.com/Pyramid.html, on 100 million deals each.
"""

import sys

import pyramid_widget as pw
from pyramid_widget.game.rules import PRESETS

PUBLISHED = {
    ("pyramid", 1, False): 0.0902,
    ("pyramid", 1, True): 0.2277,
    ("deck", 1, False): 0.0680,
    ("deck", 1, True): 0.1592,
    ("pyramid", None, False): 0.6687,
    ("pyramid", None, True): 0.8315,
}
COMMON = {"seed": "evidence", "n_jobs": -1, "progress": False}


def cell(runs):
    undecided = f", {runs.unknown} undecided" if runs.unknown else ""
    low, high = runs.interval
    digits = 2 if runs.win_rate > 0.001 else 3
    return f"{runs.win_rate:.{digits}%} ({low * 100:.{digits}f}–{high * 100:.{digits}f}{undecided})"


def replayed_wins(study):
    """How many of a study's winnable deals ``Game`` itself calls won, after the solver's line."""
    frame, wins = study.to_frame(), 0
    for seed in frame.seed[frame.won]:
        game = pw.Game(seed, rules=study.rules)
        game.play(pw.solve(game).moves)
        wins += game.status == "won"
    return wins


def published():
    print("| goal | passes | overlap | published | measured | wins replayed |")
    print("| --- " * 6 + "|")
    for (goal, passes, overlap), rate in PUBLISHED.items():
        study = pw.winnability(100_000, pw.Rules(passes, True, overlap, goal), **COMMON)
        options = f"{goal} | {passes or 'no limit'} | {'yes' if overlap else 'no'}"
        agrees = rate in study.interval
        replayed = "" if agrees else f"{replayed_wins(study):,} of {study.wins:,}"
        measured = f"{cell(study)} {'✓' if agrees else '✗'}"
        print(f"| {options} | {rate:.2%} | {measured} | {replayed} |", flush=True)


def presets():
    print("| preset | can be won | `greedy` | `random` |\n" + "| --- " * 4 + "|")
    for preset in PRESETS:
        solved = 10_000 if preset in ("egypt", "giza", "tut") else 100_000
        results = [
            pw.winnability(solved, preset, **COMMON),
            pw.simulate(pw.strategies.greedy, 100_000, preset, **COMMON),
            pw.simulate(pw.strategies.random, 100_000, preset, **COMMON),
        ]
        print(f"| `{preset}` | {' | '.join(map(cell, results))} |", flush=True)


if __name__ == "__main__":
    for table in sys.argv[1:] or ("presets", "published"):
        {"presets": presets, "published": published}[table]()
