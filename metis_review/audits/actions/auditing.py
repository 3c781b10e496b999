import secrets

from django.db.models import Max

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import PolicyVersion
from metis_review.audits import frames
from metis_review.audits.actions import labelling
from metis_review.audits.findings import scored_cases
from metis_review.audits.models import Audit, AuditResult, DrawnCase, Frame, Labelling
from metis_review.audits.queries import failed_cases
from metis_review.audits.results import describe
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.records.models import Partition
from metis_review.records.queries import project_records
from metis_review.reviews.access import answers_closed
from metis_review.reviews.actions.judging import look
from metis_review.reviews.models import Embargo
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.runs.models import Candidate
from metis_review.work.actions import owe

MOST_CASES = 2000


@action
def start_audit(
    actor: Actor,
    candidate: Candidate,
    size: int,
    *,
    by_matter: bool = False,
    strata: str = "",
    evenly: bool = False,
    only_new: bool = False,
) -> Audit:
    """Nobody chooses the seed, so nobody can choose the sample. The worker draws it."""
    actor.require(Action.AUDIT)
    if not 1 <= size <= MOST_CASES:
        raise BadInputError(
            f"Draw between 1 and {MOST_CASES:,} {'matters' if by_matter else 'cases'}."
        )
    if by_matter and strata:
        raise BadInputError(
            "A matter can span several strata, so whole matters are drawn with none."
        )
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    earlier = Audit.objects.filter(candidate=candidate)
    if earlier.filter(result=None).exists():
        raise BadInputError(f"An audit of “{candidate.name}” is under way. Finish or close it.")
    after = earlier.aggregate(last=Max("last_record_id", default=0))["last"] if only_new else 0
    records = project_records(Actor.system(actor.project))
    live = records.filter(matter__partition=Partition.PRODUCTION)
    last = live.filter(pk__gt=after).order_by("-id").only("id").first()
    if last is None:
        raise BadInputError(
            f"There are no {'new ' if after else ''}production records to draw from. "
            "Import live traffic into the production partition first."
        )
    audit = Audit.objects.create(
        project=actor.project,
        candidate=candidate,
        labelling=Labelling.objects.create(project=actor.project),
        rubric=current_rubric(actor),
        policy=actor.in_force(PolicyVersion),
        size=size,
        by_matter=by_matter,
        strata=Audit.Strata(strata).value,
        evenly=evenly,
        seed=secrets.randbelow(10**12),
        after_record_id=after,
        last_record_id=last.pk,
    )
    owe(actor.project_id, "draw_audit", audit_id=audit.pk)
    record(actor, "audit.started", audit, candidate=candidate.pk, size=size)
    return audit


@action
def draw_audit(actor: Actor, audit_id: int) -> None:
    locks.take(locks.Lock.IMPORT, actor.project_id)
    audit = Audit.objects.filter(pk=audit_id, frame=None).first()
    if audit is None:
        return
    frame, drawn = frames.draw(audit)
    labelling.add_cases(actor, audit.labelling, drawn)
    Embargo.objects.bulk_create(
        Embargo(**case.same_case(), labelling_id=audit.labelling_id)
        for case in audit.labelling.cases.all()
    )
    frame.save()
    if not drawn:
        labelling.owe_evaluation(audit.labelling)
    record(actor, "audit.drawn", audit, [frame], cases=len(drawn))


@action
def close_audit(actor: Actor, audit: Audit) -> None:
    """Whatever has no label by now stays in the sample, as unknown."""
    actor.require(Action.AUDIT)
    if not Frame.objects.filter(audit=audit).exists():
        raise BadInputError("Its cases are still being drawn. Try again in a moment.")
    if not audit.labelling.closed:
        labelling.set_closed(audit.labelling, closed=True)
        labelling.owe_evaluation(audit.labelling)
        record(actor, "audit.closed", audit, [])


@action
def look_at_failures(actor: Actor, audit: Audit) -> None:
    """Gives up being blind on the cases that a concluded audit found wrong."""
    actor.require(Action.READ_RESULTS)
    for case in failed_cases(actor, audit).filter(answers_closed(actor)):
        look(actor, case)


@action
def conclude_audit(actor: Actor, audit: Audit) -> None:
    """Stores the result, once every case has a label and an answer, or the audit is closed."""
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    work = Labelling.objects.get(pk=audit.labelling_id)
    waiting = work.cases.filter(state=DrawnCase.State.OPEN).exists()
    if AuditResult.objects.filter(audit=audit).exists() or (waiting and not work.closed):
        return
    cases = scored_cases(audit)
    if work.closed or all(case.attempt for case in cases):
        labelling.set_closed(work, closed=True)
        content = describe(audit, cases).model_dump(mode="json")
        result = AuditResult.objects.create(audit=audit, content=content)
        labelling.keep_as_gold(actor, work, f"Blind answers in audit {audit.pk}")
        record(actor, "audit.concluded", audit, [result])
