"""What goes back to the students. No template here is given a master's words or a right answer."""

import io
import json
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from ...typeset.fonts import maths_style
from .accounts import CANVAS, account_of, feedback_prefix
from .entries import Entry, Outline, Topic, digest
from .pages import render


def _question(entry: Entry, topic: Topic) -> dict[str, Any]:
    given = entry.mark(topic)
    ticks = given.ticks if given else []
    # The ticks are shown only if they are what gave the points.
    ticked = sum(points for place, (points, _) in enumerate(topic.rubric) if place in ticks)
    is_explained = bool(given and topic.paired_criteria and abs(ticked - given.points) < 1e-3)
    return {
        "topic": replace(topic, text="", rubric=[], guidance=""),
        "points": entry.points(topic) or 0,
        "result": entry.script.result(topic),
        # Another file with this id may be another student's, so its words are not sent.
        "text": entry.script.result(topic).text,
        "ticks": ticks if is_explained else None,
        "is_changed": bool(given) and not topic.is_written,
        "comment": entry.comments.get(topic.name, ""),
    }


def _body(entry: Entry, outline: Outline, for_jupyter: bool) -> str:
    return render(
        "feedback_body.html",
        title=outline.title,
        student=entry.student,
        total=entry.total(outline),
        out_of=outline.out_of,
        adjustment=entry.adjustment,
        overall_comment=entry.overall_comment,
        questions=[_question(entry, topic) for topic in outline.topics],
        for_jupyter=for_jupyter,
    )


def feedback_pages(entries: Sequence[Entry], outline: Outline) -> dict[int, str]:
    """Each entry's page, by its number. A page is one file, and needs no network."""
    bodies = {entry.number: _body(entry, outline, for_jupyter=False) for entry in entries}
    # One font serves all the pages that have a formula, since it is slow to make.
    style = maths_style("".join(body for body in bodies.values() if "<math" in body))
    return {
        number: render(
            "feedback.html",
            title=outline.title,
            body=Markup(body),
            maths_style=Markup(style if "<math" in body else maths_style("")),
        )
        for number, body in bodies.items()
    }


def page_name(entry: Entry) -> str:
    """A file name that is safe on every system, and differs for different ids."""
    safe = re.sub(r"[^a-z0-9-]", "_", entry.student)[:40]
    return f"feedback-{safe}{'' if safe == entry.student else '-' + digest(entry.student)}.html"


def feedback_zip(entries: Sequence[Entry], outline: Outline, pages: Mapping[int, str]) -> bytes:
    """The feedback, under names by which Canvas or Moodle gives it to each file's uploader."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for entry in entries:
            name = feedback_prefix(entry.script.file) + "feedback"
            account = account_of(entry.script.file)
            if account and account.system == CANVAS:
                # Canvas shows the file under the name of the student's own, which ends in .ipynb.
                archive.writestr(f"{name}.ipynb", _as_notebook(entry, outline))
            else:
                archive.writestr(f"{name}.html", pages[entry.number])
    return content.getvalue()


def _as_notebook(entry: Entry, outline: Outline) -> str:
    """The same feedback as a notebook, whose formulas Jupyter typesets."""
    # An empty line would end the HTML, and what followed would be read as Markdown.
    source = re.sub(r"\n\s*", "\n", _body(entry, outline, for_jupyter=True))
    cell = {"cell_type": "markdown", "metadata": {}, "source": source}
    # If it names no kernel, JupyterLab asks for one before it shows the page.
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    return json.dumps({"cells": [cell], "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})
