"""A browser page with no network, in which any fault of a script fails the test."""

from contextlib import contextmanager

from .jupyterlab import SCREEN

PHONE = {"width": 390, "height": 844}


@contextmanager
def offline_page(browser, viewport=SCREEN, **options):
    faults = []
    with browser.new_context(viewport=viewport, offline=True, **options) as context:
        context.set_default_timeout(60_000)
        context.on("weberror", lambda fault: faults.append(fault.error.message))
        context.on(
            "requestfailed",
            lambda request: "ABORTED" in request.failure or faults.append(request.url),
        )
        yield context.new_page()
    assert faults == []


def open_file(page, path):
    page.goto(path.as_uri())
    page.evaluate("() => document.fonts.ready")
