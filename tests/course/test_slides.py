import pytest
from nbformat.v4 import new_markdown_cell

from .slides import deck_faults, words_in


def cell(kind, source):
    return new_markdown_cell(source, metadata={"slideshow": {"slide_type": kind}})


def deck(*middle):
    good = [cell("slide", "## A point\n\n$$y = x$$"), cell("notes", "word " * 200)]
    return [*good * 6, *middle, *good * 6]


def test_headings_code_and_formulas_are_not_words():
    assert words_in("## A title\n\nTwo $a + b$ [words](x.ipynb).\n\n```python\nimport os\n```") == 2


def test_a_good_deck_has_no_faults():
    assert deck_faults(deck()) == []


@pytest.mark.parametrize(
    ("middle", "fault"),
    [
        ([new_markdown_cell("Prose")], "No slide type"),
        ([cell("slide", "$$y = x$$")], "heading"),
        ([cell("slide", "## Only a title")], "no picture"),
        ([cell("fragment", "word " * 51)], "51 words"),
        ([cell("-", "<details>")], "exercise"),
        (deck() + deck(), "36 slides"),
    ],
)
def test_each_fault_is_named(middle, fault):
    (found,) = deck_faults(deck(*middle))
    assert fault in found
