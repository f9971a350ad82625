import os
import signal
import subprocess
import sys

import nbformat
import pytest
from click.testing import CliRunner

from regsel_teach.commands import main
from regsel_teach.course import contents
from regsel_teach.course.notebooks import read_notebook

WIDGET = """import ipywidgets, matplotlib.pyplot as plt
print("α", flush=True); print("μ")
plt.plot([1, 2]); plt.show()
ipywidgets.IntSlider()"""


def write(path, *sources):
    cells = [nbformat.v4.new_code_cell(s, metadata={"alt": "A rising line"}) for s in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


def refresh(*paths):
    return CliRunner().invoke(main, ["refresh", *map(str, paths)])


def test_outputs_are_cleaned_and_a_second_run_changes_nothing(tmp_path):
    path = write(tmp_path / os.fsdecode("leçon.ipynb".encode()), WIDGET, "# same", "# same")
    assert refresh(path).stdout.startswith("updated")
    first = path.read_bytes()
    assert refresh(path).stdout.startswith("unchanged")
    assert path.read_bytes() == first

    cells = read_notebook(path).cells
    printed, picture, widget = cells[0].outputs
    assert printed.text == "α\nμ\n"
    assert picture.metadata["image/png"]["alt"] == "A rising line"
    assert widget.data == {"text/plain": "IntSlider(value=0)"}
    assert len({cell.id for cell in cells}) == 3
    assert list(tmp_path.iterdir()) == [path]


def test_a_notebook_that_fails_is_left_as_it_was(tmp_path):
    path = write(tmp_path / "broken.ipynb", "1 / 0")
    before = path.read_bytes()
    result = refresh(path)
    assert result.exit_code == 1
    assert "broken.ipynb did not run" in result.stderr
    assert "ZeroDivisionError" in result.stderr
    assert path.read_bytes() == before


def test_an_edit_that_is_saved_meanwhile_is_kept(tmp_path):
    path = write(tmp_path / "open.ipynb", "with open('open.ipynb', 'w') as f: f.write('my edit')")
    assert "open.ipynb was edited while it ran" in refresh(path).stderr
    assert path.read_bytes() == b"my edit"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes, and few users can make links")
def test_a_link_and_a_mode_are_kept(tmp_path):
    path, link = write(tmp_path / "real.ipynb", "6 * 7"), tmp_path / "link.ipynb"
    path.chmod(0o640)
    link.symlink_to(path)
    refresh(link)
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o640
    assert read_notebook(path).cells[0].outputs[0].data["text/plain"] == "42"


@pytest.mark.parametrize("content", [b"", b"x,y\n", b"[]", b"{}", b'{"nbformat": 4}', b"\xff\xfe"])
def test_a_file_that_is_no_notebook_is_named(tmp_path, content):
    (tmp_path / "odd.ipynb").write_bytes(content)
    assert "odd.ipynb is not a Jupyter notebook" in refresh(tmp_path / "odd.ipynb").stderr


def test_an_installed_copy_of_the_course_is_not_rewritten(tmp_path, monkeypatch):
    path = write(tmp_path / "01.ipynb", "1")
    monkeypatch.setattr(contents, "LESSONS", tmp_path)
    assert "only in a clone" in refresh().stderr
    assert read_notebook(path).cells[0].outputs == []


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_an_interruption_leaves_the_notebook_as_it_was(tmp_path):
    interrupt = "import os, signal, time; os.kill(os.getppid(), signal.SIGINT); time.sleep(60)"
    path = write(tmp_path / "slow.ipynb", interrupt)
    before = path.read_bytes()
    command = [sys.executable, "-m", "regsel_teach", "refresh", path]
    # A suite that was started in the background ignores Ctrl-C, and its children would too.
    done = subprocess.run(
        command,
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert done.returncode == 1
    assert b"Traceback" not in done.stderr
    assert path.read_bytes() == before
