"""Tables for a report: read back by a Markdown parser, and compiled by LaTeX where there is one."""

import shutil
import subprocess

import mistune
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import regsel_teach as rt

NAMES = [
    *["a|b", "$5 or $6", "*x*", "_y_", "x_1", "[a](b)", "<b>", "R&D &amp;", "5% #1", "{x}", "a--b"],
    *[r"\input{x}", "`q`", "~~z~~", "x^2", "- item", "1. first", "it's", "Größe", "CO₂", "Δt"],
]
TABLE = pd.DataFrame({"name": NAMES, "cost ($)": np.linspace(-1, 1, len(NAMES))})


def page_of(markdown):
    parser = mistune.create_markdown(plugins=["table", "strikethrough", "math"])
    return BeautifulSoup(parser(markdown), "html.parser")


def test_markdown_keeps_every_name_as_text():
    page = page_of(rt.show(TABLE).to_markdown())
    assert [row.td.text for row in page.tbody.find_all("tr")] == NAMES
    assert [cell.text for cell in page.find_all("th")] == ["name", "cost ($)"]


@pytest.mark.parametrize("name", NAMES)
def test_markdown_keeps_a_title_and_a_note_as_text(name):
    table = TABLE.head(1).copy()
    table.attrs["notes"] = (name,)
    page = page_of(rt.show(table, title=name).to_markdown())
    assert [paragraph.text for paragraph in page.find_all("p")] == [name, name]


def test_a_written_table_has_every_row():
    shown = rt.show(rt.all_subsets("steam ~ .", rt.load_dataset("steam")).table())
    assert len(page_of(shown.to_markdown()).tbody.find_all("tr")) == 512
    assert shown.to_latex().count("\\\\\n") == 513


def test_latex_sets_numbers_as_mathematics():
    latex = rt.show(pd.DataFrame({"x": [-1.5, 2.5e-14, np.inf, np.nan]})).to_latex()
    cells = [line.removesuffix("\\\\").strip() for line in latex.splitlines()[4:8]]
    assert cells == ["$-1.500$", r"$2.50 \times 10^{-14}$", r"$\infty$", "undefined"]


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs LaTeX and poppler"
)
def test_latex_compiles_and_prints_the_names(tmp_path):
    models = rt.all_subsets("steam ~ .", rt.load_dataset("steam"), max_size=7)
    greek = "".join(map(chr, range(ord("α"), ord("ω") + 1)))
    results = [rt.show(TABLE, title=f"σ̂²ₖ {greek} {greek.upper()}"), models, models.posterior()]
    results += [models.boltzmann(), models.g_posterior(), models.best("aic").summary()]
    body = "\n\n\\newpage ".join(result.to_latex() for result in results)
    document = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "report.tex").write_text(document, "utf-8")
    for command in "pdflatex -halt-on-error report.tex", "pdftotext -layout report.pdf":
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    printed = (tmp_path / "report.txt").read_text("utf-8").replace(" ", "")
    for name in "a|b", "$5or$6", "*x*", "[a](b)", "<b>", "R&D&amp;", "5%#1", r"\input{x}", "a--b":
        assert name in printed
