"""The order is derived from evidence and proves nothing, so these append nothing to the ledger."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, Subquery
from django.utils import timezone
from more_itertools import map_reduce

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import PolicyVersion
from metis_review.gold.models import GoldVersion
from metis_review.ledger.recording import action
from metis_review.priorities.models import Priority, Reordering
from metis_review.records.importing import owe_examination
from metis_review.records.models import Record
from metis_review.rules.clues import Clues
from metis_review.rules.inputs import in_points, starting_points
from metis_review.runs.models import Attempt
from metis_review.work.actions import owe
from metis_review.work.models import OwedWork

# Time and the week's budget move the order too.
REFRESH_AFTER = timedelta(hours=1)
PLACEMENT = ["place", "reasons", "because", "shares", "placed_at"]

_random = secrets.SystemRandom()


@action
def keep_clues(
    actor: Actor, found: Mapping[Attempt, Clues], decided: Collection[tuple[int, str]]
) -> None:
    """The caller holds the locks on the records."""
    record_ids = {attempt.record_id for attempt in found}
    rows = Priority.objects.filter(record_id__in=record_ids).defer("reasons")
    known = {row.case_key: _content(row) for row in rows}
    variants = Record.objects.filter(pk__in=record_ids, synthetic=True)
    synthetic, now = set(variants.values_list("id", flat=True)), timezone.now()
    fresh = (
        Priority(
            **attempt.same_case(),
            candidate_id=attempt.candidate_id,
            answer=attempt.label or clues.label,
            label=clues.label,
            clues=clues.model_dump(mode="json", exclude_defaults=True),
            seen_at=now,
            lot=None if attempt.record_id in synthetic else _random.random(),
            index=None if attempt.case_key in decided else _first_index(clues),
        )
        for attempt, clues in found.items()
    )
    if changed := [row for row in fresh if known.get(row.case_key) != _content(row)]:
        # What was said of one answer does not explain another's place.
        answers = {row.case_key: (row.candidate_id, row.answer) for row in changed}
        replaced = [
            row.pk
            for row in rows
            if answers.get(row.case_key) not in (None, (row.candidate_id, row.answer))
        ]
        Priority.objects.filter(pk__in=replaced).update(reasons=[], because="")
        Priority.objects.bulk_create(
            changed,
            update_conflicts=True,
            unique_fields=["record", "field"],
            update_fields=["candidate", "answer", "label", "clues", "seen_at", "index"],
        )
        Reordering.objects.bulk_create(
            [Reordering(project=actor.project, candidate=actor.policy.candidate_under_review)],
            update_conflicts=True,
            unique_fields=["project"],
            update_fields=["stale"],
        )


def _content(row: Priority) -> tuple[object, ...]:
    return row.candidate_id, row.answer, row.clues, row.index is None


def _first_index(clues: Clues) -> int:
    return in_points(sum(starting_points(clues).values()))


@action
def owe_reorderings() -> None:
    """The worker watches for decisions, so that making one costs a reviewer nothing more."""
    owed = OwedWork.objects.filter(project_id=OuterRef("project"), kind="reorder")
    gold = GoldVersion.objects.filter(project=OuterRef("project")).order_by("-id").values("id")
    policy = PolicyVersion.objects.filter(
        project=OuterRef("project"), created_at__gt=OuterRef("at")
    )
    states = Reordering.objects.alias(newest=Subquery(gold[:1])).select_for_update(skip_locked=True)
    # What people have decided does not wait behind a large run, which may take hours to examine.
    decided = Exists(policy) | Q(newest__gt=F("gold_id"))
    for state in states.filter(decided, ~Exists(owed.filter(background=False))):
        owe(state.project_id, "reorder")
    old = Q(stale=True) | Q(at__lt=timezone.now() - REFRESH_AFTER)
    for state in states.filter(old, ~Exists(owed)):
        owe(state.project_id, "reorder", background=True)


@action
def begin_reordering(actor: Actor) -> Reordering:
    """Whatever changes from here on calls for another pass."""
    state = Reordering.objects.get(project=actor.project)
    if state.candidate != actor.policy.candidate_under_review:
        records = Record.objects.filter(project=actor.project)
        owe_examination(actor, list(records.values_list("id", flat=True)))
    state.stale, state.candidate = False, actor.policy.candidate_under_review
    state.save(update_fields=["stale", "candidate"])
    return state


@action
def store_order(
    state: Reordering, indexes: Mapping[Priority, int | None], placed: Sequence[Priority]
) -> None:
    moved = (row for row, index in indexes.items() if index != row.index)
    for index, ids in map_reduce(moved, indexes.__getitem__, lambda row: row.pk).items():
        Priority.objects.filter(pk__in=ids).update(index=index)
    Priority.objects.filter(project_id=state.project_id, place__isnull=False).update(place=None)
    Priority.objects.bulk_update(placed, PLACEMENT)
    state.save(update_fields=["gold_id", "reached_id", "lessons", "at"])
