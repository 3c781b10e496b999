"""Putting drawn cases to people. The caller has checked the authority, and is in custody."""

import secrets
from collections.abc import Iterable
from typing import Any

from django.db.models import F, QuerySet
from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.audits.models import DrawnCase, Labelling
from metis_review.audits.queries import labelled_under_an_old_rule
from metis_review.formats.lines import LabelLine
from metis_review.gold.actions.importing import import_labels
from metis_review.gold.models import MadeBy
from metis_review.ledger.recording import action
from metis_review.reviews.models import Embargo
from metis_review.rules.authority import Action
from metis_review.work.actions import owe

_random = secrets.SystemRandom()


@action
def add_cases(actor: Actor, labelling: Labelling, cases: Iterable[dict[str, Any]]) -> None:
    share = actor.policy.second_opinion_share
    rows = (
        DrawnCase(
            project=actor.project, labelling=labelling, needs_two=_random.random() < share, **case
        )
        for case in cases
    )
    for some in chunked(rows, 2000):
        DrawnCase.objects.bulk_create(some, ignore_conflicts=True)


@action
def ask(cases: QuerySet[DrawnCase]) -> None:
    cases.filter(state=DrawnCase.State.UNASKED).update(state=DrawnCase.State.OPEN)


@action
def ask_again(cases: QuerySet[DrawnCase]) -> None:
    """Earlier answers stay on file, and are not shown."""
    cases.exclude(state=DrawnCase.State.UNASKED).update(
        state=DrawnCase.State.OPEN,
        duty=Action.VERIFY.value,
        hearing=F("hearing") + 1,
        label=None,
        graded_serious=None,
        holder=None,
    )


@action
def set_closed(labelling: Labelling, *, closed: bool) -> None:
    labelling.closed = closed
    labelling.save(update_fields=["closed"])
    Embargo.objects.filter(labelling_id=labelling.pk).delete()


def owe_evaluation(labelling: Labelling) -> None:
    kind = "evaluate_batch" if labelling.sealed else "evaluate_audit"
    if labelling.is_for_trial:
        kind = "conduct_trial"
    owe(labelling.project_id, kind, background=True, labelling_id=labelling.pk)


@action
def keep_as_gold(actor: Actor, labelling: Labelling, source: str) -> int:
    """Labels become gold where there is none. A script's are not people's, and never do."""
    settled = labelling.cases.filter(label__simulated=False, label__values__len__gt=0)
    settled = settled.exclude(labelled_under_an_old_rule(actor, labelling))
    columns = ("record__key", "field", "label__values", "label__evidence", "label__note")
    names = ("record", "field", "allowed", "evidence", "rationale")
    rows = settled.order_by("id").values_list(*columns)
    lines = (
        (f"case {number}", LabelLine.model_validate(dict(zip(names, row, strict=True))))
        for number, row in enumerate(rows, start=1)
    )
    makers = settled.exclude(label__source="").values_list("label__source", flat=True).distinct()
    source = "; ".join([source, *makers])
    system = Actor.system(actor.project)
    return import_labels(system, lines, MadeBy.PEOPLE, source, skip_rejected=True).added
