"""Everyone labels the same few records, and the attorney turns differences into examples."""

import secrets
from collections.abc import Collection
from dataclasses import replace

from django.db.models import Exists, OuterRef, Q

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership
from metis_review.accounts.queries import team
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.gold.models import GoldVersion
from metis_review.ledger.recording import action, record
from metis_review.records.models import Partition, Wall
from metis_review.records.queries import project_records
from metis_review.reviews.actions import asking
from metis_review.reviews.models import Exposure, Purpose, Question, Slot
from metis_review.reviews.routing import ANY, team_grants
from metis_review.rubrics.comparison import fields_judged_differently
from metis_review.rubrics.models import RubricVersion
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action, Scope, grant_for
from metis_review.workflows.asking import open_by_case
from metis_review.workflows.boundaries import Reach, approve_change
from metis_review.workflows.case_files import Case, CaseFiles
from metis_review.workflows.settling import advance
from pipeline.rubric import Example
from pipeline.tags import Severity

DRAWN_FROM = 10_000


@action
def start_round(actor: Actor, size: int, fields: Collection[str]) -> list[Question]:
    actor.require(Action.SET_BOUNDARY)
    files = CaseFiles(actor, _draw(actor, size))
    cases = [(record_id, field) for record_id in files.records for field in fields]
    return ask_everyone(actor, files, cases, list(team(actor.project)))


@action
def ask_everyone(
    actor: Actor, files: CaseFiles, cases: Collection[Case], members: Collection[Membership]
) -> list[Question]:
    """Each member with the authority gets their own slot, in place of any open question."""
    locks.take_records(actor.project_id, files.records)
    already = open_by_case(files.records)
    grants = {member: held for member, held in team_grants(actor).items() if member in members}
    asks = []
    for case in cases:
        ask = files.ask(case, purpose=Purpose.CALIBRATION, required=True)
        if replaced := already.get(case):
            ask = replace(ask, severity=Severity(replaced.severity), tags=replaced.tags)
        scope = Scope(ask.field, ask.record.jurisdiction, ask.tags, ask.severity)
        reviewers = [
            m.user_id for m, held in grants.items() if grant_for(held, Action.VERIFY, scope)
        ]
        asks.append(replace(ask, reviewers=reviewers))
    asking.withdraw(actor, [already[ask.case] for ask in asks if ask.case in already])
    return asking.open_questions(actor, asks)


@action
def stop_waiting(actor: Actor, user_id: int | None = None, among: Q = ANY) -> None:
    """Goes on without those who have not answered: everyone, or one person who cannot."""
    actor.require(Action.SET_BOUNDARY if user_id is None else Action.MANAGE_PEOPLE)
    slots = Slot.objects.filter(project=actor.project, started=True, reserved_for__isnull=False)
    whose = (
        among & Q(reserved_for_id=user_id) if user_id else Q(question__purpose=Purpose.CALIBRATION)
    )
    slots = slots.filter(whose)
    locks.take_records(actor.project_id, set(slots.values_list("record_id", flat=True)))
    questions = list(Question.objects.filter(pk__in=slots.values("question")))
    slots.delete()
    for question in questions:
        advance(actor, question)
    if questions:
        record(actor, "calibration.closed", actor.project, user=user_id)


@action
def add_example(
    actor: Actor, question: Question, example: Example, definition: str, *, based_on: int
) -> RubricVersion:
    rubric = current_rubric(actor).rubric
    field = rubric.field(question.field)
    reason = f"An example for {field.name}, from the calibration round."
    changed = rubric.with_example(field.id, example, definition if field.is_choice else "")
    reach = Reach([each.id for each in fields_judged_differently(rubric, changed)])
    return approve_change(actor, changed, reason, reach, based_on=based_on)


def _draw(actor: Actor, size: int) -> list[int]:
    """At random, from records that nobody has labelled, seen the answers to or is screened from."""
    this_record = {"record_id": OuterRef("pk")}
    fresh = project_records(actor).filter(
        ~Exists(GoldVersion.objects.filter(**this_record)),
        ~Exists(Exposure.objects.filter(**this_record)),
        ~Exists(Slot.objects.filter(started=True, **this_record)),
        ~Exists(Wall.objects.filter(matter_id=OuterRef("matter_id"))),
        matter__partition=Partition.DEVELOPMENT,
    )
    ids = list(fresh.values_list("pk", flat=True)[:DRAWN_FROM])
    if len(ids) < size:
        raise BadInputError(
            f"Only {len(ids)} records are new to everyone. Choose fewer, or import more."
        )
    return secrets.SystemRandom().sample(ids, size)
