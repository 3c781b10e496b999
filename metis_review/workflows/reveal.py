"""What a reviewer is shown once their own answer is locked."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from metis_review.accounts.actor import Actor
from metis_review.database.prepared import prepared
from metis_review.gold.models import GoldVersion
from metis_review.gold.queries import valid_gold
from metis_review.records.models import Record
from metis_review.reviews.access import closed_to, ruling_closed
from metis_review.reviews.forms import response_key
from metis_review.reviews.models import Judgment, Purpose, Question
from metis_review.reviews.queries import judgments_on, standing_finals
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.rules.settlement import Opinion, Response, why_a_second_opinion
from metis_review.rules.signals import Kind
from metis_review.runs.models import Attempt, Rating, Signal
from metis_review.runs.queries import attempts_on, standing_among
from metis_review.workflows.settling import Situation, gold_history
from pipeline.contracts import Evidence
from pipeline.quotes import locate

RELATED_CASES = 3
MOST_MACHINES = 4
SHOWN_ANYWAY = (Kind.REJECTED, Kind.ABSTAINED, Kind.CANDIDATE, Kind.NO_ANSWER)


@dataclass(frozen=True)
class Citation:
    quote: str
    span: str  # empty when the quote is not in the record
    page: int | None = None
    unchecked: bool = False  # it may be on a scanned page all the same


@dataclass(frozen=True)
class MachineAnswer:
    attempt: Attempt
    agrees: bool
    citations: list[Citation]
    ratings: list[Rating]
    signals: list[Signal]

    @property
    def actions(self) -> list[dict[str, Any]]:
        return [step for step in self.attempt.trajectory if step.get("kind") in ("tool", "action")]


@dataclass(frozen=True)
class Reveal:
    initial: Judgment
    asked_because: str
    machines: list[MachineAnswer]
    peers: list[tuple[Judgment, list[Citation]]]
    earlier: list[GoldVersion]
    consequences: dict[str, str]
    other_values: list[str]  # machines' free values that the reviewer may also accept
    tags: list[str]

    @property
    def locked(self) -> str:
        """The locked answer in the form's own terms, for the browser to compare with."""
        return json.dumps(self.initial.values or [response_key(Response(self.initial.response))])


def reveal(actor: Actor, question: Question, initial: Judgment) -> Reveal:
    """Taking the locked judgment as an argument is what keeps this from being called too soon."""
    field = current_rubric(actor).rubric.field(question.field)
    attempts = standing_among(_attempts(question=question))
    situation = Situation(question, field, attempts, gold_history(question=question))
    ratings, signals = defaultdict(list), defaultdict(list)
    for rating in _ratings(attempt_ids=[attempt.pk for attempt in attempts]):
        ratings[rating.attempt_id].append(rating)
    for signal in _signals(attempt_ids=[attempt.pk for attempt in attempts]):
        signals[signal.attempt_id].append(signal)
    seconds_gold = situation.is_independent_of_gold(initial)
    return Reveal(
        initial=initial,
        asked_because=question.note,
        machines=[
            MachineAnswer(
                attempt,
                attempt.answered and field.allows(initial.values, attempt.label),
                _citations(question.record, attempt.evidence),
                ratings[attempt.pk],
                signals[attempt.pk],
            )
            for attempt in reversed(situation.attempts[-MOST_MACHINES:])
        ],
        peers=[
            (peer, _citations(question.record, peer.evidence)) for peer in _peers(question, initial)
        ],
        earlier=situation.history,
        consequences={
            label: _consequence(actor, situation, initial, label, seconds_gold=seconds_gold)
            for label in field.labels
            if field.is_choice
        },
        other_values=[] if field.is_choice else _valid(situation, initial),
        tags=list(dict.fromkeys([*actor.policy.tags, *question.tags])),
    )


def lately_decided(actor: Actor, question: Question) -> QuerySet[GoldVersion] | None:
    """Other records' rulings on the field. None before the lock, as they could sway the answer."""
    if closed_to(actor, question):
        return None
    others = valid_gold(actor).filter(field=question.field).exclude(record_id=question.record_id)
    return others.exclude(ruling_closed(actor)).order_by("-id")[:RELATED_CASES]


@prepared
def _attempts(*, question: Question) -> QuerySet[Attempt]:
    return attempts_on(question).select_related("candidate").defer("retrieved", "metadata")


@prepared
def _ratings(*, attempt_ids: list[int]) -> QuerySet[Rating]:
    return Rating.objects.filter(attempt__one_of=attempt_ids).select_related("judge").order_by("id")


@prepared
def _signals(*, attempt_ids: list[int]) -> QuerySet[Signal]:
    raised = Signal.objects.filter(attempt__one_of=attempt_ids)
    return raised.exclude(kind__in=SHOWN_ANYWAY).order_by("id")


def _peers(question: Question, initial: Judgment) -> list[Judgment]:
    """Only an adjudicator sees them, and never their names."""
    if initial.duty != Action.ADJUDICATE:
        return []
    finals = standing_finals(judgments_on(question=question))
    return [
        f for f in finals if f.duty != Action.ADJUDICATE and f.response != Response.OUT_OF_SCOPE
    ]


def _citations(record: Record, evidence: list[dict[str, Any]]) -> list[Citation]:
    found = ((each, locate(record.text, Evidence.model_validate(each))) for each in evidence)
    return [
        Citation(
            record.text[span.start : span.end],
            f"{span.start}-{span.end}",
            record.page_of(span.start),
        )
        if span
        else Citation(each.get("quote") or "", "", unchecked=bool(record.scanned_pages))
        for each, span in found
    ]


def _valid(situation: Situation, initial: Judgment) -> list[str]:
    unlike_mine = (x for x in situation.labels if not situation.field.allows(initial.values, x))
    return [label for label in unlike_mine if situation.field.is_valid(label)]


def _consequence(
    actor: Actor, situation: Situation, initial: Judgment, label: str, *, seconds_gold: bool
) -> str:
    """Never depends on a peer's judgment, which it would give away."""
    effect = "Marks a defect. " if situation.rejected_labels([label]) else ""
    if situation.question.held_by_trial:
        return f"{effect}Decided when the trial ends."
    if initial.duty == Action.ADJUDICATE:
        return f"{effect}Becomes gold."
    if initial.duty == Action.SECOND or situation.question.purpose == Purpose.CALIBRATION:
        return f"{effect}Becomes gold if the other judgments agree."
    opinion = Opinion(
        initial.reviewer_id,
        Action(initial.duty),
        Response.ANSWER,
        situation.comparable([label]),
        changed=label not in initial.values,
        seconds_gold=seconds_gold,
    )
    reason = why_a_second_opinion(
        opinion, situation.stakes(situation.tags([], [label]), actor.policy)
    )
    return effect + ("Goes for a second opinion." if reason else "Becomes gold.")
