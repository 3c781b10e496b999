"""The worker's side of an admission. Only the aggregates that the plan registered come out."""

from dataclasses import asdict
from typing import Any

from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.admission import queries
from metis_review.admission.comparison import Comparison, slice_name
from metis_review.admission.models import Admission, Event, Scoring
from metis_review.audits.actions import labelling
from metis_review.audits.findings import count_outcomes, score
from metis_review.audits.models import DrawnCase
from metis_review.audits.queries import progress
from metis_review.database import locks
from metis_review.database.custody import custody
from metis_review.ledger.digests import digest
from metis_review.ledger.recording import action, record
from metis_review.records.models import Record
from metis_review.runs.execution import execute
from metis_review.runs.models import Attempt, Run
from metis_review.stats.bootstrap import spread_across_matters
from metis_review.stats.estimates import estimate, failing_matters, weighted_rate
from metis_review.work.locks import key_for, try_lock
from pipeline.tags import Severity
from pipeline.validators import validate

RECORDS_PER_QUERY = 50


def evaluate_batch(actor: Actor, labelling_id: int) -> None:
    """Does whatever can be done now: runs the versions, asks for labels, scores."""
    admission = queries.admissions(actor).filter(batch__labelling_id=labelling_id).first()
    if admission is None:
        return
    runs = Run.objects.filter(pk__in=admission.run_ids)
    for run in runs.filter(state=Run.State.RUNNING):
        with try_lock(key_for("sealed run", run.pk)) as mine:
            if not mine:
                return  # the job that has it will go on from there
            if execute(actor, run.pk, custody).state == Run.State.RUNNING:
                labelling.owe_evaluation(admission.batch.labelling)
                return
    if not runs.filter(state__in=(Run.State.RUNNING, Run.State.HELD)).exists():
        _score_if_ready(actor, admission.pk)


def comparison_of(admission: Admission) -> Comparison:
    """In custody."""
    cases = list(admission.batch.labelling.cases.select_related("label").order_by("id"))
    scored = (score(cases, admission.rubric.rubric, version) for version in admission.versions)
    return Comparison(admission.nomination.plan.terms, admission.seed, *scored)


@action
def _score_if_ready(actor: Actor, admission_id: int) -> None:
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    admission = queries.admissions(actor).get(pk=admission_id)
    work, is_void = admission.batch.labelling, queries.has_happened(admission, Event.Kind.VOIDED)
    is_scored = len(admission.scorings.all()) > is_void
    if is_scored or queries.has_happened(admission, Event.Kind.ABANDONED):
        return
    # Most calls follow one label among many, and are spared the whole comparison.
    is_all_asked = admission.nomination.plan.terms.labelled_share == 1
    if is_all_asked and not work.closed and progress(work).open:
        return
    with custody():
        comparison = comparison_of(admission)
        if not work.closed and not _ask_for_labels(actor, admission, comparison):
            return
        scoring = Scoring.objects.create(
            admission=admission, content=_aggregates(admission, comparison)
        )
    labelling.set_closed(work, closed=True)
    record(actor, "admission.scored", admission, [scoring])


def _ask_for_labels(actor: Actor, admission: Admission, comparison: Comparison) -> bool:
    """Whether nothing more is awaited. The design depends on answers, so they come first."""
    if queries.answers_awaited(admission):
        return False
    cases = (case.drawn for case in comparison.candidate)
    drawn = [case for case in cases if case.unit in comparison.design.probabilities]
    unasked = [case.pk for case in drawn if case.state == DrawnCase.State.UNASKED]
    labelling.ask(DrawnCase.objects.filter(pk__in=unasked))
    return all(case.state == DrawnCase.State.SETTLED for case in drawn)


def _aggregates(admission: Admission, comparison: Comparison) -> dict[str, Any]:
    terms, chosen = comparison.terms, comparison.design.probabilities
    alpha, cap = terms.claim_alpha, terms.record_cap
    labels = [
        c.drawn.label for c in comparison.candidate if c.drawn.unit in chosen and c.drawn.label
    ]
    spread = spread_across_matters(comparison.sample)
    own = comparison.own_loss(comparison.candidate)
    serious = comparison.serious_matters(admission.policy)
    versions = zip(admission.versions, (comparison.candidate, comparison.incumbent), strict=False)
    return {
        "estimate": asdict(estimate(comparison.sample, alpha, record_cap=cap)),
        "slices": [
            {"name": slice_name(part, admission.rubric.rubric)}
            | {"estimate": asdict(estimate(sample, alpha, record_cap=cap))}
            for part, sample in comparison.slices()
        ],
        "failing": None if own.design.undrawn else asdict(failing_matters(own, alpha)),
        "serious": serious and asdict(serious),
        "spread": spread._asdict() if spread else None,
        "versions": [
            {
                "name": version.name,
                "outcomes": count_outcomes(case for case in cases if case.drawn.unit in chosen),
                "loss": rate._asdict()
                if (rate := weighted_rate(comparison.own_loss(cases)))
                else None,
            }
            for version, cases in versions
        ],
        "cases": len(comparison.candidate),
        "drawn": len(chosen),
        "differing": len(comparison.differing),
        "critical": _count_critical(admission),
        "imported_labels": sum(bool(label.source) for label in labels),
        "simulated": any(label.simulated for label in labels),
        "labels_digest": digest([label.digest() for label in labels]),
    }


def _count_critical(admission: Admission) -> int:
    """Sealed answers raise no signals, so the critical checks are made here."""
    candidate, rubric, count = admission.nomination.candidate, admission.rubric.rubric, 0
    attempts, policy = Attempt.objects.filter(candidate=candidate), admission.policy
    if policy.severity_of(policy.tags.keys() - {"overreach"}) != Severity.CRITICAL:
        attempts = attempts.exclude(trajectory=[])  # only a step can overreach
    ids = set(admission.batch.labelling.cases.values_list("record", flat=True))
    for some in chunked(ids, RECORDS_PER_QUERY):
        records = Record.objects.select_related("matter").in_bulk(some)
        for attempt in attempts.filter(record__in=some):
            subject = rubric.field(attempt.field), records[attempt.record_id].document()
            checks = validate(rubric, *subject, attempt.answer(), candidate.settings)
            failed = (check for check in checks if check.result == "fail")
            count += any(check.severity == Severity.CRITICAL for check in policy.graded(failed))
    return count
