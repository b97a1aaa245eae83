"""The uploader owns the work, on each course site."""

import shutil
from datetime import datetime

import pytest

import pyramid_widget as pw
from tests.course.hand_ins import hand_in, notebook, work, zipped
from tests.course.sites import ADA, CARA, CLASS, OTTO, SITES, Person, Sent, download

pytestmark = pytest.mark.filterwarnings("ignore:some hand-ins need a look")
each_site = pytest.mark.parametrize("site", SITES)


def results(table):
    return list(zip(table["score"], table["status"], strict=True))


@each_site
def test_a_friends_draft_changes_only_the_uploaders_mark(site, tmp_path):
    uploads = [Sent(ADA, work("Ada Ng", 3)), Sent(CARA, work("Ada Ng", 0), datetime(2026, 10, 3))]
    hand_ins, export = download(tmp_path, site, uploads)
    table = pw.grade(hand_ins, export)
    assert results(table) == [(3, "ok"), (0, "wrong name, mixed names"), (0, "missing")]
    assert not table.attrs["skipped"]
    # Blackboard's files give only a login, so with no list either of the two might be Ada.
    ada, cara = results(pw.grade(hand_ins))
    assert ada == (3, "wrong name" if "Blackboard" in site else "ok") and "wrong name" in cara[1]


@each_site
def test_a_friends_right_answers_are_marked_on_the_uploaders_deal(site, tmp_path):
    ada, cara = pw.answer_key([ADA.name, CARA.name], 1)[["1a", "1e", "1h"]].to_numpy()
    table = pw.grade(*download(tmp_path, site, [Sent(CARA, work("Ada Ng", 3))]))
    assert table["score"].tolist() == [0, sum(ada == cara), 0] != [0, 3, 0]
    assert table["status"].iloc[0] == "missing"


@pytest.mark.parametrize("site", [site for site in SITES if "Moodle" not in site])
@pytest.mark.parametrize(
    ("first", "last"),
    [
        (datetime(2026, 9, 30, 23, 5), datetime(2026, 10, 1, 9, 5)),
        (datetime(2026, 10, 1, 9, 40), datetime(2026, 10, 1, 10, 5)),
        (datetime(2026, 10, 1, 12, 40), datetime(2026, 10, 1, 13, 5)),
        (datetime(2026, 10, 1, 0, 40), datetime(2026, 10, 1, 1, 5)),
    ],
)
@pytest.mark.slow
def test_the_last_attempt_counts(site, first, last, tmp_path):
    uploads = [Sent(ADA, work("Ada Ng", 3), first, "z.ipynb"), Sent(ADA, work("Ada Ng", 1), last)]
    row = pw.grade(*download(tmp_path, site, uploads)).iloc[0]
    assert (row["score"], row["status"]) == (1, "ok")
    assert "z.ipynb scores 3" in row["note"]
    assert site == "Canvas" or row["uploaded"] == f"{last:%Y-%m-%d %H:%M}"


@each_site
def test_a_nickname_or_a_middle_name_is_no_obstacle_and_is_noted(site, tmp_path):
    uploads = [Sent(ADA, work("Addy", 3)), Sent(CARA, work("Cara Jane Smith", 2))]
    table = pw.grade(*download(tmp_path, site, [*uploads, Sent(OTTO, work(OTTO.name, 1))]))
    assert results(table) == [(3, "ok"), (2, "ok"), (1, "ok")]
    assert "typed 'Addy' and not 'Ada Ng'" in table["note"].iloc[0]
    assert table["note"].iloc[2] == ""


@pytest.mark.parametrize("site", ["Canvas", "Moodle", "Brightspace", "Blackboard", "Gradescope"])
def test_namesakes_are_told_apart_by_their_ids(site, tmp_path):
    other = Person("Ada", "Ng", "ang4", 207)
    uploads = [Sent(other, work("Ada Ng", 1)), Sent(ADA, work("Ada Ng", 3))]
    with pytest.warns(UserWarning, match="share a name"):
        table = pw.grade(*download(tmp_path, site, uploads, [ADA, other]))
    assert results(table) == [(3, "ok"), (1, "ok")]


def test_where_the_site_gives_only_names_namesakes_are_told_apart_by_the_ids_they_type(tmp_path):
    other = Person("Ada", "Ng", "ang4", 207)

    def graded(typed):
        uploads = [Sent(other, work(typed, 1)), Sent(ADA, work("ang3", 3))]
        files = download(tmp_path, "Brightspace, folders", uploads, [ADA, other, CARA])
        return pw.grade(*files, by="Username")

    assert results(graded("ang4")) == [(3, "ok"), (1, "ok"), (0, "missing")]
    assert results(graded("c_smith"))[:3] == [(3, "ok"), (0, "missing"), (0, "missing")]
    assert results(graded("ang3"))[:3] == [(0, "missing")] * 3


@pytest.mark.parametrize(
    ("site", "by"),
    [("Canvas", "SIS Login ID"), ("Brightspace", "Username"), ("Blackboard", "username")],
)
def test_with_by_only_the_lists_value_chooses_the_deal(site, by, tmp_path):
    uploads = [Sent(ADA, work("ANG3", 3)), Sent(CARA, work("c_smíth", 3))]
    hand_ins, export = download(tmp_path, site, uploads)
    key = pw.answer_key(export, 1, by=by, seeds=True)
    assert key["seed"].to_dict() == {one.login: f"lab1/{one.login}" for one in CLASS}
    table = pw.grade(hand_ins, export, by=by)
    assert results(table)[0] == (3, "ok")
    tried = pw.answer_key("c_smíth", 1).iloc[0] == key.loc["c_smith"].drop("seed")
    assert table.loc["c_smith", "score"] == tried[["1a", "1e", "1h"]].sum() < 3
    assert "wrong name" in table.loc["c_smith", "status"]


