"""How far ``best_chance`` reaches at its default limit: ``python -m tests.benchmarks.fair_chance``.

Positions lie on the solver's line through winnable deals. Most other positions are lost, and
are answered at once. A result counts as exact if the chance after every legal move is too.
"""

import resource
import statistics
import sys
import time

import pyramid_widget as pw
from pyramid_widget.solver.kernels import expectimax
from tests.helpers import part_played

POSITIONS = 20
CASES = {
    "classic": (12, 16, 18),
    "traditional": (12, 14),
    "casual": (10, 12, 14),
    "microsoft": (10, 12, 14),
    "egypt": (6, 9),
}


def peak_memory():
    """This process's peak. On Linux, ``ru_maxrss`` would count its parent's too."""
    if sys.platform != "linux":
        return f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 20} MB"
    with open("/proc/self/status", encoding="utf-8") as status:
        return next(f"peak {int(line.split()[1]) >> 10} MB" for line in status if "VmHWM" in line)


def count_nodes():
    """A list that gains the counters of each search under the basic rules, from now on."""
    searches, start = [], expectimax.start

    def counted(work, *position):
        if not searches or searches[-1][0] is not work:
            searches.append((work, sys._getframe(1).f_locals["self"]._plans))
        start(work, *position)

    expectimax.start = counted
    return searches


def main():
    pw.best_chance(part_played(6, "casual", "compile"))
    pw.best_chance(part_played(6, "egypt", "compile"))
    searches = count_nodes()
    print("| rules | unseen | exact | exact within 5 s | median | worst | nodes | on orders |")
    print("| --- " * 8 + "|")
    for rules, sizes in CASES.items():
        for unseen in sizes:
            results, nodes, on_orders = [], 0, 0
            for seed in range(POSITIONS):
                game, start = part_played(unseen, rules, f"fair{seed}"), time.perf_counter()
                chance = pw.best_chance(game)
                exact = all(each.exact is not None for each in (chance, *chance.after.values()))
                results.append((time.perf_counter() - start, exact))
                while searches:
                    work, plans = searches.pop()
                    nodes += work[expectimax.NODES]
                    on_orders += plans[expectimax.SPENT]
            times = [t for t, _ in results]
            print(
                f"| `{rules}` | {unseen} | {sum(exact for _, exact in results)} of {POSITIONS} "
                f"| {sum(exact and t < 5 for t, exact in results)} "
                f"| {statistics.median(times):.2f} s | {max(times):.1f} s "
                + (f"| {nodes:,} | {on_orders / nodes:.0%} |" if nodes else "| | |"),
                flush=True,
            )
    print(peak_memory())


if __name__ == "__main__":
    main()
