"""Where a matter came from, what it holds, and which others it depends on."""

from dataclasses import dataclass

from django.db.models import IntegerField, OuterRef, QuerySet, Subquery

from metis_review.accounts.actor import Actor
from metis_review.ledger.models import Entry
from metis_review.records.access import visible, visible_matters
from metis_review.records.models import Matter, Record, Sealing, Tie
from metis_review.records.queries import superseded

MOST_PER_MATTER = 1000
MOST_SCANNED = 20_000
MOST_LISTED = 20


class Rows(Subquery):
    template = "(SELECT count(*) FROM (%(subquery)s) AS rows)"
    output_field = IntegerField()


@dataclass(frozen=True)
class Dependence:
    reason: str
    others: list[Matter]
    has_more: bool


def matters_named(actor: Actor, words: str, partition: str) -> QuerySet[Matter]:
    """Past MOST_SCANNED matters, only the start of a name is searched, which the index serves."""
    matters = visible_matters(actor).order_by("key")
    if words and matters[MOST_SCANNED:].exists():
        matters = matters.filter(key__gte=words, key__lt=f"{words}\U0010ffff")
    elif words:
        matters = matters.filter(key__icontains=words)
    return matters.filter(partition=partition) if partition else matters


def with_sizes(matters: QuerySet[Matter]) -> QuerySet[Matter]:
    """Adds `records`, counted as far as MOST_PER_MATTER, and `ties`."""
    records = Record.objects.filter(matter=OuterRef("pk"), synthetic=False)
    ties = Tie.objects.filter(matter=OuterRef("pk"))
    return matters.annotate(
        records=Rows(records.exclude(superseded("pk")).values("pk")[:MOST_PER_MATTER]),
        ties=Rows(ties.values("pk")[:MOST_PER_MATTER]),
    )


def dependences(actor: Actor, matter: Matter) -> list[Dependence]:
    found = []
    for tie in Tie.objects.filter(matter=matter).order_by("name")[:MOST_LISTED]:
        others = visible(actor, Tie.objects.filter(name=tie.name).exclude(matter=matter))
        matters = [other.matter for other in others.select_related("matter")[: MOST_LISTED + 1]]
        found.append(Dependence(tie.reason, matters[:MOST_LISTED], len(matters) > MOST_LISTED))
    return found


def draws(actor: Actor) -> list[tuple[Sealing, dict[str, int]]]:
    """The newest, each with how many `matters` it sealed `of` how many."""
    sealings = Sealing.objects.filter(project=actor.project).select_related("author")
    entries = Entry.objects.filter(project_id=actor.project_id, action="matters.sealed")
    entries = entries.exclude(facts__of=0)  # an import that was sent again
    facts = dict(entries.order_by("-sequence").values_list("subject_id", "facts")[:MOST_LISTED])
    return [(each, facts[each.pk]) for each in sealings.filter(pk__in=facts).order_by("-id")]
