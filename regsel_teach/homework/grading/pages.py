"""Fill the templates. They escape everything, and typeset only what a filter is asked to."""

import html
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import mistune
import pandas as pd
from markupsafe import Markup, escape

from ...display import Report
from ...errors import RegselError
from ...escaping import as_html
from ..questions import State
from .earlier_rows import FIRST_PAGE
from .entries import Book, Entry, Outline
from .remarks import attendance, remarks
from .sheets import as_points

TEMPLATES = Path(__file__).parent / "templates"
#: In the head of every page, so that a later run knows which files it may replace.
SIGNATURE = '<meta name="generator" content="regsel-teach">'
MOST_MISTAKES = 10
#: A long line that was broken only to fit a code cell, and not for a paragraph or a list.
WRAPPED_LINE = re.compile(r"^(.{45,})\n *(?![\s*•-]|\d+[.)] )", re.MULTILINE)
#: A formula that could be nested too deeply, or grow without end, would crash the typesetter.
#: It is shown as it was typed.
NESTING, MOST_NESTING = re.compile(r"[{\\^_]"), 200
DEFINITION = re.compile(r"\\(\w*command|\w?def|let|Declare\w*)\b")


def _with_maths(text: str, for_jupyter: bool = False) -> Markup:
    """Text as it was typed, in which only the formulas are set. It can hold no HTML."""
    text = WRAPPED_LINE.sub(r"\1 ", text)
    if "$" not in text and "\\" not in text:
        return escape(text)
    from ...typeset.markup import IN_HTML, safe_html

    pieces, end = [], 0
    for found in IN_HTML.finditer(text):
        if len(NESTING.findall(found[0])) <= MOST_NESTING and not DEFINITION.search(found[0]):
            formula = (
                _jupyter_formula(found[0]) if for_jupyter else safe_html(html.escape(found[0]))
            )
            pieces += [as_html(text[end : found.start()]), formula]
            end = found.end()
    return Markup("".join([*pieces, as_html(text[end:])]))


def _jupyter_formula(latex: str) -> str:
    """LaTeX for a Markdown cell. Jupyter would show an entity as typed, and no tag may pass."""
    return latex.replace("<", r"\lt ").replace(">", r"\gt ")


def _markdown(text: str) -> Markup:
    """The instructor's own Markdown, typeset."""
    from ...typeset.markup import markdown_html

    return Markup(markdown_html(text))


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    plain_markdown = mistune.create_markdown(escape=True, plugins=["table"])
    templates.filters.update(
        points=as_points,
        with_maths=_with_maths,
        markdown=_markdown,
        plain_markdown=lambda text: Markup(plain_markdown(text)),
    )
    templates.globals.update(signature=Markup(SIGNATURE), State=State)
    return templates


def render(template: str, **values: Any) -> str:
    """One of the templates, filled in."""
    return _templates().get_template(template).render(**values)


def states_by_question(entries: Sequence[Entry], outline: Outline) -> pd.DataFrame:
    """How many of one assignment's students ended each question in each state."""
    rows = []
    for topic in outline.topics:
        counts = Counter(entry.script.result(topic).state for entry in entries)
        rows.append([topic.name, topic.title, *(counts[state] for state in State)])
    return pd.DataFrame(rows, columns=["question", "topic", *map(str, State)])


def common_mistakes(entries: Sequence[Entry]) -> pd.DataFrame:
    """How many students made each mistake at some point, and how many handed it in."""
    results = [item for entry in entries for item in entry.script.results.items()]
    made = Counter((name, mistake) for name, result in results for mistake in result.mistakes)
    kept = Counter((name, result.mistake) for name, result in results)
    ranked = sorted(made, key=lambda key: (-made[key], -kept[key], key))
    rows = [(*key, made[key], kept[key]) for key in ranked]
    return pd.DataFrame(rows, columns=["question", "mistake", "made it", "handed it in"])


def class_summary(entries: Sequence[Entry], outline: Outline) -> Report:
    """One assignment's mean mark and commonest mistakes."""
    mean = sum(entry.sum_of(outline.automatic) for entry in entries) / len(entries)
    most = sum(topic.points for topic in outline.automatic)
    mistakes = common_mistakes(entries).head(MOST_MISTAKES)
    headline = f"Students: {len(entries)}. Mean: {mean:.1f} of {most:g} automatic points."
    found = mistakes if len(mistakes) else "No known mistake was recorded."
    return Report(outline.title, [headline, found])


def class_page(book: Book, not_graded: Sequence[tuple[str, str]]) -> str:
    """How the class did, what needs a look, and all the written answers beside their rubrics."""
    sections = []
    for outline in book.graded:
        entries = book.of(outline.name)
        ended = Report("", ["Where the students ended:", states_by_question(entries, outline)])
        mistakes = Report("", class_summary(entries, outline).parts)
        sections.append(
            {
                "outline": outline,
                "entries": entries,
                "tables": Markup(ended._repr_html_() + mistakes._repr_html_()),
                "attendance": attendance(book, outline.name),
                "remarks": remarks(book, outline),
            }
        )
    return render("class.html", sections=sections, not_graded=not_graded)


def class_lines(
    book: Book, assignments: Collection[str], not_graded: Sequence[tuple[str, str]]
) -> Iterator[str]:
    """The same in short, for the terminal."""
    for outline in (outline for outline in book.graded if outline.name in assignments):
        yield f"{class_summary(book.of(outline.name), outline)}\n"
        yield from (
            f"{file}: {notes}" for file, notes in remarks(book, outline) if notes != "Late."
        )
        yield from attendance(book, outline.name)
    yield from (f"{file}: Not graded. {reason}" for file, reason in not_graded)


def page_beside(out: Path, overwrite: bool) -> Path:
    """Where the class's page goes, provided that it would replace no file of someone else's."""
    if out.suffix.lower() != ".csv":
        raise RegselError(f"The gradebook is a CSV file, so its name must end in .csv, not {out}.")
    page = out.with_suffix(".html")
    content = page.read_bytes() if page.exists() and not overwrite else b""
    if content and SIGNATURE.encode() not in content and FIRST_PAGE.encode() not in content:
        raise RegselError(
            f"{page} exists, and grade did not write it. Move it away, choose another name with "
            "--out, or start afresh with --overwrite."
        )
    return page
