"""What no replay can measure, from the project's own escalations and releases."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Least
from django.utils import timezone
from more_itertools import map_reduce, unique_everseen

from metis_review.accounts.actor import Actor
from metis_review.admission import queries as admitted
from metis_review.admission.models import Nomination
from metis_review.escalations.access import in_sight
from metis_review.escalations.models import Disposition, Inquiry, Step
from metis_review.escalations.queries import inquiries
from metis_review.releases.models import Manifest
from metis_review.rules.escalation.events import Observed
from metis_review.rules.escalation.state import State
from metis_review.rules.escalation.terms import SLICE, End, Finding, Part, Stage
from metis_review.runs.models import Attempt
from metis_review.stats.intervals import Rate
from metis_review.stats.waiting import Wait, median_wait

MOST_ESCALATIONS = 500
RESOLVED = set(End) - {End.UNRESOLVED}


class Waits(NamedTuple):
    ended: Rate
    median: timedelta | None
    longest_open: timedelta | None

    @classmethod
    def of(cls, waits: Sequence[Wait]) -> "Waits":
        still_open = [wait.took for wait in waits if not wait.ended]
        ended = Rate(len(waits) - len(still_open), len(waits))
        return cls(ended, median_wait(waits), max(still_open, default=None))


class Bid(NamedTuple):
    """An attempt at a release."""

    nomination: Nomination
    batches: int
    outcome: str
    wait: Wait


class Recurrence(NamedTuple):
    repair: Inquiry
    came_back_in: Inquiry | None
    retested: bool


@dataclass(frozen=True)
class TrackRecord:
    resolution: Waits
    states: list[tuple[str, int]]
    is_cut_off: bool
    release: Waits
    attempts: list[Bid]
    transfer: Rate  # of failures that edited copies showed, those found on real records too
    missed_by_copies: Rate  # of those that they did not show, the same
    defective_copies: Rate
    repairs: list[Recurrence]

    @property
    def recurrence(self) -> Rate:
        retested = [each for each in self.repairs if each.retested]
        return _share(each.came_back_in is not None for each in retested)

    def as_json(self) -> dict[str, Any]:
        names = ("transfer", "missed_by_copies", "defective_copies", "recurrence")
        return {name: _counts(getattr(self, name)) for name in names} | {
            name: _counts(waits.ended)
            | {"median_seconds": waits.median.total_seconds() if waits.median else None}
            for name, waits in (("resolution", self.resolution), ("release", self.release))
        }


def track_record(actor: Actor, made: Q) -> TrackRecord:
    """`made` limits the `created_at` of escalations, nominations and acceptances of repairs."""
    rows, now = in_sight(actor, inquiries(actor.project_id)), timezone.now()
    latest = list(_dated(rows).filter(made).order_by("-id")[: MOST_ESCALATIONS + 1])
    counted = sorted(latest[:MOST_ESCALATIONS], key=lambda each: each.candidate_id)
    waits = [
        Wait((each.ended_at if resolved else now) - each.created_at, resolved)
        for each in counted
        for resolved in [each.stage in RESOLVED]
    ]
    states = [(each.escalation_id, each.state) for each in counted if each.stage != Stage.QUEUED]
    # Later versions meet the same cases, so a failure counts once.
    on_both = _first_of_each((pk, state) for pk, state in states if _tried_on_both(state))
    copies = [
        state.tally(Part.VARIANT)
        for state in _first_of_each(each for each in states if each[1].answered(Part.VARIANT))
    ]
    by_copies = map_reduce(
        on_both, lambda state: _fails_on(state, Part.VARIANT), lambda s: _fails_on(s, *SLICE)
    )
    attempts = list(_attempts(actor, made, now))
    by_version = unique_everseen(
        sorted(attempts, key=lambda each: not each.wait.ended), lambda a: a.nomination.candidate_id
    )
    return TrackRecord(
        resolution=Waits.of(waits),
        states=Counter(each.stage for each in counted).most_common(),
        is_cut_off=len(latest) > MOST_ESCALATIONS,
        release=Waits.of([each.wait for each in by_version]),
        attempts=attempts,
        transfer=_share(by_copies.get(True, ())),
        missed_by_copies=_share(by_copies.get(False, ())),
        defective_copies=Rate(
            sum(each.count(Finding.INVALID) for each in copies), sum(each.cases for each in copies)
        ),
        repairs=list(_repairs(rows, made)),
    )


def _dated(rows: QuerySet[Inquiry]) -> QuerySet[Any]:
    first = Step.objects.filter(inquiry=OuterRef("pk"), number=1)
    last = Disposition.objects.filter(inquiry=OuterRef("pk")).order_by("-id")
    return rows.filter(steps_taken__gt=0).annotate(
        created_at=Subquery(first.values("created_at")),
        ended_at=Subquery(last.values("created_at")[:1]),
    )


def _counts(rate: Rate) -> dict[str, Any]:
    return {"count": rate.count, "total": rate.total}


def _share(facts: Iterable[bool]) -> Rate:
    counts = Counter(facts)
    return Rate(counts[True], counts.total())


def _first_of_each(states: Iterable[tuple[int, State]]) -> list[State]:
    return [state for _, state in unique_everseen(states, lambda each: each[0])]


def _fails_on(state: State, *parts: Part) -> bool:
    return state.tally(*parts).count(Finding.DEFECT) > 0


def _tried_on_both(state: State) -> bool:
    """On edited copies and on real records, each far enough to say whether it fails there."""
    return all(
        _fails_on(state, *parts) or (state.answered(*parts) and not state.tally(*parts).unreviewed)
        for parts in ((Part.VARIANT,), SLICE)
    )


def _attempts(actor: Actor, made: Q, now: datetime) -> Iterator[Bid]:
    """A version's wait runs from its first answer."""
    answers = Attempt.objects.filter(candidate=OuterRef("candidate")).order_by("id")
    began = Least(Subquery(answers.values("created_at")[:1]), "created_at")
    nominations = list(admitted.nominations(actor).filter(made).annotate(began=began))
    admissions = map_reduce(admitted.admissions(actor), lambda each: each.nomination_id)
    manifests = Manifest.objects.filter(nomination__in=nominations)
    signed = {
        pk: rest for pk, *rest in manifests.values_list("nomination", "created_at", "revocation")
    }
    for each in nominations:
        tries = admissions.get(each.pk, [])
        at, revoked = signed.get(each.pk, (now, None))
        if each.pk in signed:
            outcome = "released, then revoked" if revoked else "released"
        else:
            outcome = f"not released: {admitted.stage_of(tries[0]) if tries else 'never committed'}"
        yield Bid(each, len(tries), outcome, Wait(at - each.began, each.pk in signed))


