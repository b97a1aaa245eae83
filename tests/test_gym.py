import random
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import pyramid_widget as pw
from pyramid_widget.game import PRESETS, sizes
from pyramid_widget.gym import PyramidEnv, as_strategy
from tests.helpers import SMALL_RULES, run_python, twins

NAME = "pyramid_widget.gym:Pyramid-v0"
EVERY = [*PRESETS.values(), *SMALL_RULES]


def at_random(env, seed):
    """Each step of an episode, after the observation and the view that it was taken from."""
    (observation, info), rng, over = env.reset(seed=seed), random.Random(seed), False
    while not over and info["action_mask"].any():
        action, view = rng.choice(info["action_mask"].nonzero()[0]), env.game.view
        before, mask = observation, info["action_mask"]
        observation, reward, terminated, truncated, info = env.step(action)
        over = terminated or truncated
        yield before, mask, view, action, reward, terminated


@pytest.mark.slow
@pytest.mark.parametrize("rules", EVERY, ids=str)
def test_gymnasiums_own_check_has_nothing_to_say(rules):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(NAME, rules=rules).unwrapped)


def named_card(view, slot):
    area, *numbers = slot.split()
    if area == "row":
        return view.pyramid[int(numbers[0]) - 1][int(numbers[2]) - 1]
    if area in ("waste", "column"):
        return view.piles[int(numbers[0]) - 1 if numbers else 0][-1]
    return view.stock[0] if area == "stock" else view.stored


@pytest.mark.parametrize("rules", EVERY, ids=str)
def test_actions_and_observations_mean_what_their_names_say(rules):
    env, keys = PyramidEnv(rules, reward="points"), {}
    for seed in range(3):
        total = 0
        for observation, mask, view, action, reward, terminated in at_random(env, seed):
            kind, _, slots = env.actions[action].partition(" ")
            cards = [named_card(view, slot) for slot in slots.split(" + ") if slot]
            assert env.game.history[-1] == pw.Move(" ".join([kind, *cards]))
            assert (mask.dtype, mask.sum()) == (np.int8, len(view.legal_moves))
            assert observation in env.observation_space
            pyramid, *piles, stock, store, unseen, _ = (observation[f] for f in env.fields.values())
            assert pyramid.tolist() == [c.rank if c else 0 for row in view.pyramid for c in row]
            for ranks, pile in zip(piles, view.piles, strict=False):
                assert ranks[ranks > 0].tolist() == [card.rank for card in reversed(pile)]
            assert stock[stock > 0].tolist() == [card.rank for card in view.stock if card]
            assert store[0] == (view.stored.rank if view.stored else 0)
            assert np.repeat(range(1, rules.ranks + 1), unseen).tolist() == [
                card.rank for card in view.unseen
            ]
            assert keys.setdefault(observation.tobytes(), view.key) == view.key
            assert terminated == (env.game.status != "playing")
            total += reward
        assert total == env.game.score
    assert len({*keys.values()}) == len(keys)


def test_every_size_has_an_environment():
    for size in sizes():
        for stock in ("single", "columns"):
            env = PyramidEnv(pw.Rules(stock=stock, store=True, **size._asdict()))
            assert env.reset(seed=1)[0] in env.observation_space


def test_the_only_reward_is_for_the_win():
    env, results = PyramidEnv(SMALL_RULES[0]), set()
    for seed in range(20):
        *others, last = [reward for *_, reward, _ in at_random(env, seed)]
        assert not any(others) and last == (env.game.status == "won")
        results.add(last)
    assert results == {0, 1}


def test_an_agent_is_shown_nothing_of_the_hidden_order():
    shown = []
    agent = as_strategy(lambda seen, mask: shown.append(bytes(seen) + bytes(mask)) or 0)
    for twin in twins(pw.Game(7, rules="egypt")):
        assert agent(twin.view) == "draw"
    assert shown[0] == shown[1]


def test_an_illegal_action_changes_nothing():
    env = gymnasium.make(NAME)
    before, info = env.reset(seed=7)
    for action in (info["action_mask"] == 0).nonzero()[0]:
        after, reward, terminated, truncated, info = env.step(action)
        assert (reward, terminated, truncated, info["illegal"]) == (0, False, False, True)
    assert (after == before).all() and not env.unwrapped.game.history
    for action in (-1, env.action_space.n, "draw", 0.0):
        with pytest.raises(ValueError, match="an action is a whole number from 0 to 436"):
            env.step(action)


