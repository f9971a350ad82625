"""A class that hands in homework 1, and an instructor who runs the commands and types marks."""

import copy
import csv
import json
import zipfile
from functools import cache

from click.testing import CliRunner

from regsel_teach.commands import main
from regsel_teach.homework.record import MEDIA_TYPE
from tests.homework.students import run

RIGHT = 'hw.check("q2", aic)'
WRONG = 'hw.check("q2", aic - 2)'
BIC = 'hw.check("q4", lambda n, rss, p: n * np.log(rss / n) + (p + 1) * np.log(n))'

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (500),HW 1: AIC (501),HW 10 (510),Final Score
,,,,,,Manual Posting,,
    Points Possible,,,,,5.00,20.00,20.00,(read only)
"One, S",101,s001,one@example.org,A,4.00,,,80
"Two, S",102,s002,two@example.org,A,3.50,,,70
"Three, S",103,00451,three@example.org,B,,,,
"Four, S",104,s004,four@example.org,B,,,,
"Five, S",105,s005,five@example.org,B,,EX,,
"Student, Test",199,,8f1e0c,A,,,,
"""
MOODLE = """\
Identifier,Full name,ID number,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 7001,S One,s001,Submitted,,100.00,Yes,"Monday, 4 January 2027, 9:00 AM",-,- See me
Participant 7002,S Two,s002,Submitted,,100.00,Yes,"Monday, 4 January 2027, 9:05 AM",-,
Participant 7003,S Three,00451,No submission,,100.00,Yes,-,-,
"""


def says(question, text):
    return f"hw.check({question!r}, {text!r})"


@cache
def _work(student, cells):
    start = f"""
import numpy as np, regsel_teach as rt
hw = rt.homework.start("homework-1", {student!r})
aic = rt.all_subsets(hw.formula, hw.data).model(hw.given["model"]).score("aic")
"""
    return run([start, *cells])


def work(student, *cells, later=0):
    """A saved notebook. Every check in it was made `later` seconds after one fixed moment."""
    notebook = copy.deepcopy(_work(student, cells))
    times = {}
    for place, cell in enumerate(notebook["cells"]):
        for output in cell["outputs"]:
            now = output["metadata"]["checked_at"] = 1e9 + later + place
            record = output["data"][MEDIA_TYPE]
            record["times"] = {q: times.setdefault(t, now) for q, t in record["times"].items()}
    return notebook


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return path


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Desk:
    """An instructor's folder, with submissions in ``in`` and the gradebook beside it."""

    def __init__(self, folder):
        self.folder = folder
        self.inbox = folder / "in"
        self.inbox.mkdir()
        self.gradebook = folder / "grades.csv"
        self.returned = folder / "hand-back" / "homework-1"

    def receive(self, name, notebook):
        return self.write(f"in/{name}", json.dumps(notebook))

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def run(self, *arguments, fails=False):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == int(fails), result.output
        return result.output

    def grade(self, *options, source=None, fails=False):
        return self.run(
            "grade", source or self.inbox, "--out", self.gradebook, *options, fails=fails
        )

    def hand_back(self, *options, fails=False):
        return self.run("hand-back", self.gradebook, *options, fails=fails)

    def rows(self):
        return {row["student"]: row for row in table(self.gradebook)}

    def cells(self, student, *columns):
        return [self.rows()[student][column] for column in columns]

    def save_sheet(self, rows, separator=",", encoding="utf-8"):
        columns = list(dict.fromkeys(name for row in rows for name in row))
        with self.gradebook.open("w", encoding=encoding, errors="replace", newline="") as file:
            writer = csv.DictWriter(file, columns, delimiter=separator)
            writer.writeheader()
            writer.writerows(rows)

    def type(self, student, /, **cells):
        rows = self.rows()
        rows[student] |= cells
        self.save_sheet(list(rows.values()))
