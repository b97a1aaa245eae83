import base64
import copy
import json
import os
import pickle
import random
import re
import zlib
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

import pyramid_widget as pw
from tests.helpers import (
    ALL_RULES,
    FAMILY_RULES,
    SMALL_RULES,
    games,
    play_randomly,
    small_position,
    twins,
)

FIXTURES = Path(__file__).parent / "fixtures"


@st.composite
def any_games(draw):
    rng = random.Random(draw(st.integers(0, 10**6)))
    game = draw(
        games()
        | games(rules=FAMILY_RULES)
        | games(8, rules=SMALL_RULES)
        | games(8, rules=SMALL_RULES).map(lambda game: game.view.sample_game(1))
        | games(rules=ALL_RULES + FAMILY_RULES).map(lambda game: game.view.sample_game(1))
        | games().map(lambda game: twins(game)[0])
        | (st.text() | st.integers()).map(pw.Game)
        | st.sampled_from(ALL_RULES + FAMILY_RULES).map(lambda rules: small_position(rng, rules))
    )
    play_randomly(game, rng, 5)
    game.undo(rng.randint(0, len(game.history)))
    return play_randomly(game, rng, rng.randint(0, 1))


@given(any_games())
def test_every_round_trip_keeps_the_whole_game(tmp_path_factory, game):
    path = tmp_path_factory.getbasetemp() / "game.json"
    game.save(path)
    for other in (
        pw.Game.load(path),
        pw.Game.from_code(game.to_code()),
        pickle.loads(pickle.dumps(game)),
        copy.deepcopy(game),
        copy.copy(game),
    ):
        assert other.__getstate__() == game.__getstate__()
        assert (other.view, other.view.glimpsed) == (game.view, game.view.glimpsed)


def test_version_1_always_opens():
    code = (FIXTURES / "version-1.code").read_text()
    kept = pickle.loads((FIXTURES / "version-1.pickle").read_bytes())
    assert (kept["view"], kept["history"]) == (kept["game"].view, kept["game"].history)
    assert pw.Game(7, rules=kept["rules"]).to_code() == pw.Game(7, rules="casual").to_code()
    for game in (pw.Game.load(FIXTURES / "version-1.json"), pw.Game.from_code(code), kept["game"]):
        assert (game.seed, str(game.rules), game.score) == (7, "casual", 15)
        assert str(game.history) == "Kh, 6c 7h, draw, draw, 4h 9d"
        game.redo()
        assert game.waste == ("6s", "8s")
    assert pw.Game.load(FIXTURES / "version-1-position.json").waste == ("9d", "4h")


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = tmp_path / "game.json"
    pw.Game(1).save(path)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*game\.json"):
        pw.Game(2).save(path)
    assert (pw.Game.load(path).seed, list(tmp_path.iterdir())) == (1, [path])


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"version": 4, "piles": 3}, "version 4 is newer"),
        ({"version": "1"}, '"version" should be a whole number'),
        ({"format": "other"}, "is not a saved game"),
        ({"seed": 8}, "not the deal of seed 8"),
        ({"moves": ["Kh", "Kc"]}, "in \"moves\", move 2 ('Kc'): Kc is covered by 5h and 6d"),
        ({"moves": [7]}, "move 1 (7)"),
        ({"undone": ["redeal"]}, 'in "undone", move 1'),
        ({"rules": {"passes": 3}}, 'in "rules": "goal" is missing'),
        ({"rules": {"passes": -1}}, "passes must be"),
        ({"deal": "Ah"}, 'in "deal"'),
        ({"seen": 25}, "not between 0 and 24"),
        ({"move": []}, "'move' is not a field"),
    ],
)
def test_an_edited_file_says_what_is_wrong_and_where(tmp_path, change, reason):
    path = tmp_path / "edited.json"
    path.write_text(json.dumps(json.loads((FIXTURES / "version-1.json").read_text()) | change))
    with pytest.raises(pw.InvalidSaveError, match=f"edited.json.*{re.escape(reason)}"):
        pw.Game.load(path)


def test_a_file_cut_anywhere_is_refused(tmp_path):
    text = (FIXTURES / "version-1.json").read_text().strip()
    for end in range(len(text)):
        (tmp_path / "cut.json").write_text(text[:end])
        with pytest.raises(pw.InvalidSaveError, match=r"is empty|cut short.*line \d+, column"):
            pw.Game.load(tmp_path / "cut.json")


def test_a_code_survives_a_chat_and_its_damage_is_named():
    game = play_randomly(pw.Game("lab1/ada"), random.Random(1), 30)
    code = game.to_code()
    assert code.isalnum()
    quoted = "Ada wrote:\r\n" + "".join(
        f"> > {code[i : i + 40]}\r\n" for i in range(0, len(code), 40)
    )
    for message in (
        f"try this: `{code}`.",
        f"{code[:50]}\n{code[50:]} good luck",
        code.upper(),
        quoted,
    ):
        assert pw.Game.from_code(message).view == game.view
    for damaged in (code[:-9], code[:30] + code[31:], "hello", "pyramid3xabc"):
        with pytest.raises(pw.InvalidSaveError):
            pw.Game.from_code(damaged)