def test_seeds_repeat_and_name_the_games_own_deals():
    def deals(seed):
        env = PyramidEnv()
        return [env.reset(seed=each) and env.game.deal for each in (seed, None, None)]

    assert deals(7) == deals(7) and deals(7)[0] == pw.Game(7).deal
    assert len({*deals(7), *deals(8)}) == 6


def test_endless_passes_are_truncated():
    env = PyramidEnv("tut")
    (_, info), truncated = env.reset(seed=7), False
    while not truncated:
        _, _, terminated, truncated, info = env.step(info["action_mask"].argmax())
        assert not terminated
    assert (env.game.pass_number, env.game.status) == (5, "playing")


def test_it_follows_a_move_made_on_its_game():
    env = PyramidEnv()
    env.reset(seed=7)
    env.game.play("Kh")
    assert env.step(env.actions.index("remove row 7 card 3"))[4]["illegal"]


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_environments(mode):
    envs = gymnasium.make_vec(NAME, 2, mode, rules=SMALL_RULES[0])
    (observations, info), ended = envs.reset(seed=1), 0
    assert (observations[1] == PyramidEnv(SMALL_RULES[0]).reset(seed=2)[0]).all()
    for _ in range(40):
        *_, terminated, _, info = envs.step(envs.action_space.sample(tuple(info["action_mask"])))
        ended += terminated.sum()
    envs.close()
    assert ended >= 6


def test_rendering():
    text, picture = (PyramidEnv(SMALL_RULES[6], render_mode=m) for m in ("ansi", "rgb_array"))
    text.reset(seed=1)
    assert text.render() == str(pw.Game(1, rules=SMALL_RULES[6]))
    frames = [picture.render() for _ in at_random(picture, 1)]
    assert len({frame.shape for frame in frames}) == 1 and frames[0].shape[2] == 3
    assert (frames[0] != frames[-1]).any()


@pytest.mark.slow
def test_a_policy_becomes_a_strategy():
    def last_action(_observation, mask):
        return mask.nonzero()[0][-1]

    rules, by_value = SMALL_RULES[0], as_strategy(lambda _, mask: np.arange(len(mask)), "values")
    env, agent = PyramidEnv(rules), as_strategy(last_action)
    (observation, info), over = env.reset(seed=3), False
    while not over:
        observation, _, over, _, info = env.step(last_action(observation, info["action_mask"]))
    board = pw.PyramidWidget(seed=3, rules=rules)
    board.replay(agent, delay=0)
    assert board.game.history == env.game.history
    assert len(pw.review(board.game).steps) == len(env.game.history)
    one, other = (pw.simulate(each, 50, rules, seed=1) for each in (agent, by_value))
    assert one.outcomes.tolist() == other.outcomes.tolist()
    assert "last_action" in repr(pw.tournament([agent, pw.strategies.greedy], 20, rules, 1))
    with pytest.raises(pw.StrategyError, match="action 1, 'redeal', but the mask allows only"):
        pw.simulate(as_strategy(lambda *_: 1), 1)


@pytest.mark.slow
def test_without_gymnasium_the_package_imports_and_the_module_says_what_to_install():
    said = run_python("""
        import sys; sys.modules["gymnasium"] = None
        import pyramid_widget
        try:
            import pyramid_widget.gym
        except ImportError as error:
            print(error)
    """)
    assert 'pip install "pyramid-widget[gym]"' in said


def test_masks_and_batches_of_one():
    env = PyramidEnv()
    _, info = env.reset(seed=7)
    assert env.action_masks().tolist() == info["action_mask"].astype(bool).tolist()
    env.step(np.array([0]))
    env.step(np.array([[0]]))
    assert env.game.history == ("draw", "draw")
    view, n = env.game.view, len(env.actions)
    assert as_strategy(lambda *_: np.array([0]))(view) == "draw"
    assert as_strategy(lambda *_: -np.arange(n)[None])(view) == "draw"
    with pytest.raises(ValueError, match=rf"shape \(1, 5\), but .* {n} actions"):
        as_strategy(lambda *_: np.zeros((1, 5)))(view)
    with pytest.raises(ValueError, match="an action is a whole number"):
        env.step(np.zeros(2, int))
