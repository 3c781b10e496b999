import hashlib
import secrets
from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import Max, QuerySet

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Project
from metis_review.audits.actions import labelling
from metis_review.audits.findings import describe, scored_cases
from metis_review.audits.models import Audit, AuditResult, DrawnCase, Frame, Labelling
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.records.models import Partition, Record
from metis_review.records.queries import project_records
from metis_review.reviews.models import Embargo
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.runs.models import Candidate
from metis_review.stats import drawing
from metis_review.work.actions import owe

MOST_CASES = 2000
MOST_STRATA = 50
OTHERS = "all others"


@action
def start_audit(
    actor: Actor,
    candidate: Candidate,
    size: int,
    *,
    strata: str = "",
    evenly: bool = False,
    only_new: bool = False,
) -> Audit:
    """Nobody chooses the seed, so nobody can choose the sample. The worker draws it."""
    actor.require(Action.AUDIT)
    if not 1 <= size <= MOST_CASES:
        raise BadInputError(f"Draw between 1 and {MOST_CASES:,} cases.")
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    earlier = Audit.objects.filter(candidate=candidate)
    if earlier.filter(result=None).exists():
        raise BadInputError(f"An audit of “{candidate.name}” is under way. Finish or close it.")
    after = earlier.aggregate(last=Max("last_record_id", default=0))["last"] if only_new else 0
    last = _production(actor.project).filter(pk__gt=after).order_by("-id").only("id").first()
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
        size=size,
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
    """Reads the frame twice and never holds it: once to count, and once to pick."""
    locks.take(locks.Lock.IMPORT, actor.project_id)
    audit = Audit.objects.filter(pk=audit_id, frame=None).first()
    if audit is None:
        return
    counted = Counter(stratum for stratum, *_ in _cases(audit))
    # Every stratum needs a case of its own, so the smallest are pooled if there are too many.
    room = min(MOST_STRATA, audit.size)
    kept = dict(counted.most_common(room if len(counted) <= room else room - 1))
    sizes = Counter[str]()
    for name, count in counted.items():
        sizes[name if name in kept else OTHERS] += count
    picks = drawing.draw(sizes, min(audit.size, sizes.total()), audit.seed, evenly=audit.evenly)
    wanted = {(pick.stratum, pick.position): pick.probability for pick in picks}

    reached, digest = Counter[str](), hashlib.sha256()
    drawn: list[dict[str, Any]] = []
    for name, record_id, matter_id, field in _cases(audit):
        stratum = name if name in kept else OTHERS
        digest.update(f"{record_id} {field}\n".encode())
        if probability := wanted.get((stratum, reached[stratum])):
            case = {"record_id": record_id, "matter_id": matter_id, "field": field}
            drawn.append(case | {"stratum": stratum, "probability": probability})
        reached[stratum] += 1
    labelling.add_cases(actor, audit.labelling, drawn)
    Embargo.objects.bulk_create(
        Embargo(**case.same_case(), labelling_id=audit.labelling_id)
        for case in audit.labelling.cases.all()
    )
    taken = Counter(pick.stratum for pick in picks)
    strata = [
        {"name": name, "cases": cases, "drawn": taken[name], "probability": taken[name] / cases}
        for name, cases in sorted(sizes.items())
    ]
    frame = Frame.objects.create(
        audit=audit, size=sizes.total(), strata=strata, cases_digest=digest.hexdigest()
    )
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
        result = AuditResult.objects.create(audit=audit, content=describe(audit, cases))
        labelling.keep_as_gold(actor, work, f"Blind answers in audit {audit.pk}")
        record(actor, "audit.concluded", audit, [result])


def _production(project: Project) -> QuerySet[Record]:
    records = project_records(Actor.system(project))
    return records.filter(matter__partition=Partition.PRODUCTION)


def _cases(audit: Audit) -> Iterator[tuple[str, int, int, str]]:
    """Every case of the frame with its stratum, whatever machines or the queue made of it."""
    records = _production(audit.project).filter(
        pk__gt=audit.after_record_id, pk__lte=audit.last_record_id
    )
    fields = [field.id for field in audit.rubric.rubric.fields]
    rows = records.order_by("id").values_list("id", "matter_id", "doc_type", "jurisdiction")
    for record_id, matter_id, doc_type, jurisdiction in rows.iterator(5000):
        strata = {"": "", "doc_type": doc_type, "jurisdiction": jurisdiction}
        for field in fields:
            yield strata.get(audit.strata, field), record_id, matter_id, field
