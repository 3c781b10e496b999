import json
from itertools import count

import pytest

from metis_review.runs.actions.registering import register
from metis_review.runs.models import Judge
from metis_review.variants.actions import store_family
from metis_review.variants.generation import plan_family
from pipeline.judges import parse_config
from tests.firm import FIELD
from tests.stand_in import KEY_VARIABLE, StandIn, error, message, task_of
from tests.variants.seeds import DECISIVE, seeds_of

REWORDED = "Before the hearing, the notice was delivered by a courier."


@pytest.fixture
def server(firm, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "any")
    with StandIn(lambda _: message({"sentences": [REWORDED]})) as server:
        register(firm.operator, Judge, "writer", parse_config(server.config()))
        firm.set_policy(rewording_model="writer", allowed_destinations=(server.url,))
        yield server


def stored(firm, roots=1):
    planned = plan_family(firm.operator, FIELD, ["negation"], seeds_of(firm, roots), size=60)
    variants = store_family(firm.operator, planned)
    assert variants
    return [each for each in variants if each.transformations == ["reword"]]


def test_the_chosen_model_is_sent_the_deciding_sentence_alone_and_rewords_it(firm, server):
    (variant,) = stored(firm)
    assert (variant.validity, variant.contract) == ("valid", "invariant")
    assert variant.record.text == variant.parent.text.replace(DECISIVE, REWORDED)
    assert [json.loads(task_of(each)) for each in server.requests] == [{"sentences": [DECISIVE]}]


def test_planning_again_stores_no_second_rewording(firm, server):
    verbs = (f"A courier {'duly ' * n}delivered the notice before the hearing." for n in count(1))
    server.respond = lambda _: message({"sentences": [next(verbs)]})
    assert stored(firm) == stored(firm) != []


@pytest.mark.parametrize(
    ("reply", "validities"),
    [
        ({"sentences": ["A courier never delivered the notice before the hearing."]}, ["doubtful"]),
        ({"sentences": ["Bananas ripen quickly."]}, ["doubtful"]),
        ({"sentences": ["A courier delivered the notice 3 days before the hearing."]}, []),
        ({"sentences": ["A courier delivered the notice to Quill before the hearing."]}, []),
        ({"sentences": [REWORDED, REWORDED]}, []),
        ({"sentences": ["A courier\0 delivered the notice."]}, []),
        ("Certainly!", []),
    ],
)
def test_a_rewording_that_changes_the_sense_is_doubted_or_rejected(firm, server, reply, validities):
    server.respond = lambda _: message(reply)
    assert [variant.validity for variant in stored(firm)] == validities


@pytest.mark.parametrize(
    "policy",
    [
        {"allowed_destinations": ()},
        {"rewording_model": ""},
        {"rewording_model": "local"},
        {"rewording_budget": 0},
    ],
)
def test_nothing_is_sent_unless_the_admin_allows_it(firm, server, policy):
    firm.set_policy(**policy)
    assert stored(firm) == server.requests == []


def test_the_approval_page_says_why_no_model_rewords(firm, server):
    firm.set_policy(allowed_destinations=())
    page = firm.client("attorney").get(firm.url("transformation", "reword"))
    assert f"Records may not be sent to {server.url}" in page.text


def test_a_provider_that_refuses_is_asked_once_and_the_family_is_still_made(firm, server):
    server.respond = lambda _: error(401)
    assert stored(firm, roots=3) == []
    assert len(server.requests) == 1
