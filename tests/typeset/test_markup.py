import base64
import io

import pytest
from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont

from regsel_teach.display import Report
from regsel_teach.typeset.fonts import fonts_to_ship, maths_style
from regsel_teach.typeset.markup import markdown_html, safe_html
from regsel_teach.typeset.typesetting import typeset


def parsed(markup):
    return BeautifulSoup(markup, "html.parser")


def formulas(markup):
    return [math.get_text() for math in parsed(markup).select("math")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$a_1 * b_2$ and $c * d$", ["a1∗b2", "c∗d"]),
        ("| A | B |\n|--|--|\n| $|x|$ | 2 |", ["|x|"]),
        ("$$\na\n- b\n$$", ["a", "−b"]),
        ("> $$a\n> b$$", ["ab"]),
        ("`$a$` and\n```\n$b$\n```", []),
        (r"It costs \$5, or \$6.", []),
        ("It costs $5, or $6.", []),
    ],
)
def test_formulas_are_found_where_jupyter_finds_them(text, expected):
    assert formulas(markdown_html(text)) == expected


@pytest.mark.parametrize("convert", [markdown_html, safe_html])
def test_a_users_dollars_stay_text(convert):
    page = convert(Report("cost$a + cost$b", [r"\(x\)"])._repr_html_())
    assert parsed(page).get_text().strip() == r"cost$a + cost$b\(x\)"


@pytest.mark.parametrize("convert", [markdown_html, safe_html])
@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        '<a href="javascript:alert(1)">x</a>',
        '<a href="data:text/html,x">x</a>',
        r'<a title="$\text{" onclick="alert(1)}$">x</a>',
        r"$\text{<script>alert(1)</script>}$",
        '<p style="position:fixed;background:url(x)">x</p>',
    ],
)
def test_nothing_that_could_act_is_kept(convert, text):
    for tag in parsed(convert(text)).find_all():
        assert tag.name != "script"
        assert not any(name.startswith("on") or name == "href" for name in tag.attrs)
        assert not tag.get("style")


def test_a_display_is_cut_before_relations_and_signs_but_not_inside_a_number():
    assert formulas(typeset(r"a = -b + \frac{c + d}{2}", display=True)) == ["a", "=−b", "+c+d2"]


def test_aligned_rows_keep_their_columns_and_lose_their_gaps():
    rows = parsed(typeset(r"\begin{aligned} a &= b \\[3pt] &= c \end{aligned}", display=True))
    assert [cell.get_text() for cell in rows.select(".aligned > *")] == ["a", "=b", "", "=c"]


def test_no_accent_is_left_for_the_browser_to_stretch():
    formula = parsed(typeset(r"\widehat{RSS} + \widetilde x + \overline y + \underline z"))
    assert formula.select("[stretchy=true]") == []
    assert len(formula.select("mo.accent, .mover-rule, .munder-rule")) == 4


def test_a_formula_with_a_fault_is_shown_as_typed():
    assert (
        parsed(markdown_html(r"$\nosuch{a<b}$")).select_one(".maths-error").text == r"\nosuch{a<b}"
    )


@pytest.mark.parametrize("depth", [340, 690, 20_000])
@pytest.mark.parametrize("latex", ["{%s}", r"\sqrt %s", "y^{z + %s}"])
def test_deep_nesting_crashes_nothing(latex, depth):
    before, after = latex.split("%s")
    assert "x" in parsed(markdown_html(f"${before * depth}x{after * depth}$")).get_text()


def test_a_page_with_a_formula_carries_a_small_font():
    style = maths_style(markdown_html(r"$\hat\sigma^2$"))
    assert "data:font/woff" in style
    font = TTFont(io.BytesIO(base64.b64decode(style.partition("base64,")[2].partition('"')[0])))
    assert ord("𝜎") in font.getBestCmap() and "MATH" in font
    assert len(style) < 150_000


def test_the_shipped_fonts_hold_the_characters_that_refresh_would_put_in():
    fonts = dict(fonts_to_ship())
    assert len(fonts) == 3
    for path, content in fonts.items():
        shipped, fresh = TTFont(path), TTFont(io.BytesIO(content))
        assert shipped.getBestCmap().keys() == fresh.getBestCmap().keys()
        assert "Open Font License" in shipped["name"].getDebugName(13)
