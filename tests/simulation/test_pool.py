import csv
import io
import shutil
import zipfile
from pathlib import Path

import pytest

import pyramid_widget as pw
from pyramid_widget.coach.strategies import greedy
from pyramid_widget.common import hand_ins

NAMES = ["José", "=1+1", "007", "TRUE", 'O\'Neil; Jr, "B"', "'quoted", "-5"]


@pytest.fixture
def folder(tmp_path):
    for i, name in enumerate(NAMES):
        pw.simulate(greedy, 40, "casual", seed=name).save(tmp_path / f"{i}.csv", student=name)
    return tmp_path


def resave(path, change=lambda rows: rows, delimiter=",", encoding="utf-8"):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0])[::-1], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(change(rows))


def test_a_class_adds_up(folder):
    pooled = pw.pool(folder)
    assert list(pooled.runs) == NAMES
    for name, runs in pooled.runs.items():
        assert runs.to_frame().equals(pw.simulate(greedy, 40, "casual", seed=name).to_frame())
    assert (pooled.n, pooled.wins) == (280, pooled.to_frame().won.sum())
    assert [label.get_text() for label in pooled.plot().get_yticklabels()] == NAMES


def test_no_cell_is_a_formula(folder):
    for path in folder.iterdir():
        cells = [cell for row in csv.reader(path.open(encoding="utf-8-sig")) for cell in row]
        assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(";", "cp1252"), ("\t", "utf-16"), (",", "utf-8-sig")]
)
def test_files_that_a_spreadsheet_sorted_and_saved_again(folder, delimiter, encoding):
    def as_excel(rows):
        for row in sorted(rows, key=lambda row: row["score"]):
            yield row | {"won": str(row["won"] == "1").upper(), "score": row["score"] + ",00"}

    before = pw.pool(folder).to_frame()
    for path in folder.iterdir():
        resave(path, as_excel, delimiter, encoding)
    assert pw.pool(folder).to_frame().equals(before)


def test_version_1_always_opens():
    pooled = pw.pool(Path(__file__).with_name("results-version-1.csv"))
    assert (
        pooled.runs["=ada"]
        .to_frame()
        .equals(pw.simulate(greedy, 4, pw.Rules(2, goal="deck"), 1).to_frame())
    )


def test_studies_pool_with_their_undecided_deals(tmp_path):
    study = pw.winnability(50, "casual", seed=1, max_nodes=20)
    study.save(tmp_path / "ada.csv")
    assert pw.pool(tmp_path).runs["ada"].to_frame().equals(study.to_frame())
    assert pw.pool(tmp_path).interval == study.interval


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (
            lambda rows: [rows[0] | {"seed": "1,2E+17"}, *rows[1:]],
            "line 2: the seed '1,2E\\+17' is not",
        ),
        (lambda rows: rows[:-1], "has 39 rows .* had 40 games"),
        (lambda rows: rows + rows[:1], "line 42: .* is there twice"),
        (lambda rows: [row | {"won": "1"} for row in rows], "line .*: won is 1, but cards_left"),
        (lambda rows: [row | {"score": "a"} for row in rows], "line 2: score should be a whole"),
        (lambda rows: [row | {"format": "pyramid-results-v4"} for row in rows], ".*upgrade"),
        (lambda rows: [], "holds no games"),
    ],
)
def test_damage_is_named(folder, change, reason):
    resave(folder / "0.csv", change)
    with pytest.raises(pw.InvalidSaveError, match=f"0.csv {reason}"):
        pw.pool(folder)


def test_every_problem_in_a_folder_is_named_at_once(folder):
    shutil.copy(folder / "1.csv", folder / "copy.csv")
    pw.simulate(greedy, 5, "classic", seed=9).save(folder / "other.csv")
    pw.simulate(greedy, 5, "casual", seed="李").save(folder / "li.csv")
    resave(folder / "li.csv", encoding="cp1252")
    (folder / "marks.csv").write_text("name,mark\n")
    (folder / "late.xlsx").touch()
    with pytest.raises(pw.InvalidSaveError) as caught:
        pw.pool(folder)
    for problem in (
        "1.csv and copy.csv are duplicates",
        "classic in other.csv",
        "li.csv line 2: the seed '?#0'",
        "marks.csv has no header",
        "late.xlsx is a workbook",
    ):
        assert problem in str(caught.value)


