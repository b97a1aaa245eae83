"""How long ``grade`` takes for 300 hand-ins of each lab: ``python -m tests.benchmarks.grading``.

Each lab is graded in a new process, imports included. The target is 30 s.
"""

import tempfile
from pathlib import Path

import pyramid_widget as pw
from tests.course.hand_ins import hand_in
from tests.helpers import run_python

#: 5c needs a student's own comparison.
LEFT_OUT = {"5c"}
GRADE = """
    import time
    start = time.perf_counter()
    import pyramid_widget as pw
    table = pw.grade({folder!r})
    assert list(table.status) == ["ok"] * 300
    print(f"{{time.perf_counter() - start:.1f}} s")
"""

if __name__ == "__main__":
    for lab in range(1, 11):
        exercises = [name for name in pw.answer_key("Ada", lab) if name not in LEFT_OUT]
        with tempfile.TemporaryDirectory() as folder:
            for i in range(300):
                student = pw.Lab(lab, f"Student {i}")
                hand_in(Path(folder, f"{i}.ipynb"), *(student.check(1, e) for e in exercises))
            print(f"lab {lab}:", run_python(GRADE.format(folder=folder)), flush=True)
