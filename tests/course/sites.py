"""Five course sites' files, for a made-up class. None was tried on a live site."""

from datetime import datetime
from functools import partial
from typing import NamedTuple

from tests.course.hand_ins import zipped


class Person(NamedTuple):
    first: str
    last: str
    login: str
    number: int

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def email(self):
        return f"{self.login}@example.org"


class Sent(NamedTuple):
    """An upload."""

    by: Person
    content: str
    time: datetime = datetime(2026, 10, 2, 13, 40)
    file: str = "lab-1.ipynb"


ADA, CARA = Person("Ada", "Ng", "ang3", 107), Person("Cara", "Smith", "c_smith", 108)
OTTO = Person("Otto", "Pémberton", "opem2", 109)
CLASS = [ADA, CARA, OTTO]


def _serial(time):
    return int((time - datetime(2026, 1, 1)).total_seconds() // 60)


def canvas_files(sent):
    letters = "".join(filter(str.isalpha, f"{sent.by.last}{sent.by.first}".lower()))
    return {f"{letters}_{sent.by.number}_{_serial(sent.time)}_{sent.file}": sent.content}


def moodle_files(sent, end="/"):
    return {f"{sent.by.name}_{sent.by.number}_assignsubmission_file{end}{sent.file}": sent.content}


def brightspace_files(sent, login=True, end=" - "):
    time, who = sent.time, f"{sent.by.login} " * login + sent.by.name
    when = f"{time:%b} {time.day}, {time.year} {(time.hour - 1) % 12 + 1}{time:%M %p}"
    return {f"{4600 + sent.by.number}-802 - {who} - {when}{end}{sent.file}": sent.content}


def blackboard_files(sent):
    stem = f"Lab 1_{sent.by.login}_attempt_{sent.time:%Y-%m-%d-%H-%M-%S}"
    return {f"{stem}_{sent.file}": sent.content, f"{stem}.txt": f"Name: {sent.by.name}"}


def gradescope_files(sent):
    folder, who = f"submission_{_serial(sent.time)}{sent.by.number}", sent.by
    entry = (
        f"{folder}:\n  :submitters:\n  - :name: {who.name}\n    :sid: '0{who.number}'\n"
        f"    :email: {who.email}\n  :created_at: {sent.time:%Y-%m-%d %H:%M:%S}.000000000 Z\n"
        "  :results:\n    output: |\n      a\n\n      b\n  :history:\n  - :submitters: []\n"
    )
    return {
        f"assignment_12_export/{folder}/{sent.file}": sent.content,
        "assignment_12_export/submission_metadata.yml": entry,
    }


def _csv(*lines):
    return "".join(f"{line}\r\n" for line in lines).encode()


def canvas(people, marks=None, top=5):
    return _csv(
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (5521),Lab 10 (5530),Current Score",
        ",,,,,Manual Posting,,",
        f"    Points Possible,,,,,{top:.2f},5.00,(read only)",
        *(
            f'"{p.last}, {p.first}",{p.number},00{p.number}9,{p.login},Stats 1,{mark},4.50,90.00'
            for p, mark in _with(people, marks)
        ),
        '"Student, Test",412,,9c41e0,Stats 1,,,',
    )


def moodle_worksheet(people, marks=None, top=5):
    return b"\xef\xbb\xbf" + _csv(
        'Identifier,"Full name","Email address",Status,Grade,"Maximum grade",'
        '"Grade can be changed","Last modified (submission)","Last modified (grade)"',
        *(
            f'"Participant {p.number}","{p.name}",{p.email},"Submitted for grading",{mark},'
            f'{top:.2f},Yes,"Friday, 2 October 2026, 1:40 PM",-'
            for p, mark in _with(people, marks)
        ),
    )


def moodle_gradebook(people, marks=None, top=5):
    return _csv(
        '"First name",Surname,"ID number",Institution,Department,"Email address",'
        '"Assignment: Lab 1 (Real)","Course total (Real)"',
        *(f"{p.first},{p.last},,,,{p.email},{mark or '-'},-" for p, mark in _with(people, marks)),
    )


def brightspace(people, marks=None, top=5):
    return _csv(
        "OrgDefinedId,Username,Last Name,First Name,Email,"
        f"Lab 1 Points Grade <Numeric MaxPoints:{top}>,End-of-Line Indicator",
        *(
            f"#00{p.number},#{p.login},{p.last},{p.first},{p.email},{mark},#"
            for p, mark in _with(people, marks)
        ),
    )


def blackboard(people, marks=None, top=5, delimiter=",", encoding="utf-8-sig"):
    rows = [
        ["Last Name", "First Name", "Username", "Student ID", "Availability"],
        *([p.last, p.first, p.login, f"0{p.number}", "Yes", m] for p, m in _with(people, marks)),
        ["Reed_PreviewUser", "Sam", "sreed_previewuser", "", "Yes", ""],
    ]
    rows[0].append(f"Lab 1 [Total Pts: {top} Score] |4402")
    lines = (delimiter.join(f'"{cell}"' for cell in row) + "\r\n" for row in rows)
    return "".join(lines).encode(encoding)


def gradescope(people, marks=None, top=5):
    return _csv(
        "First Name,Last Name,SID,Email,Lab 1,Max Points,Status",
        *(
            f"{p.first},{p.last},0{p.number},{p.email},{mark},{top:.1f},Graded"
            for p, mark in _with(people, marks)
        ),
    )


def _with(people, marks):
    return zip(people, marks or [""] * len(people), strict=True)


#: From a site to the files of one upload, and to its export with any marks in it.
SITES = {
    "Canvas": (canvas_files, canvas),
    "Moodle": (moodle_files, moodle_worksheet),
    "Moodle, flat": (lambda sent: moodle_files(sent, "_"), moodle_worksheet),
    "Moodle's gradebook": (lambda sent: moodle_files(sent, "_/"), moodle_gradebook),
    "Brightspace": (brightspace_files, brightspace),
    "Brightspace, folders": (lambda sent: brightspace_files(sent, False, "/"), brightspace),
    "Blackboard": (blackboard_files, blackboard),
    "Blackboard, tabs": (blackboard_files, partial(blackboard, delimiter="\t", encoding="utf-16")),
    "Gradescope": (gradescope_files, gradescope),
}


def download(folder, site, uploads, people=CLASS, name="submissions.zip"):
    """Write a site's zip and its export, and return their paths."""
    files_of, export = SITES[site]
    files = {}
    for sent in uploads:
        for path, content in files_of(sent).items():
            files[path] = files.get(path, "") * path.endswith(".yml") + content
    (folder / name).write_bytes(zipped(files))
    (folder / "export.csv").write_bytes(export(people, None))
    return folder / name, folder / "export.csv"
