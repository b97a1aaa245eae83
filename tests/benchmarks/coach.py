"""The coach's strength, truth and speed: ``python -m tests.benchmarks.coach PART [ARGUMENT ...]``.

| part | arguments |
| --- | --- |
| ``strength`` | a preset, a number of deals, and perhaps another checkout to compare with |
| ``calibration`` | a number of positions, and a file for the plot |
| ``picked``, ``hints``, ``reviews``, ``mistakes``, ``openings``, ``practice`` | a number of deals |
| ``weighted`` | |

Times are the processor's.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import count as endless
from pathlib import Path
from statistics import mean

import pyramid_widget as pw
from pyramid_widget.coach import DIFFICULTIES
from pyramid_widget.coach.judge import FULL_EFFORT, Judge, judge, worths_of
from pyramid_widget.common.plotting import GOLD, LAPIS, axes
from pyramid_widget.common.proportions import wilson
from pyramid_widget.game import PRESETS
from pyramid_widget.widget.panels.odds import _predict, _sightings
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


PLAYER = """
import sys, time, pyramid_widget as pw
rules, strategy = sys.argv[1], getattr(pw.strategies, sys.argv[2])
for seed in sys.stdin:
    game, start = pw.Game(seed=seed.strip(), rules=rules), time.process_time()
    while game.legal_moves:
        game.play(strategy(game.view))
    print(int(game.status == "won"), time.process_time() - start, flush=True)
"""


def strength(rules, count, other=None):
    """The checkouts take turns. A deal that the solver proves lost is lost for all, unplayed."""
    ceiling = pw.winnability(count, rules, seed="strength", progress=False)
    assert not ceiling.unknown
    frame, checkouts = ceiling.to_frame(), [Path(__file__).parents[2], *filter(None, [other])]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    for strategy in ("expert", "coach"):
        command = [sys.executable, "-c", PLAYER, rules, strategy]
        players = [
            subprocess.Popen(command, cwd=path, env=os.environ | {"PYTHONPATH": "."}, **pipes)
            for path in checkouts
        ]
        results = [[] for _ in players]
        for seed in ["warm", *frame.seed[frame.won]]:
            for player, found in zip(players, results, strict=True):
                print(seed, file=player.stdin, flush=True)
                found.append(tuple(map(float, player.stdout.readline().split())))
        for name, player, found in zip(("this", "other"), players, results, strict=False):
            player.communicate()
            wins, took = int(sum(won for won, _ in found[1:])), mean(t for _, t in found[1:])
            rival = results[-1] if name == "this" else results[0]
            alone = sum(a[0] > b[0] for a, b in zip(found[1:], rival[1:], strict=True))
            rate = f"{wins / count:.2%} ({wilson(wins, count)})"
            row(
                rules,
                count,
                ceiling.wins,
                strategy,
                name,
                wins,
                rate,
                f"{alone} alone",
                f"{took:.3f} s",
            )


def picked(count=100, *presets):
    """The opening's chance and the pairs predicted, on graded and on winnable deals."""
    row("deals", "mean shown", "won", "95% interval", "pairs predicted", "seen", "95% interval")
    groups = [(pw.graded_game, "classic", difficulty) for difficulty in DIFFICULTIES]
    groups += [(pw.graded_game, rules, "hard") for rules in ("casual", "egypt", "tut")]
    groups += [(pw.winnable_game, r, None) for r in ("classic", "casual", "traditional", "egypt")]
    for deal, rules, difficulty in [*groups, (pw.winnable_game, "classic", "easy")]:
        if presets and rules not in presets:
            continue
        shown, wins, expected, seen, turned = [], 0, 0, 0, 0
        for number in range(count):
            game = deal(rules, f"sample{number}", difficulty)
            shown.append(worths_of(game.view)[0].chance)
            wins += finished(game, COACH).status == "won"
            if not game.winnable_only or number < count // 4:  # these estimates are slow
                sightings, predicted = _sightings(game.views), {}
                _predict(sightings, predicted)
                expected += sum(predicted.get(s, s.if_fair()) for s in sightings)
                seen += sum(s.pairs(s.cards) for s in sightings)
                turned += sum(len(s.cards) for s in sightings)
        name = f"{deal.__name__}, {rules}, {difficulty or 'any'}"
        ends = " to ".join(f"{end * turned:.0f}" for end in wilson(seen, turned))
        row(
            name,
            f"{mean(map(float, shown)):.1%}",
            f"{wins / count:.1%}",
            wilson(wins, count),
            round(expected),
            seen,
            ends,
        )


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
    """Along the hints, in fair deals of medium grade. A choice has two moves or more."""
    warm()
    row("rules", "hints", "mean", "worst", "choices", "a reason in cards", "longest")
    for rules in PRESETS:
        times, reasons = [], []
        for seed in range(count):
            game = pw.graded_game(rules, seed, "medium")
            while (view := game.view).legal_moves:
                judge.cache_clear()
                hint, took = timed(pw.fair_hint, view)
                times.append(took)
                if view.legal_moves[1:]:
                    reasons.append(hint.reason)
                game.play(hint)
        in_cards = mean(any(suit in why for suit in "♣♦♥♠") for why in reasons)
        row(
            rules,
            len(times),
            *seconds(times),
            len(reasons),
            f"{in_cards:.0%}",
            max(map(len, reasons)),
        )