def test_with_by_a_plain_folder_goes_by_the_typed_id(tmp_path):
    _, export = download(tmp_path, "Canvas", [])
    (tmp_path / "a.ipynb").write_text(work("001079", 2))
    table = pw.grade(tmp_path / "a.ipynb", export, by="SIS User ID")
    assert table.loc["001079", ["score", "status", "name"]].tolist() == [2, "ok", "Ng, Ada"]


@each_site
@pytest.mark.slow
def test_a_file_named_as_anothers_upload_is_still_the_uploaders(site, tmp_path):
    for other in ("Canvas", "Moodle, flat", "Brightspace", "Blackboard"):
        name = next(iter(SITES[other][0](Sent(ADA, "", datetime(2026, 12, 1)))))
        uploads = [Sent(ADA, work("Ada Ng", 3)), Sent(CARA, work("Ada Ng", 0), file=name)]
        table = pw.grade(*download(tmp_path, site, uploads))
        assert results(table)[:2] == [(3, "ok"), (0, "wrong name, mixed names")]


def test_another_students_name_is_seen_through_a_middle_name(tmp_path):
    table = pw.grade(*download(tmp_path, "Canvas", [Sent(CARA, work("Ada Q. Ng", 3))]))
    assert "wrong name" in table.loc["Smith, Cara", "status"]


@each_site
def test_a_damaged_upload_or_another_kind_of_file_is_its_uploaders(site, tmp_path):
    uploads = [Sent(ADA, '{"cells'), Sent(CARA, "%PDF", file="lab.pdf"), Sent(OTTO, notebook())]
    table = pw.grade(*download(tmp_path, site, uploads))
    assert table["status"].tolist() == ["unreadable", "unreadable", "unnamed, empty"]


@each_site
def test_an_uploader_who_is_not_on_the_list_takes_nobodys_row(site, tmp_path):
    uploads = [
        Sent(ADA, work("Ada Ng", 3)),
        Sent(Person("Zed", "Quill", "zq1", 300), work(OTTO.name, 1)),
    ]
    table = pw.grade(*download(tmp_path, site, uploads))
    assert results(table)[:3] == [(3, "ok"), (0, "missing"), (0, "missing")]
    assert "not listed" in table["status"].iloc[3]


def test_a_groups_upload_to_gradescope_counts_for_each_member(tmp_path):
    _, export = download(tmp_path, "Gradescope", [])
    (folder := tmp_path / "assignment_12_export/submission_5").mkdir(parents=True)
    (folder / "lab.ipynb").write_text(work(ADA.name, 2))
    members = "".join(f"  - :name: {one.name}\n    :email: {one.email}\n" for one in (ADA, CARA))
    (folder.parent / "submission_metadata.yml").write_text(
        f"---\nsubmission_5:\n  :submitters:\n{members}"
    )
    assert results(pw.grade(folder.parent, export)) == [(2, "ok"), (2, "ok"), (0, "missing")]


@each_site
def test_an_unzipped_download_is_marked_as_its_zip_is(site, tmp_path):
    hand_ins, export = download(tmp_path, site, [Sent(CARA, work("Caz", 2))])
    shutil.unpack_archive(hand_ins, tmp_path / "in")
    assert results(pw.grade(tmp_path / "in", export))[1] == (2, "ok")


@pytest.mark.slow
def test_one_students_virtual_environment_spoils_nobodys_work(tmp_path):
    files = {f"venv/lib/site-packages/{number}.py": "" for number in range(10_001)}
    files |= {"venv/lib/site-packages/lab.ipynb": notebook(), "lab.ipynb": work(ADA.name, 3)}
    cara = zipped({"lab.ipynb": work(CARA.name, 2)})
    uploads = {"ngada_107_88412_lab.zip": zipped(files), "smithcara_108_88413_lab.zip": cara}
    hand_ins, export = download(tmp_path, "Canvas", [])
    hand_ins.write_bytes(zipped(uploads))
    assert results(pw.grade(hand_ins, export))[:2] == [(3, "ok"), (2, "ok")]


def test_canvas_says_who_was_late(tmp_path):
    _, export = download(tmp_path, "Canvas", [])
    (path := tmp_path / "ngada_LATE_107_88412_lab-1-1.ipynb").write_text(work("Ada Ng", 2))
    assert pw.grade(path, export).iloc[0]["note"] == "the site marks it late"


def test_a_name_that_only_looks_like_a_sites_is_not_taken_for_one(tmp_path):
    uploads = [Sent(ADA, work("Addy", 3)), Sent(CARA, work("Cara Smith", 1))]
    table = pw.grade(*download(tmp_path, "Canvas", uploads, name="stats_2026_101_lab.zip"))
    assert results(table)[:2] == [(3, "ok"), (1, "ok")]
    for number, name in enumerate(["Ada", "Grace"]):
        hand_in(tmp_path / f"in/lab_1_{number}_final.ipynb", source=f"name = {name!r}")
    assert list(pw.grade(tmp_path / "in").index) == ["Ada", "Grace"]
