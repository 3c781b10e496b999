"""One pass over a project's escalations. Each step is atomic, and none is taken twice."""

from django.db.models import Exists, Max, OuterRef, Q
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.escalations.actions import directing, stepping
from metis_review.escalations.actions.countersigning import countersign
from metis_review.escalations.actions.joining import join_signals
from metis_review.escalations.models import Cursor, Escalation, Exhibit, Inquiry
from metis_review.escalations.queries import OPEN, UNDER_WAY, basis_of, inquiries, latest_inquiries
from metis_review.gold.models import GoldVersion
from metis_review.ledger.models import Entry
from metis_review.ledger.recording import action
from metis_review.reviews.access import THIS_CASE
from metis_review.rules.escalation.terms import DEFECTIVE, End, Hold, Stage
from metis_review.runs.models import Attempt, Candidate, Run
from metis_review.work.locks import key_for, try_lock
from metis_review.work.queries import outstanding
from metis_review.workflows.escalating.gathering import advance

# These cost the team nothing while they wait, so they make way for others.
IDLE = Q(hold__in=[Hold.TOO_FEW, Hold.BUDGET, Hold.CONTEXT]) | Q(stage=Stage.SIGNATURE)


def escalate(actor: Actor) -> None:
    with try_lock(key_for("escalate", actor.project_id)) as locked:
        if not locked:
            return
        entries = Entry.objects.filter(project_id=actor.project_id)
        head = entries.aggregate(head=Max("sequence"))["head"]
        actor = Actor.system(actor.project)  # policy and rubric as of that entry, or later
        unexamined = outstanding(actor.project_id).filter(kind="examine").exists()
        while join_signals(actor):
            pass
        if unexamined:  # the best cases to start from may be among those
            return
        _carry_over(actor)
        running = Run.objects.filter(project=actor.project, state=Run.State.RUNNING, sealed=False)
        busy = set(running.values_list("candidate", flat=True))
        _start_the_next(actor, busy)
        for inquiry in _due(actor):
            if inquiry.candidate_id not in busy or inquiry.hold == Hold.CRITICAL:
                advance(actor, inquiry)
        countersign(actor)
        _note_progress(actor, head)


def _carry_over(actor: Actor) -> None:
    """Whatever was found in one version, or is still in doubt, is put to each later one."""
    answered = Exists(Attempt.objects.filter(candidate=OuterRef("pk")))
    versions = list(Candidate.objects.filter(answered, project=actor.project).order_by("id"))
    every = list(inquiries(actor.project_id).order_by("candidate"))
    known = {(each.escalation_id, each.candidate_id): each for each in every}
    carried: dict[Escalation, int] = {}
    for inquiry in every:
        if inquiry.stage not in (Stage.QUEUED, End.INVALID_TEST):
            carried.setdefault(inquiry.escalation, inquiry.candidate_id)
    for mechanism, first in carried.items():
        for version in versions:
            if version.pk > first and (mechanism.pk, version.pk) not in known:
                stepping.inquiry_into(actor, version, mechanism.field, mechanism.tag)
    # An earlier version's defect may be confirmed only after a later one has been looked into.
    marked = {each.escalation.tag: each.candidate_id for each in every[::-1] if each.leaves_history}
    failed = {each.escalation: each.candidate_id for each in every[::-1] if each.stage in DEFECTIVE}
    for inquiry in every:
        own, mechanism = inquiry.candidate_id, inquiry.escalation
        history, changed = marked.get(mechanism.tag, own) < own, failed.get(mechanism, own) < own
        if history > inquiry.state.history or changed > inquiry.state.changed:
            stepping.inherit(actor, inquiry)


def _start_the_next(actor: Actor, busy: set[int]) -> None:
    """Only a few are under way at once, so that a flood of signals is no flood of questions."""
    under_way = latest_inquiries(actor.project_id).filter(UNDER_WAY).exclude(IDLE).count()
    queued = inquiries(actor.project_id).filter(stage=Stage.QUEUED).exclude(candidate__in=busy)
    mechanisms = dict.fromkeys(each.escalation for each in sorted(queued, key=_turn))
    for mechanism in list(mechanisms)[: max(0, actor.policy.escalations_at_once - under_way)]:
        directing.start(actor, mechanism)


def _turn(inquiry: Inquiry) -> tuple[int, ...]:
    state = inquiry.state
    return (
        -state.severity.rank,
        -inquiry.candidate_id,
        -state.history,
        -inquiry.signals,
        inquiry.pk,
    )


def _due(actor: Actor) -> list[Inquiry]:
    """Those under way, and those that ended on a wording, a policy or gold that has changed."""
    since = OuterRef(OuterRef("observed_at"))
    ruled = GoldVersion.objects.filter(**THIS_CASE, created_at__gt=since)
    redecided = Exhibit.objects.filter(Exists(ruled), escalation=OuterRef("escalation"))
    ended = inquiries(actor.project_id).exclude(OPEN).annotate(redecided=Exists(redecided))
    stale = [each for each in ended if each.redecided or _is_stale(actor, each)]
    return sorted([*inquiries(actor.project_id).filter(UNDER_WAY), *stale], key=_turn)


def _is_stale(actor: Actor, inquiry: Inquiry) -> bool:
    evidence = inquiry.state.evidence
    return evidence is None or evidence.basis != basis_of(actor, inquiry)


@action
def _note_progress(actor: Actor, head: int) -> None:
    Cursor.objects.filter(project=actor.project).update(advanced=head, advanced_at=timezone.now())
