from collections.abc import Collection

from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.database.custody import custody
from metis_review.errors import BadInputError
from metis_review.formats.lines import Lines, RecordLine
from metis_review.ledger.recording import action, record
from metis_review.records.access import visible_matters
from metis_review.records.grouping import Grouping
from metis_review.records.importing import BATCH_LINES, ImportReport, import_in_batches
from metis_review.records.models import Matter, Partition, Sealing, Tie
from metis_review.records.originals import Shelf
from metis_review.records.placement import Draw, DrawnPlacement, Placement
from metis_review.records.storing import RecordStore
from metis_review.rules.authority import Action
from metis_review.work.actions import owe


@action
def import_records(
    actor: Actor,
    lines: Lines[RecordLine],
    partition: Partition = Partition.DEVELOPMENT,
    *,
    grouping: Grouping = Grouping(),  # noqa: B008 (it is frozen)
    draw: Draw | None = None,
    new_version: bool = False,
    skip_rejected: bool = False,
) -> ImportReport:
    """With a draw, a share of the new matters is sealed and the rest go to `partition`."""
    seals = draw is not None or partition == Partition.SEALED
    actor.require(Action.SEAL if seals else Action.IMPORT_RECORDS)
    if draw and partition == Partition.SEALED:
        raise BadInputError("Seal either a share of the matters or all of them, not both.")
    locks.take(locks.Lock.IMPORT, actor.project_id)
    placement = DrawnPlacement(partition, _open_draw(actor, draw)) if draw else Placement(partition)
    with Shelf() as shelf, custody():  # an id or a text may clash with a sealed one
        store = RecordStore(actor, placement, grouping, shelf, new_version)
        grouped = grouping.apply(lines)
        report = import_in_batches(actor.project_id, grouped, store, skip_rejected=skip_rejected)
        if grouping.tie_by and not store.found_ties:
            raise BadInputError(f"No record has a value for “{grouping.tie_by}”. Check the name.")
        if report.added:
            facts = {"added": report.added, partition.value: True}
            record(actor, "records.imported", actor.project, store.coverage, **facts)
        if report.added and partition != Partition.SEALED:
            owe(actor.project_id, "index", background=True)
        if isinstance(placement, DrawnPlacement):
            report.sealed = _close_draw(actor, placement)
    return report


@action
def tie_matters(actor: Actor, name: str, keys: Collection[str]) -> None:
    """Records that these matters depend on each other, and on any that already have this tie."""
    actor.require(Action.IMPORT_RECORDS)
    locks.take(locks.Lock.IMPORT, actor.project_id)
    nameable = visible_matters(actor)
    if not actor.may(Action.SEAL):
        nameable = nameable.exclude(partition=Partition.SEALED)
    with custody():
        named = list(nameable.filter(key__in=keys))
        if unknown := set(keys) - {matter.key for matter in named}:
            raise BadInputError(f"There is no matter “{min(unknown)}”. Check its spelling.")
        earlier = Tie.objects.filter(project=actor.project, name=name).select_related("matter")
        group = {*named, *(tie.matter for tie in earlier[:2])}
        if len(group) < 2:
            raise BadInputError("Name at least two matters.")
        if len({matter.partition for matter in group}) > 1:
            raise BadInputError(
                "These matters lie in different partitions, so they cannot be tied. A sealed "
                "matter that depends on one which developers can see is no fresh evidence: "
                "tell the custodian."
            )
        ties = [Tie(project=actor.project, matter=matter, name=name) for matter in named]
        Tie.objects.bulk_create(ties, ignore_conflicts=True)
    record(actor, "matters.tied", actor.project, matters=sorted(matter.pk for matter in named))


def _open_draw(actor: Actor, draw: Draw) -> Sealing:
    return Sealing.objects.create(project=actor.project, author_id=actor.user_id, **vars(draw))


def _close_draw(actor: Actor, placement: DrawnPlacement) -> dict[str, int]:
    sealing = placement.sealing
    matters = Matter.objects.filter(project=actor.project)
    new = matters.filter(partition=Partition.SEALED, sealing=sealing)
    ids = dict(new.values_list("key", "pk"))
    placed = placement.outcome(list(ids))
    sealed = placed.pop(Partition.SEALED)
    for partition, keys in placed.items():
        for some in chunked((ids[key] for key in keys), BATCH_LINES):
            Matter.objects.filter(pk__in=some).update(partition=partition)
    facts = {"matters": len(sealed), "of": len(ids), "seed": sealing.seed}
    record(actor, "matters.sealed", sealing, None, **facts)
    return facts
