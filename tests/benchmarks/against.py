"""This checkout's speed as a ratio to another's, on one core and in one run.

    python -m tests.benchmarks.against OTHER_CHECKOUT

The two take turns at each job, and the least CPU time of five turns counts.
It also times the calls that look ahead.
"""

import os
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import pyramid_widget as pw

WORKER = """
import sys, time, pyramid_widget as pw
def deals(rules, n):
    return [pw.Game(f"against#{i}", rules=rules) for i in range(n)]
def play(strategy, n, rules="classic"):
    pw.simulate(strategy, n, rules, seed=1, progress=False)
def ending(rules, seed, unseen):
    game = pw.winnable_game(rules, seed)
    for move in pw.solve(game).moves:
        if len(game.view.unseen) > unseen:
            game.play(move)
    return game
classic, microsoft = deals("classic", 2000), deals("microsoft", 2000)
endings = [ending("classic", f"fair{i}", 12) for i in range(8)]
for job in sys.stdin:
    start = time.process_time()
    eval(job)
    print(time.process_time() - start, flush=True)
"""
JOBS = {
    "verdicts, `classic`": "[pw.solve(game) for game in classic]",
    "verdicts, `microsoft`": "[pw.solve(game) for game in microsoft]",
    "shortest lines": "[pw.solve(game, shortest=True).moves for game in microsoft[:100]]",
    "`best_chance`, 12 unseen": "[pw.best_chance(game) for game in endings]",
    "`winnability`": "pw.winnability(5000, seed=1, progress=False)",
    "`greedy`, compiled": "play(pw.strategies.greedy, 300_000)",
    "`random`, compiled": "play(pw.strategies.random, 200_000)",
    "a one-line strategy": "play(lambda view: view.legal_moves[0], 2000)",
    "`greedy`, through `Game`": "play(lambda view: pw.strategies.greedy(view), 2000)",
    "`expert`, `casual`": "play(pw.strategies.expert, 100, 'casual')",
    "`expert`, `classic`": "play(pw.strategies.expert, 100)",
    "`expert`, `egypt`": "play(pw.strategies.expert, 30, 'egypt')",
}


def worker(checkout):
    return subprocess.Popen(
        [sys.executable, "-c", WORKER],
        cwd=tempfile.gettempdir(),
        env=os.environ | {"PYTHONPATH": str(Path(checkout).resolve())},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def seconds(process, job):
    print(job, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def main():
    with worker(Path(__file__).parents[2]) as ours, worker(sys.argv[1]) as theirs:
        for name, job in JOBS.items():
            turns = [(seconds(ours, job), seconds(theirs, job)) for _ in range(6)][1:]
            mine, other = map(min, zip(*turns, strict=True))
            print(f"| {name} | {mine / other:.2f} | {mine:.3f} s |", flush=True)
    view = pw.Game(7).view
    for call in ("view.after('6c 7h')", "view.after('draw', 'Kd')", "view.sample_game(1)"):
        best = min(timeit.repeat(call, number=10_000, globals={"view": view}))
        print(f"{call}: {best * 100:.1f} µs")


if __name__ == "__main__":
    main()
