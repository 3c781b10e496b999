import hashlib
import uuid
from functools import partial

from metis_review.accounts.actor import Actor
from metis_review.database.custody import custody
from metis_review.errors import BadInputError
from metis_review.formats.lines import Lines, RecordLine
from metis_review.ledger.coverage import Coverage
from metis_review.ledger.recording import action, record
from metis_review.records.access import walled_matters
from metis_review.records.importing import ImportReport, import_in_batches
from metis_review.records.models import Matter, Partition, Record
from metis_review.rules.authority import Action

CONTENT = ("text", "title", "doc_type", "jurisdiction", "date", "source", "metadata")


@action
def import_records(
    actor: Actor,
    lines: Lines[RecordLine],
    partition: Partition = Partition.DEVELOPMENT,
    *,
    skip_rejected: bool = False,
) -> ImportReport:
    actor.require(Action.SEAL if partition == Partition.SEALED else Action.IMPORT_RECORDS)
    coverage = Coverage()
    with custody():  # an id or a text may clash with a sealed one
        store = partial(_store_batch, actor, partition, coverage)
        report = import_in_batches(actor.project_id, lines, store, skip_rejected=skip_rejected)
    if report.added:
        facts = {"added": report.added, partition.value: True}
        record(actor, "records.imported", actor.project, coverage, **facts)
    return report


def fingerprint(text: str) -> uuid.UUID:
    words = b"".join(text.lower().encode().split())
    return uuid.UUID(bytes=hashlib.sha256(words).digest()[:16])


def _store_batch(
    actor: Actor,
    partition: Partition,
    coverage: Coverage,
    batch: list[tuple[str, RecordLine]],
    report: ImportReport,
) -> None:
    records = Record.objects.filter(project=actor.project)
    known = {row.key: row for row in records.filter(key__in=[line.id for _, line in batch])}
    matter_keys = {line.matter or line.id for _, line in batch}
    matters = {m.key: m for m in Matter.objects.filter(project=actor.project, key__in=matter_keys)}
    prints = [fingerprint(line.text) for _, line in batch]
    copies = records.filter(fingerprint__in=prints).exclude(matter__partition=partition)
    elsewhere = dict(copies.values_list("fingerprint", "matter__partition"))

    new = []
    for (where, line), print_ in zip(batch, prints, strict=True):
        with report.line(where):
            key = line.matter or line.id
            matter = matters.get(key) or Matter(project=actor.project, key=key, partition=partition)
            _check_matter(actor, matter, partition)
            content = {name: getattr(line, name) for name in CONTENT}
            if earlier := known.get(line.id):
                _check_unchanged(earlier, matter, content)
                report.unchanged += 1
                continue
            if print_ in elsewhere:
                raise BadInputError(
                    f"The same text is already in the {elsewhere[print_]} partition. Leave it out."
                )
            matters[key] = matter
            known[line.id] = Record(
                project=actor.project, matter=matter, key=line.id, fingerprint=print_, **content
            )
            new.append(known[line.id])

    Matter.objects.bulk_create(matter for matter in matters.values() if matter.pk is None)
    coverage.add(Record.objects.bulk_create(new))
    report.added += len(new)


def _check_matter(actor: Actor, matter: Matter, partition: Partition) -> None:
    if matter.pk in walled_matters(actor):
        raise BadInputError(f"You are screened from the matter “{matter.key}”.")
    if matter.partition != partition:
        raise BadInputError(
            f"The matter “{matter.key}” is in the {matter.partition} partition, and a matter "
            "stays in one. Import the record there, or name another matter."
        )


def _check_unchanged(earlier: Record, matter: Matter, content: dict[str, object]) -> None:
    changed = [name for name, value in content.items() if getattr(earlier, name) != value]
    same_matter = earlier.matter_id == matter.pk if earlier.pk else earlier.matter is matter
    if not same_matter:
        changed = ["matter"]  # the rest may be sealed, so say nothing about it
    if changed:
        raise BadInputError(
            f"The record “{earlier.key}” already exists with another {changed[0]}. "
            "Give this one a new id."
        )
