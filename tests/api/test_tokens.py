import re
from datetime import timedelta

import pytest
from django.forms import model_to_dict
from django.test import Client
from django.utils import timezone

from metis_review.accounts.actions import set_active
from metis_review.api.actions import make_token
from metis_review.api.models import Token
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.rules.authority import Action
from tests.accessibility import assert_accessible
from tests.api.calling import ROUTES, Program
from tests.firm import Firm


def test_the_secret_is_stored_nowhere(firm):
    program = Program(firm, "developer")

    kept = str(model_to_dict(Token.objects.get(pk=program.token.pk))) + str(firm.export("ledger"))

    assert program.secret[6:-4] not in kept + firm.client("developer").get(firm.url("tokens")).text


def test_a_token_cannot_judge_or_outdo_its_owner(firm):
    with pytest.raises(BadInputError, match="No token may answer"):
        make_token(firm.actor("attorney"), "x", [Action.VERIFY], 1)
    with pytest.raises(NotAllowedError):
        make_token(firm.actor("developer"), "x", [Action.IMPORT_LABELS], 1)
    with pytest.raises(BadInputError, match="365 days"):
        make_token(firm.actor("developer"), "x", [Action.RUN], 366)


def test_a_token_that_has_ended_says_why(firm, monkeypatch):
    program = Program(firm, "developer")
    unknown = Client(headers={"Authorization": "Bearer metis_é"}).get("/api/v1/me")
    assert (unknown.status_code, "not known" in unknown.text) == (401, True)

    set_active(firm.operator, firm.member("developer"), active=False)
    assert "no longer active" in program.get("me").json()["error"]

    later = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert "expired on" in program.get("me").json()["error"]


def test_only_its_owner_or_their_admin_can_revoke_a_token(firm):
    program, other = Program(firm, "developer"), Firm()
    address = firm.url("revoke_token", program.token.pk)

    assert firm.client("attorney").post(address).status_code == 404
    elsewhere = other.url("revoke_token", program.token.pk)
    assert other.client("admin").post(elsewhere).status_code == 404
    assert program.get("me").status_code == 200
    firm.client("admin").post(address)
    assert "revoked" in program.get("me").json()["error"]


def test_the_ledger_notes_a_tokens_use_once_a_day(firm):
    program = Program(firm, "developer")
    program.get("me")
    program.get("me")

    assert [row["action"] for row in firm.export("ledger")][-2:] == ["token.made", "token.used"]


def test_each_entry_that_a_token_causes_names_it(firm):
    program = Program(firm, "custodian")
    for key in "ab":
        program.post("records", items=[{"id": key, "text": f"Notice {key}."}])
    firm.add_records("c")

    imports = [row for row in firm.export("ledger") if row["action"] == "records.imported"]
    assert [row["facts"].get("token") for row in imports] == [program.token.pk] * 2 + [None]


def test_the_reference_lists_every_route_and_loads_nothing_from_elsewhere(firm):
    html = firm.client("developer").get(firm.url("api_reference")).text

    assert [path for method, path, _ in ROUTES if f"{method} /api/v1/{path}<" not in html] == []
    assert "items[].label" in html
    assert "answered, abstained" in html
    assert set(re.findall(r'(?:src|href)="(?:https?:)?//([^/]+)', html)) <= {"testserver"}
    assert not re.search(r"<script(?![^>]* src=)|<style|style=", html)


def test_a_person_makes_uses_and_revokes_a_token_in_the_browser(live, page):
    firm = Firm()
    firm.sign_in(page, "developer").goto(firm.url("tokens"))
    page.get_by_role("link", name="Make a token").click()
    page.get_by_label("Name").fill("Nightly tests")
    page.get_by_label("Read decisions and gold").check()
    page.get_by_role("button", name="Make the token").click()
    headers = {"Authorization": f"Bearer {page.inner_text('#secret')}"}
    assert page.request.get("/api/v1/gold", headers=headers).json()["items"] == []

    page.get_by_role("link", name="Done").click()
    assert_accessible(page)
    page.get_by_role("button", name="Revoke Nightly tests").click()
    page.get_by_text("no longer works").wait_for()
    assert page.request.get("/api/v1/gold", headers=headers).status == 401
