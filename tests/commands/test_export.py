import base64
import io
import re
import shutil
import subprocess
import sys
from pathlib import PurePosixPath
from urllib.parse import unquote

import nbformat
import pytest
from click.testing import CliRunner
from PIL import Image

import regsel_teach as rt
from regsel_teach.commands import main
from regsel_teach.course.contents import LESSONS, student_notebooks
from regsel_teach.course.export import write_site
from regsel_teach.course.recording import run
from regsel_teach.errors import RegselError
from tests.course.notebooks import code, prose, save

INDEX, OTHER = PurePosixPath("index.html"), PurePosixPath("assets/other.css")
OWN_WIDGETS = """
import pathlib, ipywidgets
from regsel_teach.widgets.controls import slider
from regsel_teach.widgets.live import Live
with open("runs.log", "ab") as log:
    log.write(b"x")
unit = pathlib.Path("unit.txt").read_text()
display(Live(lambda name: name, {"name": ipywidgets.Text("free")}))
Live(lambda n: f"{n} {unit}", {"n": slider("Number", range(30), 2)})
"""


def export(*words, status=0):
    result = CliRunner().invoke(main, ["export", *map(str, words)])
    assert result.exit_code == status, result.output
    return result.output


def png(colour):
    file = io.BytesIO()
    Image.new("RGB", (4, 2), colour).save(file, "png")
    return base64.b64encode(file.getvalue()).decode()


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "cache_folder", lambda: tmp_path / "cache")


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "mon site"
    export(folder, "--stills")
    return {path: path.read_text("utf-8") for path in folder.rglob("*.html")}


def test_every_notebook_for_students_has_a_page_and_no_master_does(pages):
    names = sorted(path.stem for path in pages if not path.stem.endswith(".slides"))
    assert names == sorted(["index", *(path.stem for path in student_notebooks(LESSONS))])
    assert not any(re.search("BEGIN SOLUTION|Rubric for", text) for text in pages.values())


def test_links_lead_to_files_and_nothing_loads_from_the_network(pages):
    for path, text in pages.items():
        assert not re.search(r'<(script|link|img)[^>]*="(https?:)?//', text)
        links = re.findall(r'(?:href|src)="([^":#]+)["#]', text)
        assert [link for link in links if not (path.parent / unquote(link)).is_file()] == []


def test_every_picture_is_described_and_every_formula_is_read(pages):
    text = "".join(pages.values())
    descriptions = re.findall(r'"picture"><img src="[^"]*" alt="([^"]*)"', text)
    assert descriptions
    assert all(descriptions)
    assert re.findall(r'class="maths-error".*?</code>', text) == []


def test_stills_load_no_numerical_library_and_cut_no_font(tmp_path):
    program = """
import sys
from regsel_teach.commands import main
main(["export", "site", sys.argv[1], "--stills"], standalone_mode=False)
assert not {"pandas", "scipy", "matplotlib", "fontTools"} & set(sys.modules)
"""
    lesson = save(tmp_path / "a.ipynb", prose("# $x^2$"))
    subprocess.run([sys.executable, "-c", program, lesson], cwd=tmp_path, check=True)


def test_a_derivation_has_a_box_for_each_step_and_for_its_remark(tmp_path):
    derivation = rt.derive("cp", rt.best_model("y ~ .", rt.load_dataset("hald")))
    cell = code("derive()", {"text/markdown": derivation._repr_markdown_()})
    export(tmp_path, save(tmp_path / "a.ipynb", cell), "--stills")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert page.count('class="step key"') == len(derivation.steps)
    assert page.count('class="remark"') == 1


def test_printed_text_stays_text(tmp_path):
    cells = prose("# Cost & effect"), code("print('<b>')", {"text/plain": "<b> température"})
    export(tmp_path, save(tmp_path / "a #1.ipynb", *cells), "--stills")
    page = (tmp_path / "a #1.html").read_text("utf-8")
    assert "<b>" not in page
    assert "&lt;b&gt; température</pre>" in page
    assert "<title>Cost &amp; effect</title>" in page
    assert 'href="a%20%231.slides.html"' in page


def test_an_authors_slips_are_named(tmp_path):
    lesson = save(tmp_path / "a.ipynb", prose(r"$\nosuch < 1$"))
    assert r"formula \nosuch < 1 is shown as typed" in export(tmp_path, lesson, "--stills")
    save(lesson, code("derive()", {"text/plain": ""}, key_steps="1, 3"))
    assert "such as [1, 3, 6]" in export(tmp_path, lesson, "--stills", status=1)


