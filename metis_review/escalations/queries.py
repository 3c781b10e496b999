"""What the release gates, and the queue's order, need to know. None of it grows with the cases."""

from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Project
from metis_review.escalations.models import Cursor, Disposition, Escalation, Exhibit, Inquiry
from metis_review.ledger.digests import digest
from metis_review.ledger.models import Entry
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.escalation.events import Limits
from metis_review.rules.escalation.terms import DEFECTIVE, End, Hold, Scope, Stage
from metis_review.runs.models import Candidate
from pipeline.rubric import Rubric
from pipeline.tags import Severity

OPEN = Q(stage__in=list(Stage))
UNDER_WAY = OPEN & ~Q(stage=Stage.QUEUED)


def inquiries(project_id: int) -> QuerySet[Inquiry]:
    return Inquiry.objects.filter(project_id=project_id).select_related("escalation", "candidate")


def latest_inquiries(project_id: int) -> QuerySet[Inquiry]:
    """For each escalation, that of its newest candidate."""
    later = Inquiry.objects.filter(
        escalation=OuterRef("escalation"), candidate__gt=OuterRef("candidate")
    )
    return inquiries(project_id).exclude(Exists(later))


def inquiries_of(candidate: Candidate) -> QuerySet[Inquiry]:
    return inquiries(candidate.project_id).filter(candidate=candidate).order_by("id")


def first_to_fail(escalation: Escalation) -> int:
    """The id of the earliest candidate that was looked into. A repair is a later one."""
    queued = escalation.inquiries.alias(queued=Q(stage=Stage.QUEUED))
    return queued.order_by("queued", "candidate").values_list("candidate", flat=True)[0]


def open_critical(candidate: Candidate) -> QuerySet[Inquiry]:
    """Critical signals that no attorney has cleared or confirmed."""
    return inquiries_of(candidate).filter(hold=Hold.CRITICAL)


def confirmed_critical(candidate: Candidate) -> QuerySet[Inquiry]:
    return inquiries_of(candidate).filter(severity=Severity.CRITICAL, stage__in=DEFECTIVE)


def unresolved(candidate: Candidate) -> QuerySet[Inquiry]:
    """Those that a release must wait for. One still queued counts only if it is severe."""
    severe = Q(stage=Stage.QUEUED) & (Q(severity=Severity.HIGH) | Q(folded__history=True))
    return inquiries_of(candidate).filter(UNDER_WAY | severe | Q(stage=End.UNRESOLVED))


def dispositions(candidate: Candidate) -> QuerySet[Disposition]:
    """Those in force. One whose evidence has gone stale is reopened, and is not among them."""
    later = Disposition.objects.filter(inquiry=OuterRef("inquiry"), pk__gt=OuterRef("pk"))
    signed = Disposition.objects.filter(inquiry__candidate=candidate, end=F("inquiry__stage"))
    return signed.exclude(Exists(later)).select_related("inquiry__escalation").order_by("id")


def behind() -> QuerySet[Project]:
    """Projects in which something has happened that the controller has yet to act on."""
    read = Subquery(Cursor.objects.filter(project=OuterRef("pk")).values("advanced"))
    head = Entry.objects.filter(project_id=OuterRef("pk")).order_by("-sequence").values("sequence")
    return Project.objects.alias(head=Subquery(head[:1])).filter(head__gt=Coalesce(read, Value(0)))


def signals_unread(project_id: int) -> bool:
    """While this is so, the queries above may lack an escalation, and a gate must hold."""
    read = Cursor.objects.filter(project_id=project_id).values_list("joined", flat=True).first()
    raised = Entry.objects.filter(project_id=project_id, action="signals.raised")
    return raised.filter(sequence__gt=read or 0).exists()


def history(project_id: int) -> set[tuple[str, str]]:
    """The pairs of field and tag on which a defect was severe or recurrent."""
    marked = Inquiry.objects.filter(project_id=project_id, leaves_history=True)
    return set(marked.values_list("escalation__field", "escalation__tag"))


@dataclass(frozen=True)
class Suite:
    """What E3 must cover for a candidate."""

    tags: frozenset[str]
    adjacent_tags: frozenset[str]
    fields: frozenset[str]
    consumers: frozenset[str]  # fields that depend on those, however indirectly


def release_suite(actor: Actor, candidate: Candidate) -> Suite:
    """Whatever the candidate repairs or changes, and whatever has history."""
    widest = inquiries_of(candidate).filter(folded__scope=Scope.E3)
    pairs = {
        *widest.values_list("escalation__field", "escalation__tag"),
        *history(actor.project_id),
    }
    fields, tags = {field for field, _ in pairs}, {tag for _, tag in pairs}
    known = actor.policy.tags
    adjacent = {name for tag in tags & known.keys() for name in known[tag].adjacent}
    reached, every = set(fields), current_rubric(actor).rubric.fields
    while more := {each.id for each in every if reached.intersection(each.depends_on)} - reached:
        reached |= more
    return Suite(*map(frozenset, (tags, adjacent - tags, fields, reached - fields)))


def exhibits_of(project_id: int, tags: frozenset[str]) -> QuerySet[Exhibit]:
    """The cases, real and synthetic, that escalations with these tags have gathered."""
    return Exhibit.objects.filter(escalation__project_id=project_id, escalation__tag__in=tags)


def wording(rubric: Rubric, field_id: str) -> str:
    """A digest of all in the rubric that bears on an answer to this field, and of nothing else."""
    parts = [rubric.field(field_id), *rubric.rules_for(field_id)]
    return digest([rubric.instructions, *(part.model_dump(mode="json") for part in parts)])


def basis_of(actor: Actor, inquiry: Inquiry) -> str:
    """What its evidence depends on today. Evidence under another digest is stale."""
    asked = wording(current_rubric(actor).rubric, inquiry.escalation.field)
    return digest([inquiry.candidate.config_digest, asked, Limits.of(actor.policy).model_dump()])