def reviews(count=10):
    """Of games by ``greedy``, ``random`` and ``expert``, with nothing judged beforehand."""
    warm()
    row("rules", "mean", "worst", "if winnable: mean", "worst", "mistakes", "of no named kind")
    players = GREEDY, pw.strategies.random, EXPERT
    for rules in PRESETS:
        cells, kinds = [], []
        for deal in (partial(pw.graded_game, difficulty="medium"), pw.winnable_game):
            games = [finished(deal(rules, i), players[i % 3]) for i in range(count)]
            found, times = zip(*(timed(pw.review, g, progress=False) for g in games), strict=True)
            cells += seconds(times)
            kinds += [step.kind for each in found for step in each.steps if step.kind]
        row(rules, *cells, len(kinds), kinds.count("other"))


def practice(count=100):
    """A day's puzzles, and a journal of ``greedy``'s games reviewed twice, by the wall clock."""
    warm()
    days = [timed(pw.puzzles, "casual", 5, f"2027-01-{day:02}")[1] for day in range(1, 21)]
    row("five puzzles", *seconds(days))
    runs = pw.simulate(GREEDY, count, "casual", seed="practice", progress=False)
    with tempfile.TemporaryDirectory() as folder:
        for index in range(count):
            runs.game(index).save(Path(folder, f"{index}.json"))
        for turn in ("first", "second"):
            start = time.perf_counter()
            pw.review(pw.Journal(folder), progress=False)
            row(f"{count} reviews, {turn} time", f"{time.perf_counter() - start:.2f} s")


def weighted():
    """The default weights: compiled, against the same from Python and against ``greedy``."""
    row("rules", "wins", "a game", "times faster than from Python", "times greedy's cost")
    mine = pw.strategies.weighted()
    for rules in PRESETS:
        costs = []
        for strategy, n in ((lambda view: mine(view), 100), (GREEDY, 200_000), (mine, 200_000)):
            pw.simulate(strategy, 1, rules)
            runs, took = timed(pw.simulate, strategy, n, rules, seed="weighted", progress=False)
            costs.append(took / n)
        python, greedy, ours = costs
        rate = f"{runs.win_rate:.2%} ({runs.interval})"
        row(rules, rate, f"{ours * 1e6:.1f} µs", round(python / ours), f"{ours / greedy:.1f}")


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


if __name__ == "__main__":
    globals()[sys.argv[1]](*(int(word) if word.isdigit() else word for word in sys.argv[2:]))
