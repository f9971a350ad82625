"""The exported pages and slides, opened from disk with no network."""

import re

import pytest

import regsel_teach as rt
from tests.course.notebooks import code, export_saved, prose, save

from .offline import PHONE, offline_page, open_file

TEXT_OUTSIDE_CODE = """() => {
    const body = document.body.cloneNode(true);
    body.querySelectorAll("pre, code, .tex2jax_ignore").forEach((part) => part.remove());
    return body.textContent;
}"""
CUT_WITHOUT_A_CUE = """() => [...document.querySelectorAll("main *")]
    .filter((part) => getComputedStyle(part).overflowX !== "visible" && !part.matches("img"))
    .filter((part) => part.scrollWidth > part.clientWidth + 1)
    .filter((part) => !part.previousElementSibling?.matches(".cue:not([hidden])"))
    .map((part) => part.textContent)"""
SLIDES_THAT_DO_NOT_FIT = """() => deck.slides.flatMap((slide, i) => {
    deck.show({slide: i, pauses: Infinity});
    const content = slide.firstElementChild;
    const fits = content.offsetHeight <= 640 && content.scrollWidth <= 1153;
    return fits && content.style.getPropertyValue("--type") >= 0.6 ? [] : [i + 1];
})"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return export_saved(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lecture")
    model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic")
    derivation = {"text/markdown": rt.derive("aicc", model)._repr_markdown_()}
    cells = [
        prose("# Title", "slide"),
        prose("## Question", "slide"),
        prose("The answer", "fragment"),
        prose("What to say", "notes"),
        prose("## Proof", "slide"),
        code("derive()", derivation, "-", key_steps=[1, 3]),
    ]
    return export_saved(folder / "site", save(folder / "a.ipynb", *cells)) / "a.slides.html"


@pytest.fixture
def page(browser):
    with offline_page(browser) as page:
        yield page


def test_on_a_phone_every_page_is_typeset_and_nothing_is_cut_without_a_cue(site, browser):
    with offline_page(browser, PHONE) as page:
        for path in sorted(set(site.rglob("*.html")) - set(site.glob("*.slides.html"))):
            open_file(page, path)
            page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
            page.evaluate("dispatchEvent(new Event('resize'))")
            assert not re.search(r"\\[a-z(]", page.evaluate(TEXT_OUTSIDE_CODE)), path.name
            assert page.evaluate("document.documentElement.scrollWidth") == 390, path.name
            assert page.evaluate(CUT_WITHOUT_A_CUE) == [], path.name


def test_every_slide_of_the_course_fits(site, page):
    for path in sorted(site.glob("*.slides.html")):
        open_file(page, path)
        assert page.evaluate(SLIDES_THAT_DO_NOT_FIT) == [], path.name


def test_the_keys_reveal_an_answer_and_then_the_key_steps(lecture, page):
    def steps():
        return [
            text.split(".")[0].strip() for text in page.locator(".step:visible").all_inner_texts()
        ]

    open_file(page, lecture)
    page.keyboard.press("ArrowRight")
    assert not page.get_by_text("The answer").is_visible()
    page.keyboard.press("Space")
    assert page.get_by_text("The answer").is_visible()
    page.keyboard.press("PageDown")
    assert steps() == []
    for key, latest in [("ArrowRight", "1"), ("ArrowRight", "3"), ("a", "3"), ("ArrowLeft", "2")]:
        page.keyboard.press(key)
        assert steps()[-1] == latest
    page.reload()
    assert page.locator("#place").text_content() == "3 / 3"


def test_the_corner_can_be_clicked(lecture, page):
    open_file(page, lecture)
    page.get_by_role("button", name="Next slide").click()
    assert page.locator("#place").text_content() == "2 / 3"
    page.get_by_role("link", name="Contents").click()
    page.wait_for_url("**/index.html")


def test_the_presenter_sees_the_notes_and_turns_the_audiences_slides(lecture, page):
    open_file(page, lecture)
    page.keyboard.press("ArrowRight")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    presenter = opened.value
    presenter.locator("#notes").get_by_text("What to say").wait_for()
    assert not page.get_by_text("What to say").is_visible()
    presenter.keyboard.press("ArrowRight")
    page.get_by_text("The answer").wait_for()
    page.keyboard.press("End")
    presenter.locator(".current").get_by_role("heading", name="Proof").wait_for()


def test_printing_gives_one_slide_a_page(lecture, page):
    open_file(page, lecture)
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 3
