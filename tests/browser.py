"""Chromium, driven by Playwright, on the live web server."""

import shutil

import pytest

# A test may well ask for a page that is refused, or cut the connection.
NO_FAULT = ("Failed to load resource", "htmx:sendError", "htmx:afterRequest")
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=15_000)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright runs an event loop in this thread, which Django takes for asynchronous code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        # With none on PATH, this is the one that Playwright has downloaded.
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(live, browser):
    """Opens pages that share no cookies, one for each person. A script's error fails the test."""
    contexts, errors = [], []

    def note_console_error(message):
        if message.type == "error" and not message.text.startswith(NO_FAULT):
            errors.append(message.text)

    def open_page(**options):
        defaults = {"base_url": live.url, "viewport": {"width": 1440, "height": 900}}
        context = browser.new_context(**defaults | options)
        context.set_default_timeout(15_000)
        context.on("weberror", lambda event: errors.append(event.error.message))
        context.on("console", note_console_error)
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors, f"JavaScript errors: {errors}"


@pytest.fixture
def page(new_page):
    return new_page()
