"""The time from an empty cache until a hint, a graded deal and a review have all been given.

    python -m tests.benchmarks.first_minute [OTHER_CHECKOUT] [--turns N]

A new process does what a board does: it waits for the judge, which another process compiles. The
processor time is that of the board, and of the other until the wait ends. The checkouts take turns,
and the least time of each counts.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BOARD = """
import json, os, sys, time, psutil, pyramid_widget as pw
rules = pw.Game(rules=sys.argv[1]).rules
while not pw.coach.judge_is_ready(rules):
    time.sleep(0.1)
ready, board = time.time(), psutil.Process()
compiling = sum(os.times()[2:4]) + sum(sum(each.cpu_times()[:2]) for each in board.children())
deal = getattr(pw.coach, "quick_deal", None)
game = deal(rules, None, "medium", True) if deal else pw.coach.quick_winnable(rules, None, "medium")
pw.fair_hint(game)
game = pw.Game(1, rules=rules)
while game.legal_moves:
    game.play(pw.strategies.greedy(game.view))
pw.review(game, progress=False)
print(json.dumps([ready, time.time(), compiling + time.process_time()]))
for each in board.children():
    each.kill()
"""


def first_minute(checkout, rules):
    """The seconds by the clock and by the processor, and each entry's seconds by the clock."""
    with tempfile.TemporaryDirectory() as empty:
        env = os.environ | {"PYTHONPATH": str(checkout.resolve()), "NUMBA_CACHE_DIR": empty}
        start = time.time()
        said = subprocess.check_output([sys.executable, "-c", BOARD, rules], cwd=empty, env=env)
        ready, end, spent = json.loads(said)
        files = sorted((path.stat().st_mtime, path.name) for path in Path(empty).rglob("*.nbc"))
    entries, last = {}, start
    for written, name in files:
        if written <= ready:
            entries[name.partition("-")[0]], last = written - last, written
    return end - start, spent, entries


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", nargs="?", type=Path)
    parser.add_argument("--turns", type=int, default=2)
    options = parser.parse_args()
    checkouts = [Path(__file__).parents[2], *filter(None, [options.other])]
    for rules in ("classic", "egypt"):
        turns = [[first_minute(each, rules) for each in checkouts] for _ in range(options.turns)]
        ours, *others = (min(runs, key=lambda run: run[1]) for runs in zip(*turns, strict=True))
        clock, spent, entries = ours
        print(f"{rules}: {clock:.1f} s by the clock, {spent:.1f} s of processor time")
        for name, seconds in entries.items():
            print(f"  {name:<32}{seconds / sum(entries.values()):>5.0%} of the compile")
        for their_clock, their_spent, _ in others:
            print(f"  the other checkout: {their_clock:.1f} s and {their_spent:.1f} s")
            ratios = f"{clock / their_clock:.2f} and {spent / their_spent:.2f}"
            print(f"  ratios: {ratios}; target 0.5", flush=True)


if __name__ == "__main__":
    main()
