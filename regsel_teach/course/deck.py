"""Deal a lesson's cells onto slides, by the standard ``slideshow`` metadata."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag

from .cells import Cell

#: Without metadata, a slide takes prose up to this many words. The rest becomes notes.
MOST_WORDS = 45
#: Without metadata, a slide takes this many formulas, lists and printed lines.
MOST_BLOCKS = 3


@dataclass
class Slide:
    """A slide's HTML, in the `stages` that key presses reveal, and the speaker's `notes`."""

    stages: list[list[str]] = field(default_factory=lambda: [[]])
    notes: list[str] = field(default_factory=list)


def deal(cells: Sequence[Cell]) -> list[Slide]:
    """The slides of a lesson. One with no slide marked is cut at its headings and pictures."""
    is_marked = any(cell.slide_type in ("slide", "subslide") for cell in cells)
    slides = [Slide()]
    for slide_type, markup in _as_marked(cells) if is_marked else _as_guessed(cells):
        has_content = any(slides[-1].stages)
        if slide_type in ("slide", "subslide") and has_content:
            slides.append(Slide())
        elif slide_type == "fragment" and slides[-1].stages[-1]:
            slides[-1].stages.append([])
        if markup and slide_type != "skip":
            (slides[-1].notes if slide_type == "notes" else slides[-1].stages[-1]).append(markup)
    for slide in slides:
        slide.stages = [stage for stage in slide.stages if stage]
    return [slide for slide in slides if slide.stages]


def _as_marked(cells: Iterable[Cell]) -> Iterator[tuple[str, str]]:
    for cell in cells:
        code = cell.code if cell.shows_code else ""
        yield cell.slide_type or "-", "".join([cell.prose, code, *cell.outputs_on_slide])


def _as_guessed(cells: Iterable[Cell]) -> Iterator[tuple[str, str]]:
    """What an author would most likely have marked."""
    title, words, n_blocks, is_full, is_asking = "", 0, 0, False, False
    for slide_type, block in _blocks(cells):
        text = block.get_text()
        if slide_type in ("skip", "notes") or block.name == "details":
            yield "skip" if slide_type == "skip" else "notes", str(block)
            continue
        if block.name in ("h1", "h2", "h3"):
            is_subheading = block.name == "h3" and title.startswith("<h2") and not n_blocks
            title, words, n_blocks, is_full, is_asking = str(block), 0, 0, False, False
            yield "-" if is_subheading else "slide", title
            continue
        is_large = block.name in ("figure", "table") or bool(block.select("img, table, .step"))
        is_prediction = text.startswith("Predict")
        is_prose = block.name in ("p", "ul", "ol") and not (is_large or block.select(".formula"))
        length = len(text.split()) if is_prose else 0
        is_first = not n_blocks and length <= 2 * MOST_WORDS
        if is_prose and not (is_prediction or is_first):
            if is_full or words + length > MOST_WORDS or n_blocks >= MOST_BLOCKS:
                yield "notes", str(block)
                continue
        elif is_full or n_blocks >= MOST_BLOCKS or (is_large and words > MOST_WORDS):
            words, n_blocks, is_asking = 0, 0, False
            yield "slide", title
        yield "fragment" if is_asking else "-", str(block)
        words, n_blocks = words + length, n_blocks + 1
        is_full, is_asking = is_large, is_prediction


def _blocks(cells: Iterable[Cell]) -> Iterator[tuple[str, Tag]]:
    for slide_type, markup in _as_marked(cells):
        for block in BeautifulSoup(markup, "html.parser").children:
            if isinstance(block, Tag):
                yield slide_type, block
