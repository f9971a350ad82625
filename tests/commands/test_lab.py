"""What ``lab`` asks of JupyterLab. The tests in tests/browser start the real server."""

import subprocess

import pytest
from click.testing import CliRunner

from regsel_teach.commands import main
from regsel_teach.commands.copy import copy
from regsel_teach.course import server
from regsel_teach.course.contents import FIRST_LESSON
from regsel_teach.course.notebooks import read_notebook


@pytest.fixture
def served(tmp_path, monkeypatch):
    arguments = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setattr(server, "serve", arguments.extend)
    return arguments


@pytest.mark.parametrize("folder", [None, "my course"])
def test_the_folder_is_optional_and_options_pass_through(served, tmp_path, folder):
    words = ["lab", *filter(None, [folder]), "--port", "9000", "--no-browser"]
    assert CliRunner().invoke(main, words).exit_code == 0
    course = tmp_path / (folder or "regsel-course")
    assert (course / FIRST_LESSON).exists()
    assert f"--ServerApp.root_dir={course.resolve()}" in served
    assert served[-3:] == ["--port", "9000", "--no-browser"]


@pytest.mark.parametrize(
    "options",
    [["--app-dir", "here"], ["--app-dir=here"], ["--core-mode"], ["-y", "--log-level", "WARN"]],
)
def test_jupyterlabs_own_options_pass_through(served, options):
    assert CliRunner().invoke(main, ["lab", *options]).exit_code == 0
    assert served[-len(options) :] == options


def test_the_command_to_start_again_works_from_anywhere(served, tmp_path):
    command = CliRunner().invoke(main, ["lab", "my course"]).stdout.splitlines()[-1].strip()
    assert str((tmp_path / "my course").resolve()) in command
    done = subprocess.run(
        f"{command} --help", shell=True, cwd=tmp_path / "my course", capture_output=True
    )
    assert b"Open the course in JupyterLab" in done.stdout


def test_copy_starts_no_server(served, tmp_path):
    result = CliRunner().invoke(copy, ["course", "--install-from", "/srv/course.whl"])
    assert (result.exit_code, served) == (0, [])
    assert "/srv/course.whl" in read_notebook(tmp_path / "course" / FIRST_LESSON).cells[0].source


def test_an_option_of_the_user_replaces_ours(served):
    CliRunner().invoke(main, ["lab", "--ip", "localhost"])
    assert [word for word in served if "ip" in word.partition("=")[0]] == ["--ip"]


@pytest.mark.parametrize("words", [["--no-browser", "course"], ["one", "course"]])
def test_a_misplaced_folder_is_refused_before_anything_is_written(served, tmp_path, words):
    result = CliRunner().invoke(main, ["lab", *words])
    assert result.exit_code == 1
    assert "'course' is not a JupyterLab option" in result.stderr
    assert served == list(tmp_path.iterdir()) == []


def test_a_file_in_place_of_the_folder_is_named(served, tmp_path):
    (tmp_path / "notes").write_bytes(b"mine")
    result = CliRunner().invoke(main, ["lab", "notes"])
    assert (result.exit_code, served) == (1, [])
    assert "notes is a file" in result.stderr
