"""Notebooks as students hand them in, made without a kernel."""

import io
import json
import zipfile
from functools import cache

from IPython.core.formatters import DisplayFormatter

import pyramid_widget as pw
from pyramid_widget.course.exercises import solved
from pyramid_widget.course.keys import EXERCISES

SHOW = DisplayFormatter()


def cell(source, outputs=(), count=None):
    return {
        "cell_type": "code",
        "metadata": {},
        "source": source,
        "outputs": list(outputs),
        "execution_count": count,
    }


def notebook_of(cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def notebook(*feedback, source="", code="raise SystemExit"):
    """A notebook's text: a first cell with that source, and a cell that shows each check."""
    shown = (SHOW.format(said)[0] for said in feedback)
    outputs = ({"output_type": "display_data", "data": data, "metadata": {}} for data in shown)
    return notebook_of([cell(source), *(cell(code, [output], 1) for output in outputs)])


def hand_in(path, *feedback, **sources):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(notebook(*feedback, **sources))


def answers(name, *exercises, lab=1):
    """A student's checks of the right answers."""
    keys = {one: solved(EXERCISES[one], name).key.answer for one in exercises}
    return [pw.Lab(lab, name).check(float(key), one) for one, key in keys.items()]


@cache
def work(name, right):
    """Lab 1 under a typed name, with so many right. Only those past three are left undone."""
    asked = ("1a", "1e", "1h", "1f", "1g")[: max(3, right)]
    wrong = [pw.Lab(1, name).check(9, one) for one in asked[right:]]
    return notebook(*answers(name, *asked[:right]), *wrong, source=f"name = {name!r}")


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
