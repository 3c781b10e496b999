"""The demo as a newcomer meets it: from a wheel, outside the checkout, with the real agent."""

import json
import os
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.crawl import screens_by_route
from tests.screens.steps import send
from tests.stack import CHECKOUT


@pytest.fixture(scope="module")
def demo(tmp_path_factory, browser):
    """It asks for the browser so that all of these tests run together, on one start."""
    folder = tmp_path_factory.mktemp("demo")
    build = [CHECKOUT / "bin/uv", "build", "--wheel", "--quiet", "--out-dir", folder, CHECKOUT]
    subprocess.run(build, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "installed")
    environment = os.environ | {
        "METIS_HOME": str(folder / "home"),
        "PYTHONPATH": str(folder / "installed"),
        "DJANGO_SETTINGS_MODULE": "metis_review.settings",
    }

    def metis(*arguments):
        check = "import metis_review.cli as cli; assert 'installed' in cli.__file__; cli.main()"
        command = [sys.executable, "-c", check, *arguments, "--json"]
        result = subprocess.run(
            command, env=environment, cwd=folder, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    try:
        (started,) = metis("demo", "--detach", "--port", "18500")
        yield started | {"metis": metis}
    finally:
        metis("down")


def signed_in(page, demo, name):
    page.context.clear_cookies()
    page.goto("/")
    page.fill("[name=login]", name)
    page.fill("[name=password]", next(a["password"] for a in demo["accounts"] if a["name"] == name))
    page.keyboard.press("Enter")
    page.wait_for_url("/p/demo/")
    return page


def test_the_agent_really_answered_and_scripted_judgments_say_that_they_are(demo):
    metis, project = demo["metis"], ("--project", "demo")
    (status,) = metis("status", *project)
    answers = [
        a for a in metis("export", "outputs", *project, "--candidate", "local") if a["repeat"] == 1
    ]

    assert status["matters"] >= 40
    assert len(answers) == status["cases"]
    assert all(answer["trajectory"] for answer in answers)
    assert {decision["simulated"] for decision in metis("export", "decisions", *project)} == {True}


def test_a_second_start_adds_nothing_and_prints_the_same_sign_ins(demo):
    before = demo["metis"]("export", "decisions", "--project", "demo")

    (again,) = demo["metis"]("demo", "--detach")

    assert (again["url"], again["accounts"]) == (demo["url"], demo["accounts"])
    assert demo["metis"]("export", "decisions", "--project", "demo") == before


def test_each_role_has_something_to_do_on_first_signing_in(new_page, demo):
    page = new_page(base_url=demo["url"])
    for account in demo["accounts"]:
        signed_in(page, demo, account["name"])
        waiting = page.locator("section", has=page.get_by_role("heading", name="Waiting for you"))
        link = waiting.get_by_role("link").first
        expect(link, f"Nothing waits for the {account['name']}").to_be_visible()
        assert page.goto(link.get_attribute("href")).ok


def test_every_screen_that_a_link_leads_to_is_accessible(new_page, demo):
    page, checked = new_page(base_url=demo["url"]), set()
    for account in demo["accounts"]:
        signed_in(page, demo, account["name"])
        assert_accessible(page)  # Home differs by role
        for route, url in screens_by_route(page, "/p/demo/").items():
            if route not in checked:
                checked.add(route)
                page.goto(url)
                assert_accessible(page)

    assert len(checked) > 50


def test_a_paralegal_gets_from_the_sign_in_to_a_reveal(new_page, demo):
    page = signed_in(new_page(base_url=demo["url"]), demo, "paralegal")
    page.goto("/p/demo/review/")

    while page.get_by_role("button", name="Lock my answer").count():
        send(page, "3")

    expect(page.get_by_text("The machine said").first).to_be_visible()
