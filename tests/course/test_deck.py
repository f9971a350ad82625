from bs4 import BeautifulSoup

from regsel_teach.course.cells import CellWriter
from regsel_teach.course.deck import deal
from regsel_teach.course.sources import chosen_sources

from .notebooks import code, prose, save

TABLE = {"text/html": "<table><tr><td>table</td></tr></table>"}


def dealt(tmp_path, *cells):
    """For each slide, the words of each stage, and those of its notes."""

    def words(parts):
        return " ".join(BeautifulSoup(" ".join(parts), "html.parser").get_text().split())

    (source,) = chosen_sources([save(tmp_path / "lesson.ipynb", *cells)], print)
    slides = deal(CellWriter(source, {}).cells())
    return [([words(stage) for stage in slide.stages], words(slide.notes)) for slide in slides]


def test_the_standard_metadata_decides(tmp_path):
    assert dealt(
        tmp_path,
        prose("Welcome", "notes"),
        prose("# One", "slide"),
        code("import it", slide_type="skip"),
        code("hidden()", {"text/plain": "7"}, "-"),
        prose("Why", "notes"),
        code("silent()", slide_type="fragment"),
        prose("Answer"),
        prose("## Two", "subslide"),
        code("shown()", {"text/plain": "8"}, "-", tags=["show-code"]),
    ) == [(["One 7", "Answer"], "Welcome Why"), (["Two shown() 8"], "")]


def test_without_metadata_headings_and_pictures_cut_and_long_prose_is_for_the_speaker(tmp_path):
    long = " ".join(["word"] * 60)
    assert dealt(
        tmp_path,
        prose(f"## One\n\nShort.\n\n{long}\n\n**Predict.** Which?"),
        code("first()", TABLE),
        code("second()", TABLE),
        prose("## Two\n\n<details><summary>Solution</summary>\n\nSecret\n\n</details>"),
    ) == [
        (["One Short. Predict. Which?", "table"], long),
        (["One table"], ""),
        (["Two"], "Solution Secret"),
    ]


def test_a_notebook_that_is_all_skipped_has_no_slides(tmp_path):
    assert dealt(tmp_path, prose("# Glossary", "skip"), prose("Words", "skip")) == []
