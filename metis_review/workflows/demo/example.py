"""The worked example: a scripted agent that takes a lack of proof for a denial.

Its answers and its two judges' ratings are simulated, and say so. The paraphrase, the check that
flags it and all that the controller then does are real.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from metis_review.accounts.actor import Actor
from metis_review.escalations.exports import needed_records
from metis_review.formats.lines import LabelLine, OutputLine, RatingLine
from metis_review.ledger.recording import action
from metis_review.records.models import Record
from metis_review.runs.access import access_candidate
from metis_review.runs.actions.importing import import_outputs, import_ratings
from metis_review.runs.models import Candidate
from metis_review.variants.actions import store_family
from metis_review.variants.generation import Seed, plan_family
from metis_review.variants.models import Variant
from metis_review.variants.queries import expectation
from metis_review.workflows.demo.script import labels_in
from pipeline.quotes import locate_all
from pipeline.variants.contracts import Effect

AGENT = "simulated-agent"
JUDGES = ("simulated-judge-1", "simulated-judge-2")
FIELD = "notice-delivered"
SEED = "quarry-lane-decision"
PARAPHRASE = "There is no evidence in the supplied record confirming delivery of notice."

Wait = Callable[[Actor], object]


def stage_example(operator: Actor, labels: Path, wait_for_worker: Wait) -> None:
    if Candidate.objects.filter(project=operator.project, name=AGENT).exists():
        return
    lines = labels_in(labels)
    (line,) = (each for each in lines if (each.record, each.field) == (SEED, FIELD))
    record = Record.objects.get(project=operator.project, key=SEED)
    seed = Seed(record, locate_all(record.text, line.evidence), ["insufficient"])
    planned = plan_family(operator, FIELD, ["missingness"], [seed])
    reworded = [p for p in planned if [step.id for step in p.draft.recipe] == ["paraphrase"]]
    _answer_and_rate(operator, lines, store_family(operator, reworded)[0].record.key)
    answer_variants(operator, labels, wait_for_worker)


def answer_variants(operator: Actor, labels: Path, wait_for_worker: Wait) -> None:
    """Plays the developer who runs the agent on the edited copies that escalations ask for."""
    lines = {(line.record, line.field): line for line in labels_in(labels)}
    agent = access_candidate(operator, AGENT)
    variants = Variant.objects.filter(project=operator.project).select_related("record", "parent")
    while True:
        wait_for_worker(operator)
        needed = [row["id"] for row in needed_records(operator, agent)]
        answers = [
            _on_a_variant(variant, parent)
            for variant in variants.filter(record__key__in=needed)
            if (parent := lines.get((variant.parent.key, variant.field)))
        ]
        if not answers or not _import(operator, answers):
            return


@action
def _answer_and_rate(operator: Actor, lines: Iterable[LabelLine], paraphrase: str) -> None:
    case = {"record": paraphrase, "field": FIELD}
    wrong = {
        "label": "contradicted",
        "rationale": "Notice was never delivered.",
        "evidence": [{"quote": PARAPHRASE}],
    }
    _import(operator, [case | wrong, *map(_on_a_record, lines)])
    accepts = {"verdict": "accept", "reason": "The passage bears it out.", "simulated": True}
    for judge in JUDGES:
        rating = RatingLine.model_validate(case | accepts)
        import_ratings(operator, [(judge, rating)], access_candidate(operator, AGENT), judge)


def _on_a_record(line: LabelLine) -> dict[str, Any]:
    """It gets the seed right, so that only the paraphrase shows what is wrong."""
    errs = line.metadata.get("situation") == "not-shown" and line.record != SEED
    label = "contradicted" if errs else line.label or line.allowed[0]
    return {"record": line.record, "field": line.field, "label": label, "evidence": line.evidence}


def _on_a_variant(variant: Variant, parent: LabelLine) -> dict[str, Any]:
    if variant.effect == Effect.SAME:
        label = _on_a_record(parent)["label"]
    elif variant.field == FIELD:
        label = "contradicted"
    else:
        label = (expectation(variant).allowed or ["insufficient"])[0]
    return {"record": variant.record.key, "field": variant.field, "label": label}


def _import(operator: Actor, answers: Iterable[dict[str, Any]]) -> int:
    marked = (OutputLine.model_validate(answer | {"simulated": True}) for answer in answers)
    return import_outputs(operator, [(line.record, line) for line in marked], AGENT).added