@pytest.mark.parametrize("saved", ["semicolons", "one-column"])
def test_files_that_libreoffice_saved_in_a_semicolon_locale(saved):
    """Opened with commas as the separator, or with semicolons, which leaves a cell a line."""
    pooled = pw.pool(Path(__file__).with_name(f"results-libreoffice-{saved}.csv"))
    played = pw.simulate(greedy, 6, pw.Rules(2, goal="deck"), "lab4/Lovelace, Ada")
    assert pooled.runs["Lovelace, Ada"].to_frame().equals(played.to_frame())
    assert pooled.rules == played.rules


def test_version_1_is_written_as_it_was(tmp_path):
    pw.simulate(greedy, 4, pw.Rules(2, goal="deck"), 1).save(tmp_path / "a.csv", "=ada")
    released = Path(__file__).with_name("results-version-1.csv")
    assert (tmp_path / "a.csv").read_text("utf-8") == released.read_text("utf-8")


SMALL = pw.Rules(rows=3, suits=2)


@pytest.mark.parametrize(
    "dealing",
    [{"seed": 1}, {"seed": 1, "shuffle": pw.riffle(2)}, {"deals": range(8)}],
    ids=["uniform", "riffled", "given"],
)
def test_a_small_games_results_pool_with_their_deals(dealing, tmp_path):
    runs = pw.simulate(greedy, 8, SMALL, **dealing)
    runs.save(tmp_path / "ada.csv")
    pooled = pw.pool(tmp_path).runs["ada"]
    assert pooled.rules == SMALL and pooled.to_frame().equals(runs.to_frame())
    assert [*pooled.deals] == [*runs.deals] and len(pooled.deals[0]) == 10
    pw.simulate(greedy, 8, pw.Rules(rows=3), seed=2).save(tmp_path / "grace.csv")
    with pytest.raises(pw.InvalidSaveError, match="rules are mixed"):
        pw.pool(tmp_path)


def test_version_3_always_opens_and_is_written_as_it_was(tmp_path):
    runs = pw.simulate(greedy, rules=SMALL, deals=range(3))
    fixture = Path(__file__).with_name("results-version-3.csv")
    assert pw.pool(fixture).runs["Ada"].to_frame().equals(runs.to_frame())
    runs.save(tmp_path / "a.csv", "Ada")
    assert (tmp_path / "a.csv").read_text("utf-8") == fixture.read_text("utf-8")


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def take(path):
    data = path.read_bytes()
    path.unlink()
    return data


def test_hand_ins_are_found_wherever_they_lie(folder):
    (folder / "Ada_17_submission").mkdir()
    (folder / "0.csv").rename(folder / "Ada_17_submission" / "lab4.CSV")
    (folder / "1.csv").rename(folder / "1.csv.txt")
    (folder / "2.csv").rename(folder / "2.txt")
    inner = zipped({"a/3.csv": take(folder / "3.csv"), "__MACOSX/a/._3.csv": b"\0"})
    late = {"in.zip": inner, "../4.csv": take(folder / "4.csv"), "essay.pdf": b"%PDF"}
    (folder / "late.zip").write_bytes(zipped(late))
    (folder / "unpacked.zip").write_bytes(zipped({"5.csv": (folder / "5.csv").read_bytes()}))
    (folder / "notes.txt").write_text("Ada was late")
    (folder / "6.xlsx").touch()
    with pytest.warns(UserWarning, match="late.zip/essay.pdf"):
        pooled = pw.pool(folder)
    assert sorted(pooled.runs) == sorted(NAMES)
    skipped = [line.split()[0] for line in pooled.skipped]
    assert skipped == ["late.zip/essay.pdf", "notes.txt", "6.xlsx"]
    assert "skipped: notes.txt" in repr(pooled)
    assert pw.pool(folder / "unpacked.zip").n == 40


