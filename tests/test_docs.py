"""The examples in the README and the manual run, and its links, names and figures are right."""

import ast
import inspect
import os
import re
import subprocess
import sys
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name

import pytest

import regsel_teach as rt
from regsel_teach.commands.export import MOST_STATES
from regsel_teach.homework.assignments import NAMES

from .markdown import linked_files, python_blocks, without_blocks

ROOT = Path(__file__).parent.parent
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for pattern in ("*.md", "docs/*.md", "lessons/instructor/*.md")
    for path in sorted(ROOT.glob(pattern))
}
#: Every page on one line, so that a phrase is found wherever the lines break.
MANUAL = " ".join(" ".join(PAGES.values()).split())


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if python_blocks(text)])
def test_examples_run_from_top_to_bottom(page, tmp_path):
    script = tmp_path / "examples.py"
    script.write_text("\n".join(python_blocks(PAGES[page])), "utf-8")
    folder = tmp_path / "empty"
    folder.mkdir()
    done = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", script],
        cwd=folder,
        # Examples are for a notebook, whose output is Unicode and whose plots need no screen.
        env=os.environ | {"MPLBACKEND": "agg", "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files(page):
    folder = (ROOT / page).parent
    assert [link for link in linked_files(PAGES[page]) if not (folder / link).exists()] == []


def anchors_of(path):
    headings = re.findall(r"^#+ (.+)", without_blocks(path.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_to_sections_lead_to_headings(page):
    for file, anchor in re.findall(r"\]\(([\w./-]+\.md)?#([^)]+)\)", PAGES[page]):
        assert anchor in anchors_of((ROOT / page).parent / file if file else ROOT / page)


def test_the_readme_links_to_every_page():
    pages = {page for page in PAGES if page.startswith("docs/")}
    assert pages - set(linked_files(PAGES["README.md"])) == set()


def test_pages_that_the_code_names_exist():
    code = "".join(path.read_text("utf-8") for path in ROOT.glob("regsel_teach/**/*.py"))
    assert set(re.findall(r"docs/[\w-]+\.md", code)) <= set(PAGES)


def test_names_exist():
    for name in set(re.findall(r"\brt\.([\w.]*\w)", MANUAL)):
        assert attrgetter(name)(rt) is not None


def test_defaults_are_those_of_the_code():
    """A default is stated as `rt.name(..., argument=value)`."""
    stated = re.findall(r"`rt\.([\w.]+)(\(\.\.\., [^`]+\))`", MANUAL)
    assert len(stated) >= 5
    for name, arguments in stated:
        parameters = inspect.signature(attrgetter(name)(rt)).parameters
        for keyword in ast.parse(f"call{arguments}", mode="eval").body.keywords:
            assert parameters[keyword.arg].default == ast.literal_eval(keyword.value), name


def test_defaults_that_are_stated_in_words():
    assert "By default α = 2, and the g-prior has g = n and μ = ½" in MANUAL
    models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
    assert models.posterior().alpha == models.boltzmann().alpha == 2
    assert models.g_posterior().distance(models.g_posterior(g=13, mu=0.5)) == 0

    assert "`seed`, which is 0 by default" in MANUAL
    calls = [rt.tune, *(getattr(rt.simulate, name) for name in rt.simulate.__all__)]
    functions = filter(inspect.isfunction, calls)
    assert {inspect.signature(call).parameters["seed"].default for call in functions} == {0}

    assert f"`--most-states {MOST_STATES}`" in MANUAL


@pytest.mark.parametrize(
    ("constant", "words"),
    [
        ("design.listing:MOST_MODELS", "`all_subsets` | {:,} "),
        ("scores.scored:MOST_TABLE_ROWS", "table of models | {:,} "),
        ("design.functions:MOST_COLUMNS", "A design | {:,} columns"),
        ("design.encoding:MOST_CELLS", "columns; {:,} cells"),
        ("tables.files:MOST_CELLS", "MB; {:,} cells"),
        ("tables.files:MOST_COLUMNS", "cells; {:,} columns"),
        ("tables.files:MOST_SHEET_CELLS", " {:,} cells in a sheet"),
        ("search.exact:MOST_TOP", " {:,} models of each size"),
        ("search.exact:MOST_MODELS_LEFT_ONE_OUT", " {:,} models for a leave-one-out"),
        ("sampling.sample:MOST_DRAWS", " {:,} draws;"),
        ("sampling.sample:MOST_DRAWS_TIMES_TERMS", " {:,} draws × terms"),
        ("sampling.sample:MOST_STEPS", " {:,} steps"),
        ("sampling.diagnostics:LARGEST_R_HAT", "R-hat above {} "),
        ("sampling.diagnostics:FEWEST_EFFECTIVE_DRAWS", "under {} effective draws"),
        ("prediction.folds:MOST_FOLDS", " {:,} folds"),
        ("prediction.tuning:MOST_PENALTIES", " {:,} penalties"),
        ("prediction.sizes:MOST_SCORED", "Beyond {:,} models"),
        ("simulate.selecting:MOST_PREDICTORS", " {:,} slopes"),
        ("simulate.runs:MOST_RUNS", " {:,} runs;"),
        ("simulate.runs:MOST_SETTINGS", " {:,} settings"),
        ("homework.grading.sources:MOST_FILES", " {:,} files"),
        ("homework.questions:LONGEST_TEXT", " {:,} a written answer"),
    ],
)
def test_limits_are_those_of_the_code(constant, words):
    assert words.format(resolve_name(f"regsel_teach.{constant}")) in MANUAL


@pytest.mark.parametrize("name", NAMES)
def test_the_points_of_each_assignment(name):
    questions = rt.homework.load_assignment(name).questions
    written = sum(q.points for q in questions if isinstance(q, rt.homework.Written))
    automatic = sum(q.points for q in questions) - written
    row = rf"^\| {name.removeprefix('homework-')} \|.*\| {automatic} \+ {written} \|$"
    assert re.search(row, PAGES["docs/homework.md"], re.MULTILINE)
