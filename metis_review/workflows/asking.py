"""Putting a case to people, for whatever reason."""

from collections.abc import Collection, Sequence
from typing import Any

from django.utils import timezone
from more_itertools import chunked, map_reduce

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Project
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.gold.models import GoldVersion
from metis_review.gold.queries import current_gold
from metis_review.ledger.recording import action
from metis_review.records.models import Record
from metis_review.records.queries import superseded
from metis_review.releases.models import Evidence
from metis_review.reviews.actions import asking
from metis_review.reviews.actions.asking import Ask
from metis_review.reviews.models import Purpose, Question
from metis_review.rules.authority import Action
from metis_review.workflows.case_files import Case, CaseFiles

CASES_PER_BATCH = 200


@action
def ask_people(actor: Actor, asks: Sequence[Ask]) -> None:
    """A case is asked once at a time: a new reason to ask joins the open question."""
    asks = [ask for ask in asks if not ask.record.purged]
    record_ids = {ask.record.pk for ask in asks}
    locks.take_records(actor.project_id, record_ids)
    already = open_by_case(record_ids)
    asking.press(actor, [(already[ask.case], ask) for ask in asks if ask.case in already])
    asking.open_questions(actor, [ask for ask in asks if ask.case not in already])


def open_by_case(record_ids: Collection[int]) -> dict[Case, Question]:
    questions = Question.objects.filter(record_id__in=record_ids, state=Question.State.OPEN)
    return {question.case_key: question for question in questions}


@action
def request_review(actor: Actor, record: Record, field: str, reason: str) -> None:
    """Questions a label, or asks for a first one. Gold stands until it is superseded."""
    actor.require(Action.ASK)
    if record.purged:
        raise BadInputError("This record was purged, so there is nothing left to review.")
    if not reason.strip():
        raise BadInputError("Say why this case should be reviewed.")
    files = CaseFiles(actor, [record.pk])
    ask = files.ask((record.pk, field), purpose=Purpose.REQUEST, required=True, note=reason)
    ask_people(actor, [ask])


def ask_again(actor: Actor, gold_ids: Collection[int], **stakes: Any) -> None:
    """Opens a required question on each version that is still its case's newest."""
    versions = current_gold(actor).filter(pk__in=gold_ids).select_related("decision").order_by("id")
    files = CaseFiles(actor, {version.record_id for version in versions})
    asks = [
        files.ask(version.case_key, required=True, **_as_decided(version), **stakes)
        for version in versions
    ]
    ask_people(actor, asks)


@action
def recheck_broken(actor: Actor, regression: Evidence) -> None:
    """A reviewer who erred as the incumbent did makes a better version look broken."""
    actor.require(Action.ASK)
    note = "Two versions differ here, and the label had been given only once."
    ask_again(actor, regression.content["unconfirmed"], purpose=Purpose.REQUEST, note=note)


def ask_expired_again() -> None:
    lapsed = GoldVersion.objects.filter(expires_on__lte=timezone.localdate(), successor=None)
    expired = list(lapsed.exclude(superseded()).only("project", "record", "field"))
    already = open_by_case({version.record_id for version in expired})
    unasked = (version for version in expired if version.case_key not in already)
    for project_id, ids in map_reduce(unasked, lambda v: v.project_id, lambda v: v.pk).items():
        actor = Actor.system(Project.objects.get(pk=project_id))
        for some in chunked(ids, CASES_PER_BATCH):
            ask_again(actor, some, purpose=Purpose.EXPIRY)


def _as_decided(version: GoldVersion) -> dict[str, Any]:
    decision = version.decision
    return {"severity": decision.severity, "tags": decision.tags} if decision else {}
