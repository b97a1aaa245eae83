from pathlib import Path

import pandas as pd
import pytest

import pyramid_widget as pw
from tests.course.sites import CLASS, SITES


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("class.txt", "\ufeffAda King\r\n\r\nÉmile B\r\n"),
        ("class.csv", "Ada King\nÉmile B"),
        ("class.csv", "Name\nAda King\nÉmile B\n"),
        ("class.csv", "Stats 101;;\nID;First name;Surname\n1;Ada;King\n;;\n2;Émile;B\n"),
        ("class.csv", "Student,ID\n  Points Possible,\nAda King,1\nÉmile B,2\n"),
        ("class.tsv", "email\tfull_name\na@example.org\tAda King\nb@example.org\tÉmile B\n"),
    ],
)
def test_the_key_reads_a_class_list(file, text, tmp_path):
    (path := tmp_path / file).write_text(text, encoding="utf-8", newline="")
    expected = pw.answer_key(["Ada King", "Émile B"], 2)
    assert pw.answer_key(path, 2).equals(expected)
    assert pw.answer_key(str(path), 2).equals(expected)


def test_the_key_reads_a_table_shows_seeds_and_warns_of_namesakes(tmp_path):
    frame = pd.DataFrame({"id": [1, 2, 3], "Name": ["Ada", None, "Grace"]})
    with pytest.warns(UserWarning, match="have no name"):
        key = pw.answer_key(frame, 3, seeds=True)
    assert key["seed"].to_dict() == {"Ada": "lab3/ada", "2": "lab3/2", "Grace": "lab3/grace"}
    assert pw.answer_key(key, 3, seeds=True).equals(key)
    with pytest.warns(UserWarning, match="share a name.*'Ada', 'ADA'"):
        assert len(pw.answer_key(["Ada", "Grace", "ADA"], 3)) == 3
    (tmp_path / "class.csv").write_text("1,Ada\n2,Grace\n")
    for unclear in (frame.set_axis(["a", "b"], axis=1), tmp_path / "class.csv"):
        with pytest.raises(ValueError, match="a column headed 'name'"):
            pw.answer_key(unclear, 3)


LISTS = Path(__file__).parent / "fixtures" / "class-lists"
SEEDS = ["lab3/nell ashgrove", "lab3/otto pemberton"]


def seeds(students, **options):
    return pw.answer_key(students, 3, seeds=True, **options)["seed"].tolist()


@pytest.mark.parametrize(
    "file",
    ["canvas.csv", "blackboard.xls", "name-is-surname.csv", "last-first.csv", "unquoted.csv"],
)
def test_each_student_gets_the_key_for_their_name_as_they_would_type_it(file):
    assert seeds(LISTS / f"class-{file}") == SEEDS


@pytest.mark.parametrize("site", SITES)
def test_a_sites_export_has_no_test_student(site, tmp_path):
    (path := tmp_path / "export.csv").write_bytes(SITES[site][1](CLASS, None))
    assert seeds(path) == ["lab3/ada ng", "lab3/cara smith", "lab3/otto pémberton"]


@pytest.mark.parametrize(
    "text",
    [
        "Name,\nAshgrove, Nell\nPemberton, Otto\n",
        "Name\nAshgrove, Nell\nPemberton, Otto\nStudent, Test\n",
        "Name,\nNell Ashgrove,nash7\nOtto Pemberton,late\n",
        '"Student","ID","Section"\n"","","Muted"\n"Ashgrove, Nell","107","A"\n'
        '"Pemberton, Otto","108","A"\n"Student, Test","412","A"\n"Total","","2"\n---\n',
    ],
)
def test_a_list_that_a_spreadsheet_saved_again(text, tmp_path):
    (path := tmp_path / "class.csv").write_text(text)
    assert seeds(path) == SEEDS


def test_a_row_with_no_name_is_known_by_its_id():
    with pytest.warns(UserWarning, match="have no name.*opem2"):
        assert seeds(LISTS / "class-blank-name.csv") == [SEEDS[0], "lab3/opem2"]


def test_a_workbook_a_table_and_a_column_read_as_the_file_does(tmp_path):
    frame = pd.read_csv(LISTS / "class-canvas.csv")
    frame.to_excel(tmp_path / "class.xlsx", index=False, startrow=2)
    for form in (tmp_path / "class.xlsx", frame, frame["Student"], [*frame["Student"]]):
        assert seeds(form) == SEEDS
    for form in (tmp_path / "class.xlsx", frame):
        assert seeds(form, by="sis user id") == ["lab3/20417", "lab3/20533"]
    assert seeds("Ashgrove, Nell") == [pw.lab_seed(3, "Ashgrove, Nell")] == ["lab3/ashgrove, nell"]


def test_unknown_headings_are_listed_and_by_settles_them(tmp_path):
    (path := tmp_path / "class.csv").write_text("Opiskelija;Tunnus\nNell Ashgrove;nash7\n")
    with pytest.raises(ValueError, match=r"'Opiskelija', 'Tunnus'.*by="):
        seeds(path)
    with pytest.raises(ValueError, match="no column 'login': its headings are 'Opiskelija'"):
        seeds(path, by="login")
    assert seeds(path, by="Opiskelija") == SEEDS[:1]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"Name,ID\nAshgrove, Nell,107\n", "line 2.*put quotes around"),
        (b"Name\n" + b"a\n" * 20_001, "over 20,000 rows"),
        (b" " * 5_000_001, "over 5 MB"),
        (b"\xd0\xcf\x11\xe0", "save it as CSV or .xlsx"),
        (b"PK\x03\x04", "cannot be read"),
        (b"", "holds no names"),
        (b"Surname\nAshgrove\n", "has the headings 'Surname'"),
    ],
    ids=range(7),
)
def test_a_list_that_cannot_be_read_says_why(data, reason, tmp_path):
    (path := tmp_path / "class.csv").write_bytes(data)
    with pytest.raises(ValueError, match=f"the class list class.csv .*{reason}"):
        seeds(path)
