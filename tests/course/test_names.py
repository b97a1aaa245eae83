import pytest

import pyramid_widget as pw


def test_a_name_is_asked_for():
    for name in ("", " ", "Your  Name"):
        lab = pw.Lab(3, name)
        assert "Type your name" in repr(lab)
        assert "Type your name" in lab.check(7 / 13, "3b").message
    with pytest.warns(UserWarning, match="Type your name"):
        assert pw.lab_seed(1, "your name") == "lab1/your name"
    with pytest.raises(ValueError, match="type your name"):
        pw.lab_seed(1, "\ufeff ")


@pytest.mark.parametrize(
    ("typed", "seed"),
    [
        ("\ufeffAda", "ada"),
        ("İpek IŞIK", "ipek işik"),
        ("ipek \u0131ş\u0131k", "ipek işik"),
        ("E\u0301mile  B", "émile b"),
        ("O’Brien", "o’brien"),
        ("Arun s/o Kumar", "arun s/o kumar"),
        ("Strauß", "strauss"),
        ("علی\u200cپور", "علی\u200cپور"),
    ],
)
def test_a_name_gives_its_seed(typed, seed):
    assert pw.lab_seed(1, typed) == f"lab1/{seed}"
    assert pw.check(0, "1a", pw.Game(pw.lab_seed(1, typed))).name == " ".join(
        typed.lstrip("\ufeff").split()
    )
