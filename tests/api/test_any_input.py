"""Requests made up from the OpenAPI description, valid and not, never cause a server error."""

import json

import pytest
import schemathesis
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode

from metis_review.api import limits
from metis_review.api.models import SCOPES
from metis_review.api.routes.urls import description
from metis_review.api.views.gateway import ROOT
from metis_review.rules.authority import Grant
from tests.api.calling import Program
from tests.firm import FIELD

CASE = {"record": "r1", "field": FIELD}
GOOD = {
    "records": {"items": [{"id": "r2", "text": "A.", "matter": "m", "title": "", "date": None}]},
    "outputs": {"candidate": "v", "items": [CASE | {"label": "x", "evidence": [], "cost": 0}]},
    "ratings": {"candidate": "agent", "judge": "j", "items": [CASE | {"verdict": "accept"}]},
    "labels": {"made_by": "people", "source": "Us", "items": [CASE | {"label": "supported"}]},
    "incidents": CASE | {"candidate": "agent", "tag": "negation", "description": "x", "answer": ""},
    "runs": {"candidate": "local", "judges": [], "repeats": 1, "budget": 1},
}
ODD = ["\x00", "\ud800", "\u202e📎e\u0301", "x" * 9000, 2**64, -1, float("nan"), [[]], {"\x00": 1}]


@pytest.fixture
def program(firm, monkeypatch):
    monkeypatch.setattr(limits, "CALLS_A_MINUTE", 10**6)
    firm.doubt("r1")
    owner = firm.member("attorney").user_id
    firm.set_grants(add=[Grant(action=scope, person=owner) for scope in SCOPES])
    return Program(firm, "attorney")


def answered(program, method, path, body="", query=None):
    with transaction.atomic():
        response = program.client.generic(
            method, path, body, "application/json", query_params=query
        )
        content = response.getvalue()
        transaction.set_rollback(True)
    assert response.status_code == 200 or json.loads(content)["error"]
    return response.status_code


@pytest.mark.parametrize("mode", list(GenerationMode))
def test_no_generated_request_causes_a_server_error(program, mode):
    schema = schemathesis.openapi.from_dict(json.loads(json.dumps(description())))
    operations = [result.ok() for result in schema.get_all_operations()]
    statuses = set()

    # That one takes a file, and files have a property test of their own.
    for operation in (each for each in operations if not each.path.endswith("tool-results")):

        @settings(max_examples=5, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(case=operation.as_strategy(generation_mode=mode))
        def call(case):
            body = json.dumps(case.body, default=repr)
            query = {key: str(value) for key, value in (case.query or {}).items()}
            statuses.add(answered(program, case.method, case.formatted_path, body, query))

        call()

    assert 400 in statuses
    assert statuses <= {200, 400, 404, 405}


@pytest.mark.parametrize("path", GOOD)
def test_an_odd_value_in_any_key_of_a_good_request_causes_no_server_error(program, path):
    good = GOOD[path]
    assert answered(program, "POST", ROOT + path, json.dumps(good)) == 200
    for odd in ODD:
        items = [item | {key: odd} for item in good.get("items", ()) for key in [*item, "extra"]]
        for body in [*(good | {key: odd} for key in good), *(good | {"items": [i]} for i in items)]:
            assert answered(program, "POST", ROOT + path, json.dumps(body)) in (200, 400)
