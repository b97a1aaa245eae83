"""What the releases handed out. Each fixture was made by running that release."""

import ast
import hashlib
import json
from pathlib import Path

import pytest

import pyramid_widget as pw

FIXTURES = Path(__file__).parent / "fixtures"
SECOND = FIXTURES / "second-release"
NAME = "Émile O’Brien"


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


KEY = load(FIXTURES / "first-release-key.json")
#: Only the first release's labs asked these.
DELETED = {"1b", "1c", "1d", "2a", "2b", "2c", "2d", "3a", "5a", "5b", "6c"}
SECOND_KEYS = load(SECOND / "keys.json")


def run(sources):
    """The feedback that a notebook's code cells show."""
    names, said = {}, []
    for source in sources:
        source = source.replace("your name", NAME).replace("1_000_000", "10_000")
        *body, last = ast.parse(source.replace("200_000", "2_000")).body
        shows = isinstance(last, ast.Expr)
        exec(ast.unparse(body if shows else [*body, last]), names)
        if shows and isinstance(shown := eval(ast.unparse(last), names), pw.Feedback):
            said.append(shown)
    return said


@pytest.mark.slow
def test_the_first_releases_keys_stay():
    kept = {exercise: answer for exercise, answer in KEY.items() if exercise not in DELETED}
    assert pw.answer_key(NAME).iloc[0][[*kept]].map(str).to_dict() == kept


@pytest.mark.slow
@pytest.mark.parametrize("lab", range(1, 9))
def test_the_second_releases_labs_run_and_their_records_get_full_marks(lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = SECOND / f"lab-{lab}.ipynb.json"
    cells = load(path)["cells"]
    said = run(cell["source"] for cell in cells)
    assert [repr(one) for one in said] == ["✓ Right."] * sum(bool(c["outputs"]) for c in cells)
    marks = pw.grade(path, [NAME]).loc[NAME]
    assert (marks["score"], marks["status"]) == (len(said) - (lab == 5), "ok")


def test_records_of_an_instructors_exercises_are_marked_as_they_were_ticked():
    kings = pw.Exercise("kings", pw.count(rank="K", in_next=5), position=4, lab="week3")
    partner = pw.Exercise("partner", pw.next_pairs(), position=4, lab="week3")
    marks = pw.grade(SECOND / "own.ipynb.json", exercises=[kings, partner]).loc[NAME]
    assert marks[["kings", "partner", "status"]].tolist() == [True, False, "ok"]


def test_records_that_say_what_was_asked_are_marked_as_they_were_ticked():
    """Saved by a kernel: shown, printed, kept, tried twice, and handed out with no answer."""
    kings = pw.Exercise("kings", pw.count(rank="K", in_next=5), position=4, lab="week3")
    quiz = pw.Exercise("quiz", pw.next_rank(), position=2)
    path = FIXTURES / "records-with-questions.ipynb.json"
    marks = pw.grade(path, exercises=["1a", "1e", "1h", kings, quiz]).loc["Ada"]
    assert marks.iloc[:7].tolist() == [True, True, False, True, False, 3, "ok"]


@pytest.mark.slow
@pytest.mark.parametrize("name", SECOND_KEYS)
def test_seeds_positions_and_keys_never_change(name):
    found = pw.answer_key(name, seeds=True).loc[name].map(str).to_dict()
    kept = {title: key for title, key in SECOND_KEYS[name].items() if title[:2] not in DELETED}
    for column in kept:
        if column.endswith(" position"):
            game = pw.Lab(int(column[0]), name).position(column[:2])
            cards = [*map(str, sum(game.pyramid, ())), *game.waste, *game.view.unseen]
            text = " ".join([*cards, *game.history, *(game.deal or ())])
            found[column] = hashlib.sha256(text.encode()).hexdigest()[:8]
    assert {column: found[column] for column in kept} == kept


def test_a_new_deal_is_forgiven():
    game = pw.Game(pw.lab_seed(1, NAME))
    game.new_deal(7)
    assert pw.check(KEY["1a"], "1a", game)
    assert "where your board has got to" in pw.check(2 / 24, "1a", game).message


def test_a_name_with_a_slash_can_save(tmp_path):
    name = "Arun s/o Kumar"
    runs = pw.simulate(pw.strategies.greedy, n=5, seed=pw.lab_seed(4, name))
    runs.save(tmp_path / f"{name}.csv", student=name)
    assert list(pw.pool(tmp_path).runs) == [name]
