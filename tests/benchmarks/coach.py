"""The coach's strength, truth and speed: ``python -m tests.benchmarks.coach PART [ARGUMENT ...]``.

| part | arguments |
| --- | --- |
| ``strength`` | a preset and a number of deals |
| ``calibration`` | a number of positions, and a file for the plot |
| ``hints``, ``reviews``, ``mistakes``, ``openings``, ``deals`` | a number of deals |

Times are the processor's. No fitting saw these series of deals.
"""

import random
import sys
import time
from itertools import count as endless
from statistics import mean, quantiles

import pyramid_widget as pw
from pyramid_widget.coach import DIFFICULTIES
from pyramid_widget.coach.facts import fact_for
from pyramid_widget.coach.judge import FULL_EFFORT, Judge, harmless_move, judge
from pyramid_widget.coach.reasons import rival_of
from pyramid_widget.common.plotting import GOLD, LAPIS, axes
from pyramid_widget.common.proportions import wilson
from pyramid_widget.game import PRESETS
from tests.helpers import part_played

COACH, EXPERT, GREEDY = pw.strategies.coach, pw.strategies.expert, pw.strategies.greedy


def timed(work, *arguments, **options):
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def seconds(times):
    return f"{mean(times):.2f} s", f"{max(times):.2f} s"


def finished(game, strategy):
    while game.status == "playing":
        game.play(strategy(game.view))
    return game


def warm():
    for rules in ("casual", "egypt"):
        pw.review(finished(pw.Game(0, rules=rules), GREEDY), progress=False)
        repr(pw.best_chance(part_played(9, rules), max_nodes=1))


def strength(rules, count):
    """A deal that the solver proves lost counts as lost for everyone, and is not played."""
    ceiling = pw.winnability(count, rules, seed="strength", progress=False)
    assert not ceiling.unknown
    frame = ceiling.to_frame()
    for strategy in (EXPERT, COACH):
        games = [pw.Game(seed, rules=rules) for seed in frame.seed[frame.won]]
        took = [timed(finished, game, strategy)[1] for game in games]
        wins = sum(game.status == "won" for game in games)
        rate = f"{wins / count:.2%} ({wilson(wins, count)})"
        row(rules, count, ceiling.wins, strategy.__name__, wins, rate, f"{mean(took):.3f} s")


def a_position(number):
    """From a deal of its own, some way into a game that is mostly ``expert``'s."""
    rng = random.Random(number)
    rules = rng.choice([name for name in PRESETS if name != "giza"])
    game, unseen = pw.Game(f"calibration#{number}", rules=rules), rng.randint(3, 24)
    while game.legal_moves and len(game.view.unseen) > unseen:
        game.play(rng.choice([EXPERT, GREEDY, GREEDY])(game.view))
    return game


def calibration(count=2000, path="calibration.png", groups=5):
    """Positions with an estimated figure, equally many in each group, are played out once."""
    found = [[] for _ in range(groups)]
    for number in endless():
        view = a_position(number).view
        if not view.unseen or not view.legal_moves:
            continue
        # A glance spares the full effort where the group is plainly full.
        glance = pw.solver.Reshuffles(view, 512).play(None, range(48)).won.bit_count()
        if len(found[0 if glance < 24 else -1]) >= count // groups and not 3 < glance < 40:
            continue
        best = judge(view, FULL_EFFORT)[0]
        group = found[min(int(best.chance * groups), groups - 1)]
        if not best.exact and len(group) < count // groups:
            game = finished(view.sample_game(number), COACH)
            group.append((best.chance, game.status == "won"))
        if sum(map(len, found)) >= count:
            break
    ax = axes(None)
    ax.plot([0, 100], [0, 100], color=GOLD, label="a true figure")
    row("shown", "positions", "mean shown", "won", "95% interval")
    for i, group in enumerate(found):
        shown, wins, n = mean(x for x, _ in group), sum(won for _, won in group), len(group)
        ends = wilson(wins, n)
        row(f"from {i / groups:.0%}", n, f"{shown:.1%}", f"{wins / n:.1%}", ends)
        reach = [[100 * abs(end - wins / n)] for end in ends]
        label = None if i else f"{n} positions, with a 95% interval"
        ax.errorbar(100 * shown, 100 * wins / n, reach, fmt="o", color=LAPIS, label=label)
    ax.set(xlabel="chance shown (%)", ylabel="games then won by following the hints (%)")
    ax.legend(frameon=False)
    ax.figure.savefig(path, dpi=90, bbox_inches="tight")


