"""Real agreements with their annotators' labels, and two models' answers to them."""

import json
import random

import pytest
import yaml

from metis_review.admission.actions import exchanging
from metis_review.admission.terms import Terms
from metis_review.formats.lines import OutputLine
from metis_review.records.models import Partition
from metis_review.releases.actions import deploying, planning
from metis_review.releases.rehearsing import rehearse
from metis_review.releases.suite import run_suite
from metis_review.runs.actions.registering import register as register_machine
from metis_review.runs.models import Candidate
from metis_review.work.models import OwedWork
from tests.admitting import check, commit, label_sealed, register, version
from tests.firm import Firm, lines
from tests.shared import SHARED

NDA = SHARED / "nda"


def read(name, among=None):
    rows = map(json.loads, (NDA / f"{name}.jsonl").read_text().splitlines())
    return [row for row in rows if among is None or row["record"] in among]


@pytest.fixture
def firm(db):
    return Firm(yaml.safe_load((NDA / "rubric.yaml").read_text()))


@pytest.mark.parametrize(
    ("new", "old", "passes"), [("full", "retrieval", True), ("retrieval", "full", False)]
)
def test_on_thirty_sealed_matters_only_the_better_version_is_admitted(firm, new, old, passes):
    sealed = random.Random(0).sample(read("records"), 30)
    keys = {row["id"] for row in sealed}
    firm.add_records(*sealed, partition=Partition.SEALED)
    for name in (new, old):
        register_machine(firm.operator, Candidate, name)
    deploying.declare_incumbent(firm.actor("attorney"), version(firm, old))
    register(firm, margin=0.05, alpha=0.05, matters=30)
    admission = commit(firm, new, matters=30)

    for each in admission.versions:
        answers = lines(OutputLine, read(f"outputs/{each.name}", keys))
        exchanging.import_answers(firm.actor("custodian"), admission, each, answers)
    label_sealed(firm, admission.batch, read("labels", keys))

    gate = check(firm, new).gates[3]
    assert check(firm, new).admitted.estimate.cases == 510
    assert (gate.result == "pass") is passes, gate.reason


def test_gold_from_a_queue_is_shown_as_counts_and_never_as_a_rate(firm):
    def case(row):
        return row["record"], row["field"]

    firm.add_records(*read("records"))
    for name in ("full", "retrieval"):
        firm.add_outputs(*read(f"outputs/{name}"), candidate=name)
    doubt = {"reject": 0, "abstain": 1, "accept": 2}
    queue = sorted(read("ratings/full.excerpts"), key=lambda row: doubt[row["verdict"]])[:104]
    firm.add_labels(*(row for row in read("labels") if case(row) in set(map(case, queue))))
    OwedWork.objects.filter(project_id=firm.project.pk).delete()  # checks have no part in this
    full, retrieval = version(firm, "full"), version(firm, "retrieval")
    deploying.declare_incumbent(firm.actor("attorney"), retrieval)
    planning.ask_evaluator(firm.operator, "regression", full, retrieval)
    firm.work()

    counts = run_suite(firm.operator, full, retrieval)["gold"]
    page = firm.client("attorney").get(firm.url("development_check", candidate=full.pk)).text
    forecast = rehearse(firm.operator, full, retrieval, Terms(matters=30))

    assert counts["broke"] > counts["fixed"]
    assert "they are no error rate" in page
    assert "%" not in page
    assert "points" not in page
    assert forecast["worst"]["admission"] < 0.05 < 0.95 < forecast["best"]["admission"]
