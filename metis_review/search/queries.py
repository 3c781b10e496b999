from django.db.models import Q

from metis_review.accounts.actor import Actor
from metis_review.decisions.models import Decision
from metis_review.decisions.queries import SUPERSEDED
from metis_review.records.models import Record
from metis_review.records.queries import project_records
from metis_review.reviews.access import readable_rulings
from metis_review.rules.authority import Action
from metis_review.search import keys
from metis_review.search.finding import Found, Search
from metis_review.search.indexing import indexable_decisions, unindexed_decisions
from metis_review.search.models import DecisionEntry, RecordEntry
from metis_review.search.wanted import Wanted

MOST_UNINDEXED = 200


def find_records(
    actor: Actor, wanted: Wanted, facets: keys.Facets, such_that: Q, start: int | None = None
) -> Found[Record]:
    """In the order of their import. The facets are those of `keys.record_keys`."""
    actor.require(Action.READ_RECORDS)
    rows = project_records(actor).filter(such_that).select_related("matter")
    search = Search(RecordEntry, actor.project_id, keys.keys_of(wanted.typed, facets), start)
    return search.page(
        rows.defer("metadata", "page_starts", "scanned_pages", "salt", "created_at"),
        lambda record: wanted.has_phrases_in(keys.record_text(record)),
    )


def find_precedents(
    actor: Actor, wanted: Wanted, facets: keys.Facets, such_that: Q, start: int | None = None
) -> Found[Decision]:
    """Newest first, each with `superseded`. The facets are those of `keys.decision_keys`."""
    actor.require(Action.READ_DECISIONS)
    needed = keys.keys_of(wanted.typed, facets)
    newest = unindexed_decisions(actor).reverse()[:MOST_UNINDEXED]
    unindexed = [each.pk for each in newest if needed <= keys.decision_keys(each)]
    rows = readable_rulings(actor, indexable_decisions(actor))
    search = Search(DecisionEntry, actor.project_id, needed, start, True, unindexed)
    return search.page(
        rows.annotate(superseded=SUPERSEDED).filter(such_that),
        lambda each: wanted.has_phrases_in(
            f"{keys.decision_text(each)}\n{keys.decision_heading(each)}"
        ),
    )
