import os
import shutil
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from regsel_teach import RegselError
from regsel_teach.course.contents import FIRST_LESSON, LESSONS
from regsel_teach.course.handout import hand_out
from regsel_teach.course.notebooks import read_notebook

LESSON, HOMEWORK = "01.ipynb", "homework/homework-9.ipynb"
WHEEL = "https://example.edu/regsel_teach-0.2.0-py3-none-any.whl"


@pytest.fixture(autouse=True)
def own_signatures(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))


def is_trusted(path):
    notary = NotebookNotary()
    with closing(notary.store):
        return notary.check_signature(read_notebook(path))


def test_students_get_lessons_and_homework_and_nothing_else(tmp_path):
    folder = tmp_path / "mes cours" / os.fsdecode("été".encode())
    hand_out(LESSONS, folder)
    handed = {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}
    shipped = {path.relative_to(LESSONS) for path in LESSONS.rglob("*.ipynb")}
    wanted = {p for p in shipped if not {"instructor", ".ipynb_checkpoints"} & set(p.parts)}
    assert handed == wanted != shipped
    assert not any(b"BEGIN SOLUTION" in (folder / path).read_bytes() for path in handed)


def release(source, number):
    """A small course, in which every notebook says which release it is from."""
    (source / "homework").mkdir(parents=True, exist_ok=True)
    for name in (LESSON, HOMEWORK):
        cells = [nbformat.v4.new_code_cell(f"release = {number}", id="a")]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), source / name)
    return source


def change(path, action):
    notebook = read_notebook(path)
    action(notebook)
    nbformat.write(notebook, path)
    return path.read_bytes()


def run_and_save(notebook):
    code = next(cell for cell in notebook.cells if cell.cell_type == "code")
    code.update(execution_count=7, outputs=[nbformat.v4.new_output("stream", text="an answer")])
    notebook.cells.append(nbformat.v4.new_code_cell(""))
    notebook.metadata.language_info = {"name": "python", "version": "3.13"}


def add_a_note(notebook):
    notebook.cells.append(nbformat.v4.new_markdown_cell("My note"))


@pytest.fixture
def source(tmp_path):
    return release(tmp_path / "source", 1)


@pytest.fixture
def folder(source, tmp_path):
    return hand_out(source, tmp_path / "course").folder


def test_a_second_time_keeps_every_edit_and_restores_what_was_deleted(source, folder):
    mine = change(folder / LESSON, add_a_note)
    (folder / HOMEWORK).unlink()
    handout = hand_out(source, folder)
    assert (handout.added, handout.updated, handout.outdated) == ([HOMEWORK], [], [])
    assert (folder / LESSON).read_bytes() == mine


def test_each_upgrade_renews_untouched_copies_even_if_a_lesson_was_run(source, folder):
    for number in (2, 3):
        change(folder / LESSON, run_and_save)
        assert hand_out(release(source, number), folder).updated == [LESSON, HOMEWORK]
        assert read_notebook(folder / LESSON).cells[0].source == f"release = {number}"
        assert is_trusted(folder / LESSON)


def test_an_upgrade_keeps_and_names_what_holds_work(source, folder):
    mine = [change(folder / LESSON, add_a_note), change(folder / HOMEWORK, run_and_save)]
    for _ in range(2):
        said = str(hand_out(release(source, 2), folder))
        assert f"hold your work, so they are kept: {LESSON} and {HOMEWORK}." in said
    assert [(folder / name).read_bytes() for name in (LESSON, HOMEWORK)] == mine


@pytest.mark.parametrize(("action", "renewed"), [(run_and_save, True), (add_a_note, False)])
def test_a_copy_from_the_first_release_is_recognised(tmp_path, action, renewed):
    folder = shutil.copytree(Path(__file__).with_name("release-0.1.0"), tmp_path / "course")
    before = change(folder / FIRST_LESSON, action)
    handout = hand_out(LESSONS, folder)
    assert (handout.updated if renewed else handout.outdated) == [FIRST_LESSON]
    assert ((folder / FIRST_LESSON).read_bytes() != before) == renewed


def test_the_lessons_themselves_can_be_the_folder(source):
    before = (source / LESSON).read_bytes()
    assert "kept" not in str(hand_out(source, source))
    assert (source / LESSON).read_bytes() == before


def test_a_failed_write_leaves_no_part_of_a_lesson(source, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(os, "fsync", full_disk)
        hand_out(source, tmp_path / "course")
    assert list((tmp_path / "course").iterdir()) == []


def test_an_empty_file_is_replaced_and_a_damaged_one_is_named(source, folder):
    (folder / LESSON).write_bytes(b"")
    (folder / HOMEWORK).write_bytes(b'{"cells": [')
    handout = hand_out(source, folder)
    assert (handout.added, handout.unreadable) == ([LESSON], [HOMEWORK])
    assert (folder / HOMEWORK).read_bytes() == b'{"cells": ['


def test_only_the_installed_course_is_trusted(source, folder):
    change(folder / LESSON, add_a_note)
    hand_out(source, folder)
    assert is_trusted(folder / HOMEWORK)
    assert not is_trusted(folder / LESSON)


@pytest.mark.parametrize(
    ("place", "address"),
    [
        (WHEEL, WHEEL),
        ("https://example.edu/stats/course", "git+https://example.edu/stats/course"),
        ("git+https://example.edu/course.git@v2", "git+https://example.edu/course.git@v2"),
        ("/srv/our course/a.whl", "/srv/our course/a.whl"),
    ],
)
def test_an_install_cell_is_added_and_survives_an_upgrade(source, folder, place, address):
    assert hand_out(source, folder, place).updated == [LESSON, HOMEWORK]
    hand_out(release(source, 2), folder)
    install, code = read_notebook(folder / HOMEWORK).cells
    assert install.source.endswith(f'\n%pip install --quiet "{address}"')
    assert code.source == "release = 2"


@pytest.mark.parametrize("place", ["regsel-teach", "", "dist/a.whl", "-e .", f'{WHEEL}" numpy "'])
def test_no_notebook_installs_by_name(source, tmp_path, place):
    with pytest.raises(RegselError, match="whole address of a wheel"):
        hand_out(source, tmp_path / "course", place)
    assert not (tmp_path / "course").exists()
