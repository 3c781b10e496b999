import re
from urllib.parse import urljoin

from bs4 import BeautifulSoup

from metis_review.pages.manual import DOCS, GUIDES


def test_every_link_picture_and_anchor_in_the_manual_leads_somewhere(firm):
    client = firm.client("auditor")
    addresses = [f"/manual/{path.name}" for path in DOCS.glob("*.md")]
    pages = {address: client.get(address).text for address in addresses}

    broken = []
    for address, html in pages.items():
        for link in re.findall(r'(?:href|src)="(?!https?:|/(?!manual))([^"]+)', html):
            target, _, anchor = urljoin(address, link).partition("#")
            if target in pages:
                broken += [(address, link)] * (f'id="{anchor or "main"}"' not in pages[target])
            elif client.get(target, follow=True).status_code != 200:
                broken.append((address, link))

    assert broken == []


def test_a_diagram_is_told_as_a_table_in_words(firm):
    page = BeautifulSoup(firm.client("auditor").get("/manual/escalation.md").text, "lxml")

    rows = [[cell.text for cell in row("td")] for row in page.select("details tbody tr")]
    assert ["E3 The release suite", "Rejected repair", "The defect remains"] in rows
    assert "-->" not in page.text


def test_home_leads_to_the_guide_for_each_of_ones_roles(firm):
    firm.member("attorney", "admin", "custodian")

    page = BeautifulSoup(firm.client("attorney").get(firm.url("home")).text, "lxml")

    assert {link["href"] for link in page.select(".heading a")} == {
        f"/manual/{name}.md" for name in ("deciding", "administering", "custody")
    }


def test_a_search_finds_words_in_any_form_with_their_own_section_first(firm):
    def found(words):
        page = BeautifulSoup(
            firm.client("auditor").get("/manual/search/", {"q": words}).text, "lxml"
        )
        return [link["href"] for link in page.select("article li > a")]

    assert found("ethical wall")[0] == "/manual/administering.md#ethical-walls"
    assert "/manual/reviewing.md#one-question" in found('postponing "until tomorrow"')
    assert found('"tomorrow until"') == found("wall zebra") == found("") == []


def test_each_roles_guide_has_a_picture():
    guides = GUIDES.keys() - {"concepts"}

    assert [name for name in guides if "](images/" not in (DOCS / f"{name}.md").read_text()] == []


def test_a_page_that_the_manual_lacks_is_not_found(firm):
    assert firm.client("auditor").get(f"/manual/{'x' * 300}.md").status_code == 404
