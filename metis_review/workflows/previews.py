"""What a change to the rubric would touch, as far as its author may see."""

from dataclasses import dataclass

from metis_review.accounts.actor import Actor
from metis_review.gold.models import GoldVersion
from metis_review.records.access import visible, walled_matters
from metis_review.reviews.access import readable_rulings
from metis_review.workflows.boundaries import Reach, touched_gold

LISTED = 8
MOST_READ = 1000  # a rare answer or word would otherwise have a page read every record


@dataclass(frozen=True)
class Preview:
    labels: str
    decided: str
    newest: list[GoldVersion]
    among: int | None  # set when older labels were not read
    is_screened: bool


def preview(actor: Actor, reach: Reach) -> Preview:
    """Even a count would tell what a walled record contains, or what a closed label says."""
    versions = visible(actor, GoldVersion.objects.filter(field__in=reach.fields))
    ids = list(versions.order_by("-id").values_list("pk", flat=True)[: MOST_READ + 1])
    read = readable_rulings(actor, touched_gold(actor, reach)).filter(pk__in=ids[:MOST_READ])
    decisions = dict(read.order_by("-id").values_list("pk", "decision_id"))
    listed = versions.filter(pk__in=list(decisions)[:LISTED]).order_by("-id")
    more = "+" if ids[MOST_READ:] else ""
    return Preview(
        labels=f"{len(decisions):,}{more}",
        decided=f"{sum(map(bool, decisions.values())):,}{more}",
        newest=list(listed.select_related("record", "imported").defer("record__text")),
        among=MOST_READ if more else None,
        is_screened=bool(walled_matters(actor)),
    )
