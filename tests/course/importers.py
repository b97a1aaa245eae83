"""Small models of the sites' importers, from their source and help. None is the site itself.

Each takes an upload's rows, the class and the assignment's maximum. It gives what the site would
store, as ``(person, assignment, grade)``, or fails where the site would refuse the file.
"""

import csv
import re


def php_float(text):
    """An English Moodle reads "2,5" as 2, and a word as 0."""
    return float(re.match(r"[\d.]*", text)[0] or 0)


def canvas(rows, people, top):
    header = [*rows[0]]
    assert header[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    for row in rows:
        for heading in header[5:]:
            cell, title = row[heading], re.sub(r" \(\d+\)$", "", heading)
            if row["Student"].strip() == "Points Possible":
                assert float(cell) == top
                continue
            (who,) = (one for one in people if str(one.number) == row["ID"])
            yield who, title, cell if cell in ("EX", "") else float(cell)  # a blank clears a grade


def moodle_worksheet(rows, people, top):
    for row in rows:
        assert "Last modified (grade)" in row
        (who,) = (one for one in people if f"Participant {one.number}" == row["Identifier"])
        if row["Grade"] and php_float(row["Grade"]) <= top:
            yield who, "Lab 1", php_float(row["Grade"])
        if "Feedback comments" in row:
            yield who, "comments", row["Feedback comments"]


def by_one_id(heading, attribute, title, prefix=""):
    """A site that finds a row by one column, takes only numbers, and passes over a blank."""

    def importer(rows, people, top):
        for row in rows:
            (who,) = (one for one in people if prefix + getattr(one, attribute) == row[heading])
            assert not prefix or [*row.items()][-1] == ("End-of-Line Indicator", "#")
            for column, cell in row.items():
                if (found := re.fullmatch(title, column)) and cell:
                    yield who, found[1], float(cell)

    return importer


IMPORTERS = {
    "Canvas": canvas,
    "Moodle": moodle_worksheet,
    "Moodle's gradebook": by_one_id("Email address", "email", r"(?:Assignment: )?(.*) \(Real\)"),
    "Brightspace": by_one_id("Username", "login", r"(.*) Points Grade(?: <.*>)?", "#"),
    "Blackboard": by_one_id("Username", "login", r"(.*) \[Total Pts.*\] \|\d+"),
}


def rows_in(upload):
    with upload.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def imported(site, upload, people, top=5):
    """Every cell that the upload changes on the site, by person and assignment."""
    rows = rows_in(upload)
    found = IMPORTERS[site.split(",")[0]](rows, people, top) if rows else ()
    return {(who, title): grade for who, title, grade in found}
