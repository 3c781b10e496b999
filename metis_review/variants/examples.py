"""What a transformation does to this project's own records, for the attorney who approves it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from more_itertools import unique_everseen

from metis_review.accounts.actor import Actor
from metis_review.gold.queries import valid_gold
from metis_review.records.models import Record
from metis_review.records.queries import project_records
from metis_review.reviews.access import ruling_closed
from metis_review.rubrics.queries import current_rubric
from metis_review.variants.queries import decisive_spans
from pipeline.variants.contracts import Validity
from pipeline.variants.diffs import Piece, hunks
from pipeline.variants.family import Draft, make
from pipeline.variants.transformation import Source, Transformation

VALID_SHOWN = 3
# The examples are made while the page waits, so only this much is tried.
CASES, RECORDS, CHARACTERS = 100, 20, 80_000


@dataclass(frozen=True)
class Example:
    parent: Record
    draft: Draft

    @property
    def hunks(self) -> list[list[Piece]]:
        return hunks(self.parent.text, self.draft.document.text)


def examples(actor: Actor, transformation: Transformation) -> list[Example]:
    """A few valid ones and a doubtful one, each of another record. None is stored."""
    valid: dict[int, Example] = {}
    doubtful = []
    for parent, source in _sources(actor):
        if parent.pk not in valid and (draft := make(source, (transformation,))):
            if draft.validity == Validity.VALID:
                valid[parent.pk] = Example(parent, draft)
            elif draft.validity == Validity.DOUBTFUL:
                doubtful.append(Example(parent, draft))
        if len(valid) == VALID_SHOWN:
            break
    distinct = unique_everseen(doubtful, key=lambda example: example.parent.pk)
    return [*valid.values(), *islice(distinct, max(1, VALID_SHOWN - len(valid)))]


def _sources(actor: Actor) -> Iterator[tuple[Record, Source]]:
    """Cases with gold first. No machine's answer is used, so nobody's blindness is spent."""
    rubric = current_rubric(actor).rubric
    readable = valid_gold(actor).exclude(ruling_closed(actor)).order_by("-id")
    gold = list(readable.filter(field__in=[field.id for field in rubric.fields])[:CASES])
    records = project_records(actor)
    newest = records.order_by("-id").values_list("pk", flat=True)[:RECORDS]
    ids = list(islice(unique_everseen(chain((each.record_id for each in gold), newest)), RECORDS))
    by_id, room = records.select_related("matter").in_bulk(ids), CHARACTERS
    for parent in (by_id[pk] for pk in ids if pk in by_id):
        if len(parent.text) > room:
            continue
        room -= len(parent.text)
        document = parent.document()
        decided = [version for version in gold if version.record_id == parent.pk]
        for version in decided:
            spans = decisive_spans(parent.text, version)
            field = rubric.field(version.field)
            yield parent, Source(document, rubric, field, spans, version.allowed)
        if not decided:
            yield parent, Source(document, rubric, rubric.fields[0])
