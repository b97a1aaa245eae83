"""How soon a question that is too large is refused: ``python -m tests.benchmarks.odds``.

Each runs in a process of its own. The target is 3 s and 300 MB.
"""

import operator
import random
import sys
import time
from functools import reduce
from itertools import combinations

import pyramid_widget as pw
from pyramid_widget import count, draws_until, next_card, next_rank
from tests.helpers import run_python

GAME = pw.Game(7)
RANKS = range(1, 14)


def pairs(cards):
    return sum(next_rank(a) + next_rank(b) == 13 for a, b in combinations(range(1, cards + 1), 2))


def unrelated(n):
    rng = random.Random(1)
    return sum(
        next_card(rank=rng.choice(RANKS), at=rng.randint(1, 24))
        | next_card(suit=rng.choice("cdhs"), at=rng.randint(1, 24))
        for _ in range(n)
    )


def digits(cards):
    return sum(next_rank(at) * 14**at for at in range(1, cards + 1))


def weighed(first):
    cards = pw.riffle(20)(first)
    return sum(count(card.__eq__, in_next=first) for i, card in enumerate(cards) for _ in range(i))


#: A function and its arguments, which are built before the clock starts.
QUESTIONS = {
    "mean pairs among 7 cards": lambda: (pw.expectation, pairs(7), GAME),
    "mean pairs among 52 cards": lambda: (pw.expectation, pairs(52), pw.deck()),
    "mean of 500 indicators": lambda: (pw.expectation, unrelated(500), GAME),
    "pairs among 7 cards": lambda: (pw.distribution, pairs(7), GAME),
    "500 indicators": lambda: (pw.distribution, unrelated(500), GAME),
    "40,000 indicators": lambda: (pw.distribution, unrelated(40_000), GAME),
    "mean of 40,000": lambda: (pw.expectation, unrelated(40_000), GAME),
    "13 waits": lambda: (pw.distribution, sum(draws_until(rank=r) for r in RANKS), pw.deck()),
    "every order of 4": lambda: (pw.distribution, digits(4), pw.deck()),
    "every order of 12": lambda: (pw.distribution, digits(12), pw.deck()),
    "a mean of many fractions": lambda: (pw.expectation, 1 / digits(4), pw.deck()),
    "three weighed totals": lambda: (
        pw.distribution,
        weighed(9) * weighed(20) * weighed(30),
        pw.deck(),
    ),
    "every hand": lambda: (
        pw.distribution,
        sum(count(rank=r, in_next=20) * 5**r for r in RANKS),
        pw.deck(),
    ),
    "a product of ranks": lambda: (
        pw.distribution,
        reduce(operator.mul, map(next_rank, range(1, 53))),
        pw.deck(),
    ),
    "a vast power": lambda: (pw.expectation, next_rank() ** 10**9, GAME),
    "a vast table": lambda: (pw.joint, digits(3), digits(3), pw.deck()),
}


def ask(name):
    function, *arguments = QUESTIONS[name]()
    start, outcome = time.process_time(), "answered"
    try:
        function(*arguments)
    except ValueError:
        outcome = "refused"
    seconds = time.process_time() - start
    with open("/proc/self/status", encoding="utf-8") as status:
        peak = next(line for line in status if line.startswith("VmHWM"))
    print(f"{name}: {outcome} in {seconds:.2f} s, {int(peak.split()[1]) // 1024} MB")


if __name__ == "__main__":
    for name in sys.argv[1:] or QUESTIONS:
        print(run_python(f"from tests.benchmarks.odds import ask; ask({name!r})"), flush=True)
