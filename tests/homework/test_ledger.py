"""Where answers are found again: in shared, copied, read-only and upgraded folders."""

from dataclasses import replace

import pytest

from regsel_teach.homework import load_assignment
from regsel_teach.homework.assignments import NAMES
from regsel_teach.homework.ledger import Ledger
from regsel_teach.homework.record import MEDIA_TYPE
from regsel_teach.homework.work import work_in

from .students import save
from .test_work import fixture, in_format_1, typed


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path_factory.mktemp("jupyter")))


def ledger(folder, student="s1", name="homework-4"):
    assignment = load_assignment(name)
    return Ledger(assignment, assignment.variant_for(student), folder)


def answers(ledger):
    return {name: mark.answer for name, mark in ledger.marks.items() if mark.record}


def notebook_of(*contents):
    return {"cells": [{"outputs": [{"data": {MEDIA_TYPE: content}}]} for content in contents]}


def test_two_ids_and_two_assignments_share_a_folder(tmp_path):
    first = ledger(tmp_path)
    first.add("q1", 1)
    save(notebook_of(first.content(starts=True)), tmp_path / "first.ipynb")
    ledger(tmp_path, "../s2").add("q9", ["c"])
    ledger(tmp_path, name="homework-1").add("q1", 3)
    assert answers(ledger(tmp_path, " S1")) == {"q1": 1}
    assert answers(ledger(tmp_path, "../s2")) == {"q9": ["c"]}


def test_two_kernels_keep_each_others_answers(tmp_path):
    first, second = ledger(tmp_path), ledger(tmp_path)
    first.add("q1", 1)
    second.add("q5", 2)
    first.add("q7", 3)
    assert answers(ledger(tmp_path)) == {"q1": 1, "q5": 2, "q7": 3}


def test_an_older_copy_displaces_nothing_whatever_the_clock_said(tmp_path, monkeypatch):
    for clock, answer in [(4e9, 1), (1e9, 2)]:
        monkeypatch.setattr("time.time", lambda clock=clock: clock)
        session = ledger(tmp_path)
        session.add("q1", answer)
        save(notebook_of(session.content(starts=True)), tmp_path / f"{answer}.ipynb")
    (tmp_path / "1.ipynb").touch()
    next(tmp_path.glob(".answers-*")).unlink()
    assert ledger(tmp_path).content()["answers"] == {"q1": [1, 2]}


def test_damaged_files_stop_nothing(tmp_path):
    session = ledger(tmp_path)
    session.add("q1", 1)
    saved = save(notebook_of(session.content(starts=True)), tmp_path / "mine.ipynb")
    (tmp_path / "cut.ipynb").write_bytes(saved.read_bytes()[:-20])
    (tmp_path / "folder.ipynb").mkdir()
    next(tmp_path.glob(".answers-*")).write_bytes(b"\0\xff{")
    assert answers(ledger(tmp_path)) == {"q1": 1}


def test_a_folder_that_cannot_be_written_has_its_journal_elsewhere(tmp_path, monkeypatch):
    (tmp_path / "file").touch()  # Nobody can write inside a file, not even an administrator.
    ledger(tmp_path / "file").add("q1", 1)
    assert answers(ledger(tmp_path / "file")) == {"q1": 1}
    assert answers(ledger(tmp_path)) == {}

    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "file"))
    session = ledger(tmp_path / "file")
    session.add("q1", 2)
    assert (session.at_risk, answers(session)) == (True, {"q1": 2})


def test_with_no_file_and_no_journal_the_older_outputs_still_count():
    monday, tuesday = ledger(None), ledger(None)
    monday.add("q9", ["c"])
    monday.add("q1", 1)
    tuesday.add("q9", {"unusable": "NameError"})
    (work,) = work_in(notebook_of(tuesday.content(starts=True), monday.content_for("q1")))
    assert work.points == 1


@pytest.mark.parametrize("name", NAMES[:4])  # Homework 5 came after format 1.
def test_a_notebook_in_format_1_keeps_its_answers(name, tmp_path):
    old = fixture(1, name)
    save(old, tmp_path / "old.ipynb")
    (before,), after = work_in(old), ledger(tmp_path, "s7654321", name).work()
    assert [(m.answer, m.mistakes) for m in after.marks] == [
        (m.answer, m.mistakes) for m in before.marks
    ]


def test_it_keeps_even_those_that_were_checked_before_the_id_was_typed(tmp_path):
    practice = ledger(None, "")
    practice.add("q9", ["c"])
    old = in_format_1(notebook_of(ledger(None).content(), practice.content()))
    save(old, tmp_path / "old.ipynb")
    assert work_in(old)[0].points == ledger(tmp_path).work().points == 1


def test_the_summary_sees_a_written_answer_that_was_saved_and_never_run(tmp_path):
    session = ledger(tmp_path)
    notebook = typed(notebook_of(session.content(starts=True)), 'hw.check("q10", "Text")')
    save(notebook, tmp_path / "mine.ipynb")
    session.recall()
    assert session.work().marks[9].answer == "Text"


def test_answers_on_other_data_wait_until_those_data_are_back(tmp_path):
    session = ledger(tmp_path)
    session.add("q9", ["c"])
    notebook = notebook_of(session.content(starts=True))
    path = save(notebook, tmp_path / "mine.ipynb")
    assignment = load_assignment("homework-4")
    changed = Ledger(assignment, replace(assignment.variant_for("s1"), given={}), tmp_path)
    assert (changed.data_changed, answers(changed)) == (True, {})
    path.unlink()
    assert answers(ledger(tmp_path)) == {"q9": ["c"]}
