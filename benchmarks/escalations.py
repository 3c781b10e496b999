"""The controller on real agreements with the local agent, and under a flood of signals.

uv run python -m benchmarks.escalations agreements
uv run python -m benchmarks.escalations flood [SIGNALS]

People's answers are simulated from the data set's labels, and are marked as simulated.
"""

import json
import sys
import time
from collections import Counter

import django
import yaml

from tests.shared import SHARED
from tests.stack import Stack

NDA = SHARED / "nda"
PER_ENTRY = 1000


def agreements():
    from metis_review.runs.access import access_candidate
    from metis_review.runs.actions.running import start_run
    from metis_review.runs.models import Signal
    from metis_review.variants.actions import approve
    from pipeline.variants.catalog import TRANSFORMATIONS
    from tests.escalations.scene import required
    from tests.firm import Firm

    firm = Firm(yaml.safe_load((NDA / "rubric.yaml").read_text()))
    firm.set_policy(escalations_at_once=5, slice_affected=15, slice_comparison=15)
    firm.add_records(*_rows("records.jsonl"))
    labels = {(row["record"], row["field"]): row["label"] for row in _rows("labels.jsonl")}
    for name in ("paralegal", "paralegal-2"):
        firm.member(name)
    for transformation in TRANSFORMATIONS.values():
        approve(_simulated(firm, "attorney"), transformation)
    start_run(firm.operator, access_candidate(firm.operator, "local"))
    firm.work()
    signals = Signal.objects.filter(project=firm.project).count()
    print(f"{signals} signals, {required(firm).count()} required questions, {_stages(firm)}")

    asked = most = 0
    while not (confirmed := _confirmed_on_a_slice(firm)) and (waiting := list(required(firm))):
        asked, most = asked + len(waiting), max(most, len(waiting))
        for question in waiting:
            _answer(firm, question, labels)
        firm.work()
    print(f"{asked} questions answered, at most {most} open at once, {_stages(firm)}")
    _describe(confirmed)

    firm.set_policy(slice_affected=30, slice_comparison=30)
    firm.work()
    confirmed.refresh_from_db()
    print(f"At 30 + 30: {confirmed.hold or confirmed.stage}. {confirmed.detail}")


def _rows(name):
    return [json.loads(line) for line in (NDA / name).read_text().splitlines()]


def _simulated(firm, name):
    from metis_review.accounts.actor import Actor

    return Actor.person(firm.member(name), simulated=True)


def _answer(firm, question, labels):
    """A variant has the label that its contract gives. One that has none is set aside."""
    from django.db.models import Q

    from metis_review.reviews.actions import leasing
    from metis_review.reviews.models import Lane
    from metis_review.rubrics.queries import current_rubric
    from metis_review.rules.settlement import Response
    from metis_review.variants.models import Variant
    from metis_review.workflows.reviewing import answer_without_reveal
    from pipeline.variants.contracts import Effect, expected
    from tests.firm import statement

    said = labels[question.record.key.partition("~")[0], question.field]
    if variant := Variant.objects.filter(record=question.record).first():
        field = current_rubric(firm.operator).rubric.field(question.field)
        allowed = expected(field, Effect(variant.effect), [said]) or ()
        said = allowed[0] if len(allowed) == 1 else Response.DEFECTIVE
    for name in ("paralegal", "paralegal-2", "attorney"):
        person = _simulated(firm, name)
        for slot in leasing.sit(person, Lane.REVIEW, among=Q(question=question)).slots:
            if slot.question_id == question.pk:
                answer_without_reveal(person, slot.question, statement(question, said))
        leasing.release(person, Lane.REVIEW)


def _stages(firm):
    from metis_review.escalations.queries import inquiries

    return dict(Counter(each.hold or each.stage for each in inquiries(firm.project.pk)))


def _confirmed_on_a_slice(firm):
    from metis_review.escalations.queries import inquiries

    return inquiries(firm.project.pk).filter(stage="confirmed defect", folded__scope=2).first()


def _describe(inquiry):
    from metis_review.escalations.wording import timeline
    from metis_review.rules.escalation.terms import Finding

    evidence = inquiry.state.evidence
    print(f"{inquiry.escalation.field}: {inquiry.escalation.tag}, {evidence.roots} roots")
    for happening in timeline(inquiry.steps.order_by("number")):
        print(f"  {happening.words}")
    for part, tally in evidence.parts.items():
        print(f"  {part}: {tally.count(Finding.DEFECT)} defects in {tally.cases}")


def flood(signals=1_000_000):
    from tests.escalations import scene
    from tests.firm import Firm

    firm, keys = Firm(), [f"{kind}-{n}" for kind in ("gap", "clear") for n in range(500)]
    scene.add_records(firm, keys, slice_affected=30, slice_comparison=30, family_size=20)
    scene.add_answers(firm, keys=keys)
    firm.work()
    for number in range(int(signals) // PER_ENTRY):
        _raise_one_on_each_attempt(firm, number)

    started = time.perf_counter()
    firm.work()
    seconds, questions = time.perf_counter() - started, scene.required(firm).count()
    print(f"{int(signals):,} signals: {seconds:.1f} s, {questions} required, {_stages(firm)}")
    firm.member("developer")
    started = time.perf_counter()
    firm.work()
    print(f"A later pass: {(time.perf_counter() - started) * 1000:.0f} ms")
    client, first = firm.client("developer"), scene.inquiry(firm)
    for url in (firm.url("escalations"), firm.url("escalation", first.pk), firm.url("failures")):
        times = []
        for _ in range(5):
            started = time.perf_counter()
            assert client.get(url, headers={"Host": "localhost"}).status_code == 200
            times.append(time.perf_counter() - started)
        print(f"{url}: {sorted(times)[2] * 1000:.0f} ms")


def _raise_one_on_each_attempt(firm, number):
    """In SQL, as making them is not what is measured."""
    from django.db import connection

    from metis_review.ledger.coverage import Coverage
    from metis_review.ledger.recording import action, record

    tags = [tag for tag in firm.operator.policy.tags if tag != "overreach"]
    with connection.cursor() as cursor:
        cursor.execute(
            """
            INSERT INTO runs_signal (created_at, salt, project_id, matter_id, record_id, field,
                attempt_id, kind, source, detail, tags, severity)
            SELECT now(), salt, project_id, matter_id, record_id, field,
                id, 'rejected', %s, '', %s, 'medium' FROM runs_attempt RETURNING id
            """,
            [str(number), [tags[number % len(tags)]]],
        )
        coverage = Coverage()
        for (pk,) in cursor.fetchall():
            coverage.add_digest("runs.signal", pk, "")
    action(record)(firm.operator, "signals.raised", firm.project, coverage)


if __name__ == "__main__":
    stack = Stack()
    django.setup()
    try:
        stack.start_databases()
        {"agreements": agreements, "flood": flood}[sys.argv[1]](*sys.argv[2:])
    finally:
        stack.remove()
