"""Folders, links and zips."""

import json
import os
import zipfile

import pytest

from regsel_teach.homework.grading import sources
from regsel_teach.homework.grading.sources import Account, account_of, is_late

from .classroom import RIGHT, work, zipped

needs_links = pytest.mark.skipif(os.name == "nt", reason="Windows restricts symbolic links")


@pytest.mark.parametrize(
    ("file", "account", "late"),
    [
        ("ones_101_9001_hw_1_2_.ipynb", Account("Canvas", "101"), False),
        ("submissions/ones_LATE_101_9001_hw1-2.ipynb", Account("Canvas", "101"), True),
        ("ones_101_9001_hw.zip/twos_102_9002_hw.ipynb", Account("Canvas", "101"), False),
        ("LATE_anon_Xy1z_9001_hw1.ipynb", None, True),
        ("S One_7001_assignsubmission_file/hw1.ipynb", Account("Moodle", "7001"), False),
        ("S One_7001_assignsubmission_file_/hw1.ipynb", Account("Moodle", "7001"), False),
        ("S One_7001_assignsubmission_file_hw1.ipynb", Account("Moodle", "7001"), False),
        ("stats_2027_1_homework/s001.ipynb", None, False),
    ],
)
def test_names_that_canvas_and_moodle_give(file, account, late):
    assert (account_of(file), is_late(file)) == (account, late)


def test_a_zip_is_graded_as_its_folder_is_and_never_unpacked(desk, tmp_path):
    inner = zipped(tmp_path / "inner.zip", {"work/hw.ipynb": work("s002", RIGHT)}).read_bytes()
    files = {
        "../../escape.ipynb": work("s001", RIGHT),
        "twos_102_9002_hw.zip": inner,
        "twos_102_9003_data.csv": b"x,y",
        "threes_103_9004_hw.pdf": b"%PDF",
        "fours_104_9005_hw.zip": b"PK cut short",
        "__MACOSX/._hw.ipynb": b"\0",
        "a\\.ipynb_checkpoints\\hw.ipynb": work("s009"),
    }
    said = desk.grade(source=zipped(tmp_path / "class.zip", files))
    assert {student: row["q2"] for student, row in desk.rows().items()} == {
        "s001": "1",
        "s002": "1",
    }
    refused = [line.split(":")[0] for line in said.splitlines() if "Not graded" in line]
    assert refused == ["fours_104_9005_hw.zip", "threes_103_9004_hw.pdf"]
    assert not list(tmp_path.parent.parent.glob("escape.ipynb"))


@needs_links
def test_links_are_followed_once_or_named(desk, tmp_path):
    desk.write("elsewhere/b.ipynb", json.dumps(work("s002", RIGHT)))
    desk.receive("z.ipynb", work("s001", RIGHT))
    links = {"late": "../elsewhere", "again.ipynb": "z.ipynb", "up": "..", "gone": "x", "o": "o"}
    for name, target in links.items():
        (desk.inbox / name).symlink_to(target)
    os.mkfifo(desk.inbox / "pipe")
    said = desk.grade()
    assert [row["file"] for row in desk.rows().values()] == ["z.ipynb", "late/b.ipynb"]
    assert "same id" not in said
    assert all(f"{name}: Not graded" in said for name in ("up", "gone", "o", "pipe"))


@pytest.mark.parametrize("limit", ["MOST_FILES", "MOST_UNPACKED"])
def test_an_oversized_zip_is_refused_before_anything_is_read(desk, monkeypatch, limit):
    archive = zipped(desk.folder / "class.zip", {f"{i}.ipynb": b"  " for i in range(4)})
    monkeypatch.setattr(sources, limit, 3)
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    assert "It is too large" in desk.grade(source=archive, fails=True)
    assert sorted(path.name for path in desk.folder.iterdir()) == ["class.zip", "in"]


def test_one_students_oversized_zip_stops_no_other(desk, monkeypatch):
    bomb = zipped(desk.folder / "bomb.zip", {"a": b"0" * 2_000_000}).read_bytes()
    archive = zipped(desk.folder / "class.zip", {"bomb.zip": bomb, "b.ipynb": work("s001")})
    monkeypatch.setattr(sources, "MOST_UNPACKED", 1_000_000)
    assert "bomb.zip: Not graded. It is too large" in desk.grade(source=archive)
    assert list(desk.rows()) == ["s001"]


def test_a_download_that_was_cut_short_is_named(desk):
    archive = zipped(desk.folder / "class.zip", {"a.ipynb": work("s001")})
    archive.write_bytes(archive.read_bytes()[:-30])
    assert "Download it again" in desk.grade(source=archive, fails=True)
