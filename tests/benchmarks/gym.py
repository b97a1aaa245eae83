"""The environment's steps a second, beside Blackjack-v1: ``python -m tests.benchmarks.gym``.

Each is made by ``gymnasium.make`` and played at random among its legal actions. The time is the
processor's, for ``step`` and ``reset`` together, at the best of three tries.
"""

import random
import time

import gymnasium

import pyramid_widget as pw

PYRAMID = "pyramid_widget.gym:Pyramid-v0"
STEPS = 20_000


def play(env, choose):
    """The actions of so many steps from a fixed seed."""
    (_, info), actions = env.reset(seed=1), []
    for step in range(STEPS):
        actions.append(choose(step, info))
        _, _, terminated, truncated, info = env.step(actions[-1])
        if terminated or truncated:
            _, info = env.reset()
    return actions


def steps_a_second(env):
    """The actions are chosen in a first run, so that choosing them is not timed."""
    rng = random.Random(1)

    def at_random(_step, info):
        return int(rng.choice(info["action_mask"].nonzero()[0] if info else (0, 1)))

    actions, times = play(env, at_random), []
    for _ in range(3):
        start = time.process_time()
        play(env, lambda step, _info: actions[step])
        times.append(time.process_time() - start)
    return STEPS / min(times)


if __name__ == "__main__":
    peer = steps_a_second(gymnasium.make("Blackjack-v1"))
    print(f"{'Blackjack-v1':16}{peer:8,.0f} steps a second")
    for rules in ("classic", "casual", "egypt", "giza", "tut", pw.Rules(rows=3, suits=2)):
        speed = steps_a_second(gymnasium.make(PYRAMID, rules=rules))
        print(f"{rules!s:16}{speed:8,.0f} steps a second, {speed / peer:.2f} times Blackjack's")