def test_recording_runs_a_notebook_again_only_when_its_code_or_its_data_changes(tmp_path):
    site, lesson = tmp_path / "site", tmp_path / "mine.ipynb"

    def run(title, unit):
        save(lesson, prose(f"# {title}"), code(OWN_WIDGETS))
        (tmp_path / "unit.txt").write_text(unit)
        said = export(site, lesson, "--most-states", 10)
        assert "cell 2 of mine.ipynb is thinned from 30 states to 10." in said
        assert "cell 2 of mine.ipynb is left still. Its Text" in said
        page = (site / "mine.html").read_text("utf-8")
        assert title in page
        assert f"2 {unit}" in page
        return "Running the code" in said, len((tmp_path / "runs.log").read_text())

    assert run("First", "cases") == (True, 1)
    assert run("Reworded", "cases") == (False, 1)
    assert run("Reworded", "bridges") == (True, 2)


def test_a_notebook_that_fails_keeps_its_saved_outputs_and_stills_run_nothing(tmp_path):
    cell = code("open('ran', 'w').close(); 1 / 0", {"text/plain": "as saved"})
    lesson = save(tmp_path / "mine.ipynb", cell)
    export(tmp_path / "site", lesson, "--stills")
    assert not (tmp_path / "ran").exists()
    assert "ZeroDivisionError" in export(tmp_path / "site", lesson)
    assert "as saved" in (tmp_path / "site/mine.html").read_text("utf-8")


def test_a_folder_gives_away_neither_solutions_nor_answers(tmp_path):
    course, site = tmp_path / "course", tmp_path / "site"
    save(course / "lesson.ipynb", prose("[Blank](homework/homework-1.ipynb) [Key](key.ipynb)"))
    master = save(course / "key.ipynb", code("# BEGIN SOLUTION\nsecret\n# END SOLUTION"))
    save(course / "homework/homework-2.ipynb", code("answer = 'secret'"))
    shutil.copy(LESSONS / "homework/homework-1.ipynb", course / "homework")
    said = export(site, course, "--stills")
    assert "key.ipynb is left out" in said
    assert "homework-2.ipynb is left out" in said
    assert not any(b"secret" in path.read_bytes() for path in site.rglob("*.*") if path.is_file())
    assert '<a href="homework/homework-1.html">Blank</a> Key' in (site / "lesson.html").read_text(
        "utf-8"
    )
    assert "holds solutions" in export(site, master, status=1)


def test_names_that_would_collide_are_refused(tmp_path):
    one, two = (save(tmp_path / name / "a.ipynb", prose("a")) for name in ("one", "two"))
    assert "both give a.html" in export(tmp_path / "site", one, two, status=1)
    index = save(tmp_path / "index.ipynb", prose("a"))
    assert "Rename" in export(tmp_path / "site", index, status=1)
    assert not (tmp_path / "site").exists()


def test_one_more_lesson_joins_the_contents_and_outdated_pictures_go(tmp_path):
    site = tmp_path / "site"
    Image.new("RGB", (2, 2)).save(tmp_path / "my photo.png")
    export(site, save(tmp_path / "2.ipynb", prose("# Second\n![me](my%20photo.png)")), "--stills")
    for colour in ("red", "blue"):
        cells = prose("# Tenth\n[Back](2.ipynb)"), code("plot()", {"image/png": png(colour)})
        export(site, save(tmp_path / "10.ipynb", *cells), "--stills")
    assert re.findall("Second|Tenth", (site / "index.html").read_text("utf-8"))[::3] == [
        "Second",
        "Tenth",
    ]
    assert '<a href="2.html">Back</a>' in (site / "10.html").read_text("utf-8")
    assert [len(list((site / "assets/pages" / name).iterdir())) for name in ("2", "10")] == [1, 1]
    assert nbformat.read(site / "assets/notebooks/10.ipynb", 4).cells[1].source == "plot()"


def test_exporting_again_updates_the_pages_and_leaves_other_files(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    write_site({INDEX: b"old"}, tmp_path)
    write_site({INDEX: b"new"}, tmp_path)
    assert (tmp_path / INDEX).read_bytes() == b"new"
    assert (tmp_path / "notes.txt").read_bytes() == b"mine"


@pytest.mark.parametrize("exported_before", [False, True])
def test_a_page_that_somebody_wrote_or_edited_stops_the_export(tmp_path, exported_before):
    if exported_before:
        write_site({INDEX: b"old"}, tmp_path)
    (tmp_path / INDEX).write_bytes(b"mine")
    with pytest.raises(RegselError, match=r"overwrite 'index\.html'"):
        write_site({OTHER: b"", INDEX: b"new"}, tmp_path)
    assert (tmp_path / INDEX).read_bytes() == b"mine"
    assert not (tmp_path / OTHER).exists()
