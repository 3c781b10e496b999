"""Planning a family. It may call a model, so it runs outside any transaction."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from metis_review.accounts.actor import Actor
from metis_review.records.access import walled_matters
from metis_review.records.models import Partition, Record
from metis_review.rubrics.queries import current_rubric, field_named
from metis_review.variants.rewording import open_rewording_model
from pipeline.contracts import Span
from pipeline.variants.family import Draft, plan
from pipeline.variants.transformation import Source


@dataclass(frozen=True)
class Seed:
    """A real record, the spans that decide the field in it, and the labels to inherit."""

    record: Record
    decisive: Sequence[Span] = ()
    allowed: Sequence[str] = ()


@dataclass(frozen=True)
class Planned:
    parent: Record
    draft: Draft


def plan_family(
    actor: Actor,
    field_id: str,
    tags: Collection[str],
    seeds: Iterable[Seed],
    *,
    size: int = 20,
    seed: int = 0,
) -> list[Planned]:
    """Seeds come in order of preference. One that may not be a parent is passed over."""
    rubric = current_rubric(actor).rubric
    field = field_named(rubric, field_id)
    model = open_rewording_model(actor)
    parents: dict[str, Record] = {}

    def sources() -> Iterator[Source]:
        for each in seeds:
            if may_be_parent(actor, each.record) and not each.record.synthetic:
                parents[each.record.key] = each.record
                spans = [Span(*span) for span in each.decisive]
                yield Source(each.record.document(), rubric, field, spans, each.allowed, model)

    drafts = plan(sources(), tags, size, seed)
    return [Planned(parents[draft.source.document.id], draft) for draft in drafts]


def may_be_parent(actor: Actor, record: Record) -> bool:
    return (
        record.project_id == actor.project_id
        and record.matter_id not in walled_matters(actor)
        and record.matter.partition != Partition.SEALED
        and not record.matter.purged
    )
