"""Rewrites the list of graded seeds: ``python -m tests.benchmarks.graded_seeds [PRESET ...]``."""

import json
import sys
import time
from math import inf

from pyramid_widget.coach.graded_deals import DIFFICULTIES, KNOWN, Search
from pyramid_widget.game import PRESETS
from tests.benchmarks.coach import row


def sifted(name, difficulty, seed):
    return next(
        Search(PRESETS[name], difficulty, False, False, inf).sift(seed, difficulty, -1, inf)
    )


def main(*names):
    known = json.loads(KNOWN.read_bytes())
    sifted("casual", "easy", 0)  # any compile
    row("rules", "difficulty", "one deal in", "mean", "worst", "over 1 s")
    for name in names or PRESETS:
        for difficulty in DIFFICULTIES:
            numbers, times = [], []
            for seed in range(200 if (name, difficulty) == ("classic", "easy") else 50):
                start = time.process_time()
                numbers.append(sifted(name, difficulty, seed))
                times.append(time.process_time() - start)
            known.setdefault(name, {})[difficulty] = numbers
            rarity, mean = sum(numbers) // len(numbers) + 2, sum(times) / len(times)
            slow = f"{sum(t > 1 for t in times)} of {len(times)}"
            row(name, difficulty, f"{rarity:,}", f"{mean:.2f} s", f"{max(times):.2f} s", slow)
    KNOWN.write_text(json.dumps(known, separators=(",", ":")).replace("],", "],\n") + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