def test_a_run_saved_again_with_other_capitals_counts_once(folder):
    pw.simulate(greedy, 40, "casual", seed="José").save(folder / "again.csv", student="josé")
    with pytest.warns(UserWarning, match="again.csv is 0.csv again"):
        assert list(pw.pool(folder).runs) == NAMES


def test_unsigned_files_are_named_by_their_folders(tmp_path):
    for name in ("ada", "grace"):
        (tmp_path / name).mkdir()
        pw.simulate(greedy, 3, seed=name).save(tmp_path / name / "lab4.csv.txt")
    assert list(pw.pool(tmp_path).runs) == ["ada/lab4", "grace/lab4"]


def test_the_good_files_pool_without_the_bad(folder):
    (folder / "late").mkdir()
    (folder / "late/cut.csv").write_bytes(take(folder / "0.csv")[:900])
    (folder / "late/book.csv").write_bytes(zipped({"xl/workbook.xml": ""}))
    (folder / "late/cut.zip").write_bytes(b"PK")
    shutil.copy(folder / "1.csv", folder / "late/copy.csv")
    pw.simulate(greedy, 5, "classic", seed=9).save(folder / "late/other.csv")
    with pytest.raises(pw.InvalidSaveError, match=r"(?s)late/book.csv is a workbook.*skip_bad"):
        pw.pool(folder)
    with pytest.warns(UserWarning, match="late/cut.csv"):
        pooled = pw.pool(folder, skip_bad=True)
    assert list(pooled.runs) == NAMES[1:]
    assert len(pooled.skipped) == 5
    with pytest.raises(pw.InvalidSaveError, match="rules are mixed"):
        pw.pool([folder / "1.csv", folder / "late/other.csv"], skip_bad=True)


def test_each_students_zip_may_unpack_only_so_much(tmp_path, monkeypatch):
    monkeypatch.setattr(hand_ins, "MAX_BYTES", 10**6)
    monkeypatch.setattr(hand_ins, "MAX_FILES", 5)
    half = zipped({"a.csv": bytes(600_000)})
    code = {f"{i}.py": "pass" for i in range(9)} | {"env/site-packages/b.csv": "x"}
    students = {"1.zip": zipped({"a.zip": half, "b.zip": half}), "2.zip": half, "3.zip": half}
    deep = zipped({"b.zip": zipped({"c.zip": ""})})
    (tmp_path / "class.zip").write_bytes(zipped(students | code | {"4.zip": deep}))

    def read():
        files = list(hand_ins.hand_ins(tmp_path / "class.zip", {".csv": 10**6}))
        return [str(f.name) for f in files if f.data], {
            str(f.name): f.why for f in files if f.damaged
        }

    good, bad = read()
    assert good == ["1.zip/a.zip/a.csv", "2.zip/a.csv", "3.zip/a.csv"]
    assert "1 MB" in bad.pop("1.zip/b.zip") and "3 deep" in bad.pop("4.zip/b.zip/c.zip") and not bad
    monkeypatch.setattr(hand_ins, "MAX_IN_ALL", 1_500_000)
    assert "in all" in read()[1]["3.zip"]


def test_a_file_of_blank_lines_is_refused_without_reading_it_all(folder):
    header, *rows = (folder / "0.csv").read_bytes().splitlines(keepends=True)
    (folder / "0.csv").write_bytes(header + b"\n" * 1_000_000 + b"".join(rows))
    with pytest.raises(pw.InvalidSaveError, match="line 10002: over 10,000 rows hold no game"):
        pw.pool(folder)


def test_intervals_are_labelled_by_what_tells_them_apart():
    def labels(*settings):
        runs = [pw.simulate(strategy, 3, rules, seed) for strategy, rules, seed in settings]
        return [label.get_text() for label in pw.plot_intervals(runs).get_yticklabels()]

    usual = greedy, "casual", 1
    assert labels(usual, (pw.strategies.random, "casual", 1)) == ["greedy", "random"]
    assert labels(usual, (greedy, "classic", 1)) == ["casual", "classic"]
    assert labels(usual, (greedy, "casual", 2)) == ["1", "2"]
    assert labels(usual, usual) == ["greedy", "greedy (2)"]
