"""The solver's processor time, warm and on one core, beside any outside solver.

    python -m tests.benchmarks.solver DEALS.tsv [PART ...] [--peer COMMAND] [--score-peer COMMAND]

The parts are shortest, par, verdicts and expert; the default is all of them. DEALS.tsv has
the columns ``shortest`` and ``deal``, for microsoft rules. A peer reads a deal a line, and answers
each with a line: the length of a shortest win or 0, or for ``--score-peer`` the best score. Memory
and nodes are measured on ``solved.tsv`` and ``microsoft.tsv``, in the folder of DEALS.tsv.
"""

import argparse
import csv
import os
import shlex
import subprocess
import time

import psutil

import pyramid_widget as pw
from tests.helpers import run_python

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


def each(work, items, expected=None, warm_up=10, clock=time.process_time):
    """Milliseconds of processor time for each item after a warm-up, and the results."""
    for item in items[:warm_up]:
        work(item)
    times, results = [], []
    for item in items:
        start = clock()
        results.append(work(item))
        times.append(1000 * (clock() - start))
    assert expected is None or results == expected, "wrong answers"
    return times, results


def report(name, times, target=None):
    mean = sum(times) / len(times)
    aim = "" if target is None else f"; target {target} ms {'met' if mean <= target else 'MISSED'}"
    print(f"{name:<54}{mean:>10.3f} ms a deal, at worst {max(times):.1f}{aim}", flush=True)


def race(command, deals, ours, answers, target, warm_up):
    """Time a peer on the same deals, and check that it agrees."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(shlex.split(command), **pipes) as peer:

        def ask(deal):
            print(deal, file=peer.stdin, flush=True)
            return int(peer.stdout.readline())

        def spent():
            first = psutil.Process(peer.pid)  # it may be only a script that starts the peer
            return sum(sum(one.cpu_times()[:2]) for one in (first, *first.children(recursive=True)))

        theirs, _ = each(ask, deals, answers[: len(deals)], warm_up, spent)
    ours = ours[: len(deals)]
    report(f"  ours, first {len(deals)}", ours)
    report(f"  peer, first {len(deals)}", theirs)
    print(f"  ratio: {sum(theirs) / sum(ours):.0f} times faster; target {target}")


def shortest(options, deals, lengths):
    def length(deal):
        return len(pw.solve(pw.Game(deal=deal, rules="microsoft"), shortest=True).moves)

    ours, _ = each(length, deals, lengths, warm_up=50)
    report("shortest lines, from text to moves", ours)
    print(run_python(MEMORY, PYRAMID_DEALS=os.path.dirname(os.path.abspath(options.deals))))
    if options.peer:
        race(options.peer, deals[: options.peer_deals], ours, lengths, 300, warm_up=10)


def par(options, deals, _):
    def score(deal):
        return pw.best_score(pw.Game(deal=deal, rules="microsoft")).score

    ours, scores = each(score, deals[:200])
    report("best scores, from text to moves, first 200", ours)
    print(f"  undecided: {scores.count(None)}")
    if options.score_peer:
        race(options.score_peer, deals[: options.score_deals], ours, scores, 200, warm_up=1)


def verdicts(_, deals, lengths):
    def verdict(game):
        return pw.solve(game).winnable

    games = [pw.Game(deal=deal, rules="microsoft") for deal in deals]
    report("verdicts, microsoft", each(verdict, games, [n > 0 for n in lengths])[0])
    for rules, target in (("classic", None), ("egypt", 2), ("giza", 1), ("tut", 1)):
        games = [pw.Game(seed, rules=rules) for seed in range(10_000)]
        times, results = each(verdict, games, warm_up=100)
        report(f"verdicts, 10,000 {rules}", times, target)
        print(f"  won: {results.count(True):,}; undecided: {results.count(None)}")


def expert(*_):
    def wins(seed):
        game = pw.Game(seed, rules="egypt")
        while game.legal_moves:
            game.play(pw.strategies.expert(game.view))
        return game.status == "won"

    times, results = each(wins, range(500))
    report("expert games, 500 egypt", times, 100)
    print(f"  won: {sum(results) / len(results):.1%}; target 85%")


def main():
    parts = {part.__name__: part for part in (shortest, par, verdicts, expert)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deals")
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--peer")
    parser.add_argument("--peer-deals", type=int, default=200)
    parser.add_argument("--score-peer")
    parser.add_argument("--score-deals", type=int, default=30)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    with open(options.deals, encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    deals, lengths = [row["deal"] for row in rows], [int(row["shortest"]) for row in rows]
    for name in options.parts or parts:
        parts[name](options, deals, lengths)


if __name__ == "__main__":
    main()
