import pandas as pd
import pytest

import pyramid_widget as pw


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
