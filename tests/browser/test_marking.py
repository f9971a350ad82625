"""Marking in Chromium, by keyboard alone, and the page that the student then gets."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from regsel_teach.homework.grading.marking import Marking
from tests.grading.classroom import RIGHT, Desk, says, work

PATIENCE = {"timeout": 60_000}
ANSWER = r"As $\hat\sigma^2$ cannot rise, <b onclick=alert(1)>noise</b> costs 2 at most."


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path)
    for student in ("s001", "s002", "s003"):
        desk.receive(student, work(student, RIGHT, says("q9", ANSWER), says("q10", "BIC.")))
    desk.grade()
    return desk


@pytest.fixture
def screen(desk, browser):
    command = [sys.executable, "-m", "regsel_teach", "mark", desk.gradebook, "--no-browser"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        browser.new_context(viewport={"width": 1280, "height": 720}) as context,
    ):
        try:
            page, errors = context.new_page(), []
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(re.search(r"http\S+", server.stdout.readline())[0])
            expect(page.locator(".answer math")).to_be_visible(**PATIENCE)
            yield page, server
            assert errors == []
        finally:
            server.terminate()


def test_a_class_is_marked_from_the_keyboard_however_fast_the_keys_come(desk, screen):
    page, _ = screen
    expect(page.locator(".answer")).to_contain_text("<b onclick=alert(1)>noise</b>")
    expect(page.locator("#figures dd").first).to_be_visible(**PATIENCE)
    page.set_viewport_size({"width": 1280, "height": 300})
    page.keyboard.press("ArrowDown")
    expect(page.locator("#reading")).not_to_have_js_property("scrollTop", 0, **PATIENCE)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("No mark yet", **PATIENCE)

    page.keyboard.type("13cSay why, as in 1.\na\np1,5\n0\n122\n3cCheck $R^2$")
    expect(page.locator("#comment")).to_have_value("Check $R^2$", **PATIENCE)
    expect(page.get_by_role("status")).to_have_text("Saved", **PATIENCE)
    expect(page.locator("#progress")).to_contain_text("All marked")
    assert [desk.cells(student, "q9", "q10", "total") for student in desk.rows()] == [
        ["2", "0", "3"],
        ["3", "1", "5"],
        ["1.5", "1", "3.5"],
    ]
    assert desk.cells("s001", "q9_comment") == ["Say why, as in 1."]

    page.reload()
    expect(page.locator(".tick input").nth(2)).to_be_checked(**PATIENCE)
    desk.hand_back()
    page.goto((desk.returned / "feedback" / "feedback-s003.html").as_uri())
    expect(page.locator(".total")).to_contain_text("3.5 of 20")
    expect(page.locator(".comment math")).to_be_visible()


def test_a_mark_that_was_not_saved_is_never_left_in_silence(desk, screen):
    page, server = screen
    other = Marking(desk.gradebook)
    other.save(other.show({})["place"] | {"points": 1, "ticks": [], "comment": ""})
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_contain_text("someone gave this answer 1", **PATIENCE)
    assert desk.cells("s001", "q9") == ["1"]
    page.keyboard.press("Enter")
    expect(page.locator("#student option:checked")).to_have_text("s002", **PATIENCE)
    assert desk.cells("s001", "q9") == ["3"]

    server.terminate()
    server.wait()
    page.keyboard.type("2\n")
    expect(page.get_by_role("status")).to_have_text("Not saved", **PATIENCE)
    expect(page.locator("#student option:checked")).to_have_text("s002")
