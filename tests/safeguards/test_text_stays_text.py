"""Awkward text goes into every form that any page shows and every column of every import."""

import csv
import io
import re
from urllib.parse import urljoin

import openpyxl
import pytest
from bs4 import BeautifulSoup

from metis_review.formats.lines import LabelLine, OutputLine, RatingLine, RecordLine
from metis_review.jobs.handlers import LENGTHY
from metis_review.reports.exports import EXPORTS
from metis_review.rules.authority import Action, Grant
from metis_review.work.models import OwedWork
from tests.api.calling import Program
from tests.firm import FIELD
from tests.safeguards.routes import PAGES, send, undone

AWKWARD = "=1+1 \"'><x-probe onx=1></textarea></script>{{7|add:424235}}{% now 'Y' %}%s{0}\u202eend"
WAS_RUN = re.compile(r"<x-probe|424242")
NUL = "a\x00b"
TYPED = "textarea, input:not([type]), input[type=text], input[type=search], input[type=url]"
NAME = "attorney-9"


@pytest.fixture
def everyone(scene):
    """One person with every power, and one who never judges and so is shown everything."""
    person = scene.firm.member(NAME).user_id
    scene.firm.set_grants(add=[Grant(action=action, person=person) for action in Action])
    clients = [scene.firm.client(name) for name in (NAME, "developer")]
    for client in clients:
        client.raise_request_exception = False
    return clients


def every_page(scene, client):
    for route in PAGES:
        if "GET" in route.view.methods:
            url = scene.url(route)
            yield url, send(client, "GET", url)


def fault_in(response, doing):
    if response.status_code >= 500:
        return [f"{doing}: {response.exc_info[1]!r}"]
    is_page = "html" in response.get("Content-Type", "")
    if is_page and (found := WAS_RUN.search(response.body)):
        return [f"{doing}: the page holds {found[0]}"]
    return []


def forms_in(scene, client):
    """Each kind of form once: its method, its address and its controls as they stand."""
    found = {}
    for url, response in every_page(scene, client):
        if "<form" in response.body and response.status_code == 200:
            for form in BeautifulSoup(response.body, "lxml").select("form"):
                target = urljoin(url, form.get("hx-post") or form.get("action") or url)
                method = "post" if form.get("hx-post") else form.get("method", "get").lower()
                typed = {
                    re.sub(r"\d+", "", c["name"]): c["name"]
                    for c in form.select(TYPED)
                    if c.get("name")
                }
                kind = (method, re.sub(r"\d+", "", target), *typed)
                found.setdefault(kind, (method, target, filled_in(form), list(typed.values())))
    return list(found.values())


def filled_in(form):
    values = {}
    for control in form.select("input[name], select[name], textarea[name]"):
        name, kind = control["name"], control.get("type", control.name)
        if kind == "select":
            chosen = control.select("option[selected]:not([value='']), option:not([value=''])")
            values[name] = chosen[0].get("value", "") if chosen else ""
        elif kind in ("radio", "checkbox"):
            if control.has_attr("checked"):
                values.setdefault(name, []).append(control.get("value", "on"))
        elif kind != "file":
            usual = "plain" if control.has_attr("required") else ""
            values[name] = control.get("value") or control.text.strip() or usual
    for control in form.select("input[type=radio][name], fieldset input[type=checkbox][name]"):
        values.setdefault(control["name"], control.get("value", "on"))
    return values


def submit(client, method, url, values):
    response = getattr(client, method)(url, values, follow=True)
    response.body = response.getvalue().decode(errors="replace")
    return response


def faults_everywhere(scene, clients):
    """Also gives how many pages show the text, so that a check of nothing cannot pass."""
    OwedWork.objects.filter(kind__in=LENGTHY).delete()  # a form may have asked for a model's run
    scene.firm.work()
    faults, showing = [], 0
    for client in clients:
        for url, response in every_page(scene, client):
            faults += fault_in(response, url)
            showing += "&lt;x-probe" in response.body
    return faults, showing


