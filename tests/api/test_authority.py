"""Generated from the routes themselves, so that a new one is covered."""

import pytest
from django.test import Client

from metis_review.administration.walls import screen
from metis_review.api.models import SCOPES
from metis_review.api.views.gateway import ROOT
from metis_review.records.models import Partition
from metis_review.rules.authority import Action, Grant, Role
from tests.api.calling import ROUTES, Program


def test_no_route_opens_without_a_token_even_to_someone_signed_in(firm):
    for client in (Client(), firm.client("developer")):
        for method, path, _ in ROUTES:
            response = client.generic(method, ROOT + path.format(run_id=1))
            assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer"), path


def test_each_route_opens_to_exactly_the_scopes_that_it_declares(firm):
    owner = firm.member("attorney")
    firm.set_grants(add=[Grant(action=scope, person=owner.user_id) for scope in SCOPES])
    for scope in SCOPES:
        program = Program(firm, "attorney", scope)
        for method, path, open_to in ROUTES:
            status = program.call(method, path).status_code
            assert (status == 403) == (bool(open_to) and scope not in open_to), (scope, path)


def test_only_routes_that_show_no_matter_are_open_to_every_token():
    assert {path for _, path, open_to in ROUTES if not open_to} == {"me", "rubric"}
    assert {action for *_, open_to in ROUTES for action in open_to} == set(SCOPES)


def test_a_token_loses_what_its_owner_loses(firm):
    program = Program(firm, "developer")
    firm.set_grants(keep=lambda g: (g.role, g.action) != (Role.DEVELOPER, Action.READ_RECORDS))

    response = program.get("records")

    assert response.status_code == 403
    assert "admin can grant" in response.json()["error"]
    assert "read_records" not in program.get("me").json()["scopes"]


def test_a_scope_limits_the_action_as_well_as_the_route(firm):
    item = {"id": "a", "text": "Notice."}
    program = Program(firm, "custodian", Action.IMPORT_RECORDS)

    response = program.post("records", partition="sealed", items=[item])

    assert response.status_code == 403
    assert "scope “seal”" in response.json()["error"]


@pytest.mark.parametrize("name", ["paralegal", "attorney"])
def test_nothing_sent_to_a_second_reviewer_holds_the_first_ones_work(firm, name):
    firm.set_policy(second_opinion_share=1)
    firm.ask("r1", rationale="scarlet ibis")
    firm.answer("paralegal-2", "contradicted", note="blue heron")

    sent = Program(firm, name).everything()

    assert "A courier delivered" in sent
    assert "blue heron" not in sent
    assert "scarlet ibis" not in sent
    assert "scarlet ibis" in Program(firm, "developer").everything()


def test_no_route_shows_a_sealed_or_walled_matter_or_another_project(firm):
    firm.add_records({"id": "s", "text": "heliotrope"}, partition=Partition.SEALED)
    firm.add_records({"id": "screened", "text": "marigold"}, "open")
    firm.doubt("screened")
    firm.add_labels({"record": "screened", "label": "contradicted"})
    firm.work()
    screen(firm.operator, firm.member("developer"), "screened", "Why.")
    type(firm)().add_records({"id": "theirs", "text": "larkspur"})

    sent = Program(firm, "developer").everything() + Program(firm, "custodian").get("me").text

    assert "File open" in sent
    assert [w for w in ("heliotrope", "marigold", '"screened"', "larkspur") if w in sent] == []