def _repairs(rows: QuerySet[Inquiry], made: Q) -> Iterator[Recurrence]:
    """An attorney can also accept a version that keeps the defect, which repairs nothing."""
    seen = Step.objects.filter(
        inquiry=OuterRef("inquiry"), number__lt=OuterRef("step__number"), content__kind="observed"
    )
    accepted = Disposition.objects.filter(
        made,
        Q(inquiry__folded__repair=True) | Q(inquiry__folded__changed=True),
        inquiry__in=rows,
        end=End.ACCEPTED,
    ).annotate(seen=Subquery(seen.order_by("-number").values("content")[:1]))
    mended = {
        inquiry_id
        for inquiry_id, step in accepted.order_by("-id").values_list("inquiry", "seen")[
            :MOST_ESCALATIONS
        ]
        if not Observed.model_validate(step).evidence.has(Finding.DEFECT)
    }
    related = rows.filter(escalation__in=rows.filter(pk__in=mended).values("escalation"))
    for versions in map_reduce(related.order_by("candidate"), lambda e: e.escalation_id).values():
        yield from _followed(versions, mended)


def _followed(versions: Sequence[Inquiry], mended: set[int]) -> Iterator[Recurrence]:
    """A repair lasts until the defect shows again, in that very version or in a later one."""
    repair, retested = None, False
    for each in versions:
        retested = repair is not None and (retested or each.state.answered(*Part))
        repair = repair or (each if each.pk in mended else None)
        if repair and each.state.has_defect:
            yield Recurrence(repair, each, retested=True)
            repair = None
    if repair:
        yield Recurrence(repair, None, retested)
