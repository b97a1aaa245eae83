"""The solver's speed, warm and on one core, beside any outside solver.

    python -m tests.benchmarks.solver DEALS.tsv [--peer COMMAND] [--peer-deals N]

DEALS.tsv has the columns ``shortest`` and ``deal``, for microsoft rules. The peer reads a deal a
line, and answers each with a line: the length of a shortest win, or 0. Memory and nodes are
measured on ``solved.tsv`` and ``microsoft.tsv``, in the folder of DEALS.tsv.
"""

import argparse
import csv
import os
import shlex
import subprocess
import tempfile
import time

import pyramid_widget as pw
from tests.helpers import run_python

FIRST_HINT = """
    import time, pyramid_widget as pw
    board = pw.PyramidWidget(seed={seed}, rules="{rules}")
    gesture = dict(client="a", n=1, deal=1, action="{action}")
    start = time.perf_counter()
    board.set_state(dict(_gestures=[gesture]))
    print(time.perf_counter() - start, "needs longer" in board._describe()["message"]["text"])
    for tries in pw.solver.kernels.engine._warming.values():
        tries[-1].kill()
"""
MEMORY = """
    import pyramid_widget as pw
    from tests.benchmarks.fair_chance import peak_memory
    from tests.helpers import shared_rows
    from tests.solver.test_known_answers import rules_of
    rows = shared_rows("solved.tsv") + shared_rows("microsoft.tsv")
    games = (pw.Game(deal=row["deal"], rules=rules_of(row)) for row in rows)
    nodes = max(pw.solve(game, shortest=True).nodes for game in games)
    print(f"shortest lines for {len(rows):,} deals: {peak_memory()}, at most {nodes:,} nodes")
"""


def each(work, items, expected=None):
    """Milliseconds for each item, after a warm-up."""
    for item in items[:10]:
        work(item)
    times, results = [], []
    for item in items:
        start = time.perf_counter()
        results.append(work(item))
        times.append(1000 * (time.perf_counter() - start))
    assert expected is None or results == expected, "wrong answers"
    return times


def report(name, times):
    print(f"{name:<44}{sum(times) / len(times):>10.3f} ms a deal, at worst {max(times):.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deals")
    parser.add_argument("--peer")
    parser.add_argument("--peer-deals", type=int, default=200)
    options = parser.parse_args()
    with open(options.deals, encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    deals, lengths = [row["deal"] for row in rows], [int(row["shortest"]) for row in rows]

    def shortest(deal):
        return len(pw.solve(pw.Game(deal=deal, rules="microsoft"), shortest=True).moves)

    def verdict(game):
        return pw.solve(game).winnable

    ours = each(shortest, deals, lengths)
    report("shortest lines, from text to moves", ours)
    print(run_python(MEMORY, PYRAMID_DEALS=os.path.dirname(os.path.abspath(options.deals))))
    games = [pw.Game(deal=deal, rules="microsoft") for deal in deals]
    report("verdicts, microsoft", each(verdict, games, [n > 0 for n in lengths]))
    report("verdicts, 10,000 classic", each(verdict, [pw.Game(i) for i in range(10_000)]))
    for rules in ("classic", "casual"):
        for action in ("hint", "solver-hint"):
            answers = []
            for seed in range(20):
                with tempfile.TemporaryDirectory() as empty:
                    code = FIRST_HINT.format(seed=seed, rules=rules, action=action)
                    answers.append(run_python(code, NUMBA_CACHE_DIR=empty).split())
            report(
                f"first {action}, {rules}, nothing compiled", [1000 * float(t) for t, _ in answers]
            )
            print(f"  undecided: {sum(late == 'True' for _, late in answers)} of 20")
    if options.peer:
        n = options.peer_deals
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(shlex.split(options.peer), **pipes) as peer:

            def ask(deal):
                print(deal, file=peer.stdin, flush=True)
                return int(peer.stdout.readline())

            theirs = each(ask, deals[:n], lengths[:n])
        report(f"ours, first {n}", ours[:n])
        report(f"peer, first {n}", theirs)
        print(f"ratio: {sum(theirs) / sum(ours[:n]):.0f} times faster")


if __name__ == "__main__":
    main()