def test_version_1_is_written_as_it_was(tmp_path):
    for name in ("version-1.json", "version-1-position.json"):
        pw.Game.load(FIXTURES / name).save(tmp_path / name)
        assert (tmp_path / name).read_text() == (FIXTURES / name).read_text()
    assert {pw.Game(1, rules=rules).to_code()[:9] for rules in ALL_RULES} == {"pyramid1x"}
    assert {pw.Game(1, rules=rules).to_code()[:9] for rules in FAMILY_RULES} == {"pyramid2x"}


def test_version_2_always_opens():
    for game in (
        pw.Game.load(FIXTURES / "version-2.json"),
        pw.Game.from_code((FIXTURES / "version-2.code").read_text()),
        pickle.loads((FIXTURES / "version-2.pickle").read_bytes()),
        pw.Game.load(FIXTURES / "version-2-position.json"),
    ):
        assert (str(game.rules), game.stored, game.score) == ("egypt", "6c", 5)
        assert game.piles == (("6s",), ("9d",), ("8s",))


def test_version_3_always_opens_and_is_written_for_small_games_alone(tmp_path):
    for game in (
        pw.Game.load(FIXTURES / "version-3.json"),
        pw.Game.from_code((FIXTURES / "version-3.code").read_text()),
        pickle.loads((FIXTURES / "version-3.pickle").read_bytes()),
        pw.Game.load(FIXTURES / "version-3-position.json"),
    ):
        assert game.rules == pw.Rules(rows=3, suits=2, store=True)
        assert (game.pyramid[2], game.waste, game.score) == ((None, "2s", "3s"), ("As",), 5)
    for name in ("version-2.json", "version-3.json", "version-3-position.json"):
        pw.Game.load(FIXTURES / name).save(tmp_path / name)
        assert (tmp_path / name).read_text() == (FIXTURES / name).read_text()


def test_past_the_limits_it_is_refused_at_once(tmp_path):
    def code(moves):
        rules = {"passes": None, "stock_face_up": False, "overlap": False, "goal": "pyramid"}
        text = json.dumps({"rules": rules, "seed": 7, "moves": ["draw"] * moves})
        return "pyramid1x" + base64.b32encode(zlib.compress(text.encode())).decode()

    with pytest.raises(pw.InvalidSaveError, match="100,001 moves, over the limit of 100,000"):
        pw.Game.from_code(code(100_001))
    with pytest.raises(pw.InvalidSaveError, match="over 5 MB"):
        pw.Game.from_code(code(10**6))
    (tmp_path / "big.json").write_text(" " * 5_000_001)
    with pytest.raises(pw.InvalidSaveError, match=r"big\.json is over 5 MB"):
        pw.Game.load(tmp_path / "big.json")


def test_a_workbook_is_called_a_workbook(tmp_path):
    path = tmp_path / "game.xlsx"
    path.write_bytes(b"PK\x03\x04" + bytes(99))
    for read in (pw.Game.load, pw.Game.from_position, pw.Game(7).play):
        with pytest.raises(ValueError, match="workbook"):
            read(path)


@pytest.mark.parametrize("name", ["lab1.ipynb", "settings.json", "notes"])
@pytest.mark.parametrize("content", [b'{"cells": ["pyramid-widget game"]}', b"PK\3\4", b"[1"])
def test_saving_replaces_no_file_of_another_kind(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FileExistsError, match="is not a saved game"):
        pw.Game(1).save(tmp_path / name)
    assert (tmp_path / name).read_bytes() == content


def test_saving_replaces_a_save_even_if_it_is_cut_short(tmp_path):
    path = tmp_path / "game.json"
    for end in (None, 60, 0):
        path.write_text((FIXTURES / "version-1.json").read_text()[:end])
        pw.Game(1).save(path)
        assert pw.Game.load(path).seed == 1


def test_a_game_that_arrives_with_moves_is_assisted():
    game = pw.Game(7)
    assert not pw.Game.from_code(game.to_code()).assisted
    game.draw()
    assert pw.Game.from_code(game.to_code()).assisted and pickle.loads(pickle.dumps(game)).assisted
    assert not copy.deepcopy(game).assisted


def test_a_file_that_holds_a_code_opens(tmp_path):
    game = pw.Game(7)
    game.play("Kh, draw")
    (tmp_path / "game.txt").write_text(f"Try this:\r\n{game.to_code()}\r\n", encoding="utf-16")
    assert pw.Game.load(tmp_path / "game.txt").view == game.view