def formulas_in_exports(firm, client):
    for kind in EXPORTS:
        text, book = (
            client.get(firm.url("exports", kind=kind, format=form)).getvalue()
            for form in ("csv", "xlsx")
        )
        cells = (cell for row in csv.reader(io.StringIO(text.decode("utf-8-sig"))) for cell in row)
        yield from (f"{kind}.csv" for cell in cells if cell.startswith("="))
        rows = openpyxl.load_workbook(io.BytesIO(book)).active.iter_rows()
        yield from (f"{kind}.xlsx" for row in rows for cell in row if cell.data_type == "f")


def test_what_is_typed_into_any_form_stays_text_on_every_page_and_in_every_export(scene, everyone):
    client = everyone[0]
    forms, faults = forms_in(scene, client), []

    for method, url, values, typed in forms:
        for names in dict.fromkeys(filter(None, [tuple(typed), *zip(typed)])):
            response = submit(client, method, url, values | dict.fromkeys(names, AWKWARD))
            faults += fault_in(response, f"{method} {url} {names}")
            if method == "get" or response.redirect_chain:  # it took them all at once
                break
    later, showing = faults_everywhere(scene, everyone)

    faults += later + list(formulas_in_exports(scene.firm, client))
    assert not faults, "\n".join(faults)
    assert (len(forms) > 40, showing > 10) == (True, True), (len(forms), showing)


def test_a_nul_in_any_control_gives_no_server_error(scene, everyone):
    client, faults = everyone[0], []

    for method, url, values, typed in forms_in(scene, client):
        for names in filter(None, (typed, values.keys() - typed)):
            with undone():
                response = submit(client, method, url, values | dict.fromkeys(names, NUL))
            faults += fault_in(response, f"{method} {url} {names}")

    assert not faults, "\n".join(faults)


def test_a_nul_in_any_address_is_refused_by_name(scene, everyone):
    urls = [*map(scene.url, PAGES), "/", "/accounts/login/", "/join/", "/api/v1/records"]

    for url in urls:
        for rest in ("a%00b/", "?candidate=%00", "?a%00=1", "?q=a%00b&q=plain"):
            response = everyone[0].get(url + rest)
            assert (response.status_code, "NUL" in response.text) == (400, True), (url, rest)
    assert everyone[0].get("/manual/concepts.md?q=%2500").status_code == 200


def every_text(line, text, **given):
    """A line of an import with the text in each column that takes any, and in one unknown."""
    columns = [name for name, field in line.model_fields.items() if field.annotation is str]
    return dict.fromkeys([*columns, text], text) | given


def imports(text, key):
    case = {"record": key, "field": FIELD, "evidence": [{"quote": text}]}
    return {
        "records": every_text(RecordLine, text, id=key, matter=text),
        "outputs": every_text(OutputLine, text, **case, label="supported", candidate=""),
        "ratings": every_text(RatingLine, text, **case, verdict="reject"),
        "labels": every_text(LabelLine, text, **case, label="contradicted") | {"field": "written"},
    }


def test_imported_text_stays_text_on_every_page_and_comes_back_as_it_was_sent(scene, everyone):
    firm, rows = scene.firm, imports(AWKWARD, AWKWARD)
    firm.add_records(rows["records"])
    firm.add_outputs(rows["outputs"])
    firm.add_ratings(rows["ratings"])
    firm.add_labels(rows["labels"])
    firm.work()

    with scene.about(firm.record(AWKWARD)):
        faults, showing = faults_everywhere(scene, everyone)

    faults += list(formulas_in_exports(firm, everyone[0]))
    assert not faults, "\n".join(faults)
    assert showing > 5
    assert [row["text"] for row in firm.export("records") if row["id"] == AWKWARD] == [AWKWARD]


def test_a_nul_in_any_imported_column_is_refused_by_name(scene, everyone):
    program = Program(scene.firm, NAME)
    about = {
        "records": {},
        "outputs": {"candidate": "agent"},
        "ratings": {"candidate": "agent", "judge": "judge"},
        "labels": {"made_by": "people", "source": "A test"},
    }

    for kind, row in imports("plain", "open").items():
        for column in (name for name, value in row.items() if value == "plain"):
            response = program.post(kind, items=[row | {column: NUL}], **about[kind])
            assert (response.status_code, "NUL" in response.text) == (400, True), (kind, column)
