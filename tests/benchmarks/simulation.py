"""Simulation's speed and memory, warm: ``python -m tests.benchmarks.simulation``."""

import time
from functools import partial

import pyramid_widget as pw
from pyramid_widget.game import PRESETS
from pyramid_widget.simulation.playing import games_a_batch
from tests.helpers import ALL_RULES, FAMILY_RULES, run_python

MILLION = """
    import time
    start = time.perf_counter()
    import pyramid_widget as pw
    repr(pw.simulate(pw.strategies.greedy, 10**6, seed=1, n_jobs=2, progress=False))
    peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
    print(f"{time.perf_counter() - start:.2f} s, {int(peak.split()[1]) // 1024} MB")
"""


def seconds(strategy, n, rules="classic", n_jobs=1):
    pw.simulate(strategy, 2, rules, seed=0, progress=False)
    start = time.perf_counter()
    pw.simulate(strategy, n, rules, seed=1, n_jobs=n_jobs, progress=False)
    return time.perf_counter() - start


def cost(work, n):
    """Processor seconds for one of ``n``, at the best of three tries."""
    work(2)
    tries = []
    for _ in range(3):
        start = time.process_time()
        work(n)
        tries.append(time.process_time() - start)
    return min(tries) / n


def winning_as_an_event():
    """``sample`` against ``simulate`` and ``winnability``. The target is within three times."""
    greedy, king = pw.strategies.greedy, pw.card_at(1, 1, rank="K")
    games = [pw.Game(seed, rules="casual") for seed in range(50)]

    def from_positions(event, n):
        for game in games:
            pw.sample(event, game, n=n // len(games) + 1, seed=1)

    def mine(view):
        return view.legal_moves[0]

    for event, study, n in [
        (pw.wins(greedy, "casual"), partial(pw.simulate, greedy), 100_000),
        (pw.wins(mine, "casual"), partial(pw.simulate, mine), 300),
        (pw.can_be_won("casual"), pw.winnability, 3000),
    ]:
        plain = cost(partial(study, rules="casual", seed=1, progress=False), n)
        ratios = [
            cost(lambda n, e=event, where=where: pw.sample(e, **where, n=n, seed=1), n) / plain
            for where in ({}, {"given": king})
        ]
        ratios.append(cost(partial(from_positions, event), n) / plain)
        print(
            f"{event}: {plain * 1e6:.1f} µs a deal; sample's ratio is {ratios[0]:.1f}, "
            f"{ratios[1]:.1f} given a king at the apex, and {ratios[2]:.1f} from openings"
        )
    for times in (1, 7):
        study = partial(pw.simulate, greedy, rules="casual", seed=1, progress=False)
        ratio = cost(partial(study, shuffle=pw.riffle(times)), 100_000) / cost(study, 100_000)
        print(f"riffle({times}): {ratio:.1f} times a uniform deal's game")


def every_rule_set():
    """A compiled game's cost, as a ratio to one under ``casual``. The target is within ten."""
    for strategy in (pw.strategies.random, pw.strategies.greedy):
        costs = {
            str(rules): cost(
                partial(pw.simulate, strategy, rules=rules, seed=1, progress=False), 5000
            )
            for rules in [*PRESETS, *ALL_RULES, *FAMILY_RULES]
        }
        named = [*PRESETS, max(costs, key=costs.get)]
        print(f"{strategy.__name__}: {costs['casual'] * 1e6:.1f} µs under casual")
        print("  " + "; ".join(f"{name} {costs[name] / costs['casual']:.1f}" for name in named))


def main():
    every_rule_set()
    winning_as_an_event()
    for strategy in (pw.strategies.random, pw.strategies.greedy):
        longest = seconds(strategy, games_a_batch(strategy), pw.Rules(10**6))
        print(f"{strategy.__name__}, a million passes: an interrupt waits up to {longest:.2f} s")
    for strategy in (pw.strategies.random, pw.strategies.greedy):
        compiled = seconds(strategy, 10**6) / 10**6
        plain = seconds(lambda view, strategy=strategy: strategy(view), 10**4) / 10**4
        print(
            f"{strategy.__name__}: {compiled * 1e6:.2f} µs a game compiled, "
            f"{plain * 1e6:.0f} through Game, ratio {plain / compiled:.0f}"
        )
    print(f"a million greedy games in a fresh process, imports included: {run_python(MILLION)}")
    for n in (10**5, 10**6, 10**7):
        print(
            f"{n:,} greedy games on two cores: {seconds(pw.strategies.greedy, n, n_jobs=2):.2f} s"
        )
    print(f"10,000 games of first-legal-move: {seconds(lambda v: v.legal_moves[0], 10**4):.1f} s")
    print(f"expert, casual: {seconds(pw.strategies.expert, 1000, 'casual'):.1f} ms a game")


if __name__ == "__main__":
    main()