def hints(count=10):
    """Along the hints, in winnable deals. A decision is real if some move is worse."""
    warm()
    row("rules", "hints", "mean", "99 in 100", "worst", "real decisions", "in cards", "longest")
    for rules in PRESETS:
        times, facts, longest = [], [], 0
        for seed in range(count):
            game = pw.winnable_game(rules, f"hints{seed}")
            while (view := game.view).legal_moves:
                judge.cache_clear()
                hint, took = timed(pw.fair_hint, view)
                times.append(took)
                longest = max(longest, len(hint.reason))
                rival = rival_of(view, judge(view, FULL_EFFORT))
                if rival and hint.move != harmless_move(view):
                    facts.append(bool(fact_for(view, hint.move, rival.move)))
                game.play(hint)
        spread = (f"{x:.3f} s" for x in (mean(times), quantiles(times, n=100)[-1], max(times)))
        row(rules, len(times), *spread, len(facts), f"{mean(facts):.0%}", longest)


def reviews(count=20):
    """Of as many games by ``greedy`` as by ``expert``, with nothing judged beforehand."""
    warm()
    row("rules", "mean", "worst", "exact rows")
    for rules in PRESETS:
        deals = (pw.Game(f"review#{i}", rules=rules) for i in range(count))
        games = [finished(game, (GREEDY, EXPERT)[i % 2]) for i, game in enumerate(deals)]
        found, times = zip(*(timed(pw.review, g, progress=False) for g in games), strict=True)
        row(rules, *seconds(times), f"{mean(s.exact for each in found for s in each.steps):.0%}")


def mistakes(count=120):
    """Verdicts from reshuffles alone, in endgames where the exact chances can check them."""
    row("rules", "moves", "called clearly behind", "wrongly")
    for rules, unseen in (("classic", 12), ("casual", 9), ("microsoft", 8), ("egypt", 6)):
        called, moves = [], 0
        for seed in range(count):
            view = part_played(unseen, rules, f"verdict{seed}").view
            if exact := view.unseen and pw.solver.exact_chances(view, 500_000):
                worths = Judge(view, FULL_EFFORT._replace(exact_nodes=0)).worths()
                best, moves = exact[worths[0].move], moves + len(worths)
                called += [best <= exact[worth.move] for worth in worths if worth.is_behind]
        row(rules, moves, len(called), sum(called))


def openings(count=10):
    """``best_chance`` at an opening, printed with each move's."""
    warm()
    row("rules", "mean width", "mean", "worst")
    for rules in PRESETS:
        widths, times = [], []
        for seed in range(count):
            chance, took = timed(pw.best_chance, pw.Game(f"opening#{seed}", rules=rules))
            times.append(took + timed(repr, chance)[1])
            widths.append(100 * (chance.estimate[1] - chance.estimate[0]))
        row(rules, f"{mean(widths):.1f}", *seconds(times))


def deals(count=20):
    """With nothing compiled, unless a long search starts a compile."""
    row("rules", *(f"{name}: mean, worst" for name in DIFFICULTIES))
    for rules in PRESETS:
        times = [
            [timed(pw.winnable_game, rules, seed, difficulty)[1] for seed in range(count)]
            for difficulty in DIFFICULTIES
        ]
        row(rules, *(", ".join(seconds(each)) for each in times))


if __name__ == "__main__":
    globals()[sys.argv[1]](*(int(word) if word.isdigit() else word for word in sys.argv[2:]))
