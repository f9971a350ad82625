"""What keeps a lesson's cells from being a good lecture, by their `slideshow` metadata."""

import re

from regsel_teach.course.notebooks import PICTURES
from tests.markdown import without_blocks

KINDS = ("slide", "-", "fragment", "notes", "skip")
FEWEST_SLIDES, MOST_SLIDES = 12, 25
#: The aim is 40. The title slide and the summary may have twice as many.
MOST_WORDS = 50
HEADING = re.compile(r"^#{1,3} .*", re.MULTILINE)
FORMULA_OR_TABLE = re.compile(r"\$\$|^\|.*\|$", re.MULTILINE)
NOT_WORDS = re.compile(r"\$\$.*?\$\$|\$.*?\$|</?\w+>|\]\(\S+\)", re.DOTALL)


def words_in(markdown):
    """The number of words, without headings, code and formulas."""
    prose = NOT_WORDS.sub("", HEADING.sub("", without_blocks(markdown)))
    return len(re.findall(r"[^\W\d_][\w'’.-]*", prose))


def has_picture(cell):
    return any(set(PICTURES) & set(output.get("data", ())) for output in cell.get("outputs", ()))


def kind_of(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type")


def slides_of(cells):
    """The cells that the audience sees, slide by slide."""
    slides = []
    for cell in cells:
        if kind_of(cell) == "slide":
            slides.append([cell])
        elif kind_of(cell) in ("-", "fragment"):
            slides[-1].append(cell)
    return slides


def _slide_faults(slide, is_first_or_last):
    markdown = "\n\n".join(cell.source for cell in slide if cell.cell_type == "markdown")
    if slide[0].cell_type != "markdown" or not HEADING.match(slide[0].source):
        yield "does not begin with a heading"
    if words_in(markdown) > MOST_WORDS * (2 if is_first_or_last else 1):
        yield f"has {words_in(markdown)} words"
    if sum(map(has_picture, slide)) > 1:
        yield "has more than one picture"
    shows_something = FORMULA_OR_TABLE.search(markdown) or any(c.get("outputs") for c in slide)
    if not (shows_something or is_first_or_last):
        yield "has no picture, table, formula or output"
    if "# Your work here" in "".join(cell.source for cell in slide) or "<details>" in markdown:
        yield "holds an exercise"


def deck_faults(cells):
    """A sentence for each fault."""
    if untyped := [cell.source[:40] for cell in cells if kind_of(cell) not in KINDS]:
        return [f"No slide type: {source}" for source in untyped]
    if kind_of(cells[0]) != "slide":
        return ["The first cell must start a slide."]
    slides, faults = slides_of(cells), []
    if not FEWEST_SLIDES <= len(slides) <= MOST_SLIDES:
        faults.append(f"There are {len(slides)} slides.")
    for number, slide in enumerate(slides, 1):
        title = slide[0].source.partition("\n")[0]
        found = _slide_faults(slide, number in (1, len(slides)))
        faults += [f"Slide {number} ({title}) {fault}." for fault in found]
    return faults
