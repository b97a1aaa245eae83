"""Notebooks that were copied from the first release: their code cells, with its solutions."""

import ast
import json
from pathlib import Path

import pytest

import pyramid_widget as pw

FIXTURES = Path(__file__).parent / "fixtures"
LABS = json.loads((FIXTURES / "first-release-labs.json").read_text(encoding="utf-8"))
KEY = json.loads((FIXTURES / "first-release-key.json").read_text(encoding="utf-8"))
NAME = "Émile O’Brien"


@pytest.mark.parametrize("lab", LABS)
def test_each_still_runs_and_has_the_same_answers(lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, said = {}, []
    for number, source in enumerate(LABS[lab]):
        source = source.replace("your name", NAME).replace("1_000_000", "10_000")
        *body, last = ast.parse(source).body
        shows = isinstance(last, ast.Expr)
        exec(ast.unparse(body if shows else [*body, last]), names)
        if shows and isinstance(shown := eval(ast.unparse(last), names), pw.Feedback):
            said.append(shown)
        if not number:
            names["game"].play(["draw"] * {"lab-1": 6, "lab-2": 5}.get(lab, 0))
    assert {repr(feedback) for feedback in said} == {"✓ Right."}
    assert NAME in {feedback.name for feedback in said}
    released = {exercise: answer for exercise, answer in KEY.items() if exercise[0] == lab[-1]}
    assert {feedback.exercise for feedback in said} - {"5c"} == released.keys()
    assert pw.answer_key(NAME, int(lab[-1])).iloc[0][[*released]].map(str).to_dict() == released


def test_a_new_deal_is_forgiven():
    game = pw.Game(pw.lab_seed(1, NAME))
    game.new_deal(7)
    assert pw.check(KEY["1c"], "1c", game)
    assert "where your board has got to" in pw.check(2 / 24, "1a", game).message


def test_a_name_with_a_slash_can_save(tmp_path):
    name = "Arun s/o Kumar"
    runs = pw.simulate(pw.strategies.greedy, n=5, seed=pw.lab_seed(4, name))
    runs.save(tmp_path / f"{name}.csv", student=name)
    assert list(pw.pool(tmp_path).runs) == [name]
