"""The recorded answers on 61 real agreements, with the data set's labels standing for people."""

import json

import pytest
import yaml

from metis_review.escalations.exports import needed_records
from metis_review.escalations.queries import UNDER_WAY, inquiries
from metis_review.rules.escalation.terms import End, Hold, Scope
from metis_review.runs.access import access_candidate
from tests.escalations.scene import inquiry
from tests.firm import Firm
from tests.shared import SHARED

NDA = SHARED / "nda"


def rows(name, field):
    read = map(json.loads, (NDA / name).read_text().splitlines())
    return [row for row in read if row.get("field", field) == field]


@pytest.mark.parametrize(("size", "outcome"), [(15, End.CONFIRMED), (30, Hold.TOO_FEW)])
def test_imported_outputs_hold_until_the_variants_are_answered_and_then_go_on(db, size, outcome):
    firm, field = Firm(yaml.safe_load((NDA / "rubric.yaml").read_text())), "nda-16"
    firm.set_policy(escalations_at_once=1, slice_affected=size, slice_comparison=size)
    firm.member("paralegal")
    firm.add_records(*rows("records.jsonl", field))
    firm.add_labels(*rows("labels.jsonl", field))
    firm.add_outputs(*(answers := rows("outputs/full.jsonl", field)), candidate="full")
    firm.work()
    found = inquiries(firm.project.pk).get(UNDER_WAY)
    assert (found.state.scope, found.hold) == (Scope.E1, Hold.OUTPUTS)

    # The model is not here to be asked, so each variant gets the answer that its parent got.
    said = {row["record"]: row["label"] for row in answers}
    needed = list(needed_records(firm.operator, access_candidate(firm.operator, "full")))
    replies = ({"record": r["id"], "label": said[r["id"].partition("~")[0]]} for r in needed)
    firm.add_outputs(*(reply | {"field": field} for reply in replies), candidate="full")
    firm.work()

    found = inquiry(firm, found.escalation.tag, "full", field)
    assert len({row["matter"] for row in needed}) >= 5
    assert (found.state.scope, found.hold or found.stage) == (Scope.E2, outcome)
