"""One import of records, batch by batch. It runs in custody, under the import lock."""

import uuid
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db import connection
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.database.copying import blank_row, copy_in, ids_with_keys
from metis_review.errors import BadInputError
from metis_review.formats.lines import RecordLine, Rejection
from metis_review.ledger.coverage import Coverage
from metis_review.ledger.digests import row_digest
from metis_review.records.access import walled_matters
from metis_review.records.duplicates import Lookalikes
from metis_review.records.grouping import Grouping, check_spelling, plain_key
from metis_review.records.importing import MOST_REJECTIONS, ImportReport
from metis_review.records.models import Matter, Original, Partition, Record, Tie
from metis_review.records.originals import Shelf
from metis_review.records.placement import DrawnPlacement, Placement

CONTENT = ("text", "title", "doc_type", "jurisdiction", "date", "source", "metadata")


class Arrival(NamedTuple):
    """A record that is about to be stored."""

    line: RecordLine
    matter: Matter
    supersedes: Record | None

    def columns(self) -> dict[str, Any]:
        line, earlier = self.line, self.supersedes
        columns = {name: getattr(line, name) for name in CONTENT}
        columns.update(key=line.id, matter_id=self.matter.pk, salt=uuid.uuid4())
        if earlier:
            columns.update(supersedes_id=earlier.pk, version=earlier.version + 1)
        if file := line.original:
            columns["page_starts"] = list(file.page_starts) or None
            columns["scanned_pages"] = list(file.scanned_pages) or None
        return columns


@dataclass
class RecordStore:
    actor: Actor
    placement: Placement
    grouping: Grouping
    shelf: Shelf
    new_version: bool
    coverage: Coverage = field(default_factory=Coverage)
    started: datetime = field(default_factory=timezone.now)
    found_ties: bool = False

    def __call__(self, batch: list[tuple[str, RecordLine]], report: ImportReport) -> None:
        project_id, lines = self.actor.project_id, [line for _, line in batch]
        earlier = Record.objects.filter(
            pk__in=ids_with_keys(Record, project_id, {each.id for each in lines})
        )
        known = {row.key: row for row in earlier.select_related("matter").order_by("version")}
        ids = ids_with_keys(Matter, project_id, {line.matter or line.id for line in lines})
        matters = {matter.key: matter for matter in Matter.objects.filter(pk__in=ids)}
        tied = self._tied({self.grouping.tie_of(line) for line in lines} - {""})
        lookalikes = self._lookalikes(lines)

        new: dict[str, Arrival] = {}
        ties: list[tuple[Matter, str]] = []
        plain_keys = [plain_key(line) for line in lines]
        spellings = self._spellings(set(filter(None, plain_keys)))
        for position, (where, line) in enumerate(batch):
            with report.line(where):
                key, plain = line.matter or line.id, plain_keys[position]
                if plain:
                    check_spelling(key, spellings.setdefault(plain, key))
                matter = self._matter(matters, key, plain)
                before = new.get(line.id) or known.get(line.id)
                is_new = before is None or self._is_new_version(line, matter, before)
                tie = self.grouping.tie_of(line)
                copies = lookalikes.of(position) if lookalikes and is_new else []
                if tie or copies:
                    ties += self._tie(matter, tie, tied, copies)
                matters[matter.key] = matter
                if not is_new:
                    report.unchanged += 1
                    continue
                new[line.id] = Arrival(line, matter, known.get(line.id))
                if lookalikes:
                    lookalikes.add(position, matter)
                if line.original and len(report.warnings) < MOST_REJECTIONS:
                    report.warnings += [Rejection(where, text) for text in _warnings(line)]

        _save_matters([matter for matter in matters.values() if matter.pk is None])
        record_ids = self._save(list(new.values()), ties)
        if lookalikes:
            lookalikes.save(record_ids)
        connection.check_constraints()  # or PostgreSQL would hold every check until the commit
        report.added += len(new)

    def _spellings(self, plain_keys: set[str]) -> dict[str | None, str]:
        ids = ids_with_keys(Matter, self.actor.project_id, plain_keys, "plain_key")
        return dict(Matter.objects.filter(pk__in=ids).values_list("plain_key", "key"))

    def _matter(self, matters: dict[str, Matter], key: str, plain: str | None) -> Matter:
        if key not in matters:
            matter = Matter(*self._new_matter)  # type: ignore[misc]
            matter.key, matter.plain_key = key, plain
            return matter
        matter = matters[key]
        if matter.pk in walled_matters(self.actor):
            raise BadInputError(f"You are screened from the matter “{key}”.")
        if matter.purged:
            raise BadInputError(f"The matter “{key}” was purged. Leave it out, or use a new name.")
        if not self.placement.accepts(matter):
            is_sealing = self.placement.partition == Partition.SEALED
            raise BadInputError(
                f"The matter “{key}” is in the {matter.partition} partition, and "
                + ("developers could already see it. " if is_sealing else "a matter stays in one. ")
                + "Import the record there, or leave it out."
            )
        return matter

    @cached_property
    def _new_matter(self) -> list[Any]:
        """Its columns in order, from which a model is made three times as quickly as by name."""
        matter = self.placement.new_matter(self.actor.project_id, self.grouping.matter_kind)
        return [getattr(matter, field.attname) for field in Matter._meta.concrete_fields]

    def _is_new_version(self, line: RecordLine, matter: Matter, earlier: Record | Arrival) -> bool:
        """False if nothing has changed."""
        if earlier.matter.key != matter.key:  # the rest may be sealed, so say nothing of it
            raise BadInputError(
                f"The record “{line.id}” already exists in another matter. "
                "Group it as before, or give this one a new id."
            )
        old = earlier if isinstance(earlier, Record) else earlier.line
        changed = [name for name in CONTENT if getattr(old, name) != getattr(line, name)]
        if not changed:
            return False
        was_here = isinstance(old, Record) and old.created_at < self.started and not old.synthetic
        if not (was_here and self.new_version):
            raise BadInputError(
                f"The record “{line.id}” already exists with another {changed[0]}. Give this "
                f"one a new id{', or import it as a new version' if was_here else ''}."
            )
        return True

    def _tie(
        self, matter: Matter, name: str, tied: dict[str, Matter], copies: list[Matter]
    ) -> list[tuple[Matter, str]]:
        self._place(matter, tied.get(name), copies)
        ties = []
        if name:
            tied.setdefault(name, matter)
            ties.append((matter, name))
        if other := next((each for each in copies if each.key != matter.key), None):
            ties += [(each, Tie.COPIES + other.key) for each in (matter, *copies)]
        return ties

    def _place(self, matter: Matter, tied: Matter | None, copies: list[Matter]) -> None:
        """The messages name no other matter and quote no text: either may be sealed."""
        others = [tied, *copies] if tied else copies
        settled = self.placement.partition_of(matter)
        for other in others:
            partition = self.placement.partition_of(other)
            if settled and partition and partition != settled:
                cause = (
                    f"Its “{self.grouping.tie_by}” ties it to a matter"
                    if other is tied
                    else "The same text, or nearly, is already"
                )
                raise BadInputError(
                    f"{cause} in the {partition} partition, so it cannot go in the {settled} one. "
                    "Leave it out."
                )
            settled = settled or partition
        self.placement.join(matter, others)

    def _tied(self, names: set[str]) -> dict[str, Matter]:
        """One matter for each name: the others lie in the same partition."""
        self.found_ties |= bool(names)
        ties = Tie.objects.filter(project=self.actor.project, name__in=names)
        return {tie.name: tie.matter for tie in ties.distinct("name").select_related("matter")}

    def _lookalikes(self, lines: list[RecordLine]) -> Lookalikes | None:
        project_id, partition = self.actor.project_id, self.placement.partition
        texts = [line.text for line in lines]
        if isinstance(self.placement, DrawnPlacement):
            return Lookalikes(project_id, texts)
        return Lookalikes(project_id, texts, ignoring=partition) if self._is_split else None

    @cached_property
    def _is_split(self) -> bool:
        others = [each for each in Partition if each != self.placement.partition]
        return Matter.objects.filter(project=self.actor.project, partition__in=others).exists()

    def _save(self, new: list[Arrival], ties: list[tuple[Matter, str]]) -> list[int]:
        blank = blank_row(Record) | {"project_id": self.actor.project_id}
        rows = [blank | arrival.columns() for arrival in new]
        ids, files, table = copy_in(Record, rows), [], Record._meta.label_lower
        for record_id, row, (line, matter, _) in zip(ids, rows, new, strict=True):
            row["id"] = record_id
            self.coverage.add_digest(table, record_id, row_digest(row))
            if file := line.original:
                files.append(self.shelf.keep(matter, record_id, file))
        self.coverage.add(Original.objects.bulk_create(files))
        Tie.objects.bulk_create(
            (Tie(project=self.actor.project, matter=matter, name=name) for matter, name in ties),
            ignore_conflicts=True,
        )
        return ids


def _save_matters(matters: list[Matter]) -> None:
    columns = list(blank_row(Matter))
    rows = [{column: getattr(matter, column) for column in columns} for matter in matters]
    for matter, matter_id in zip(matters, copy_in(Matter, rows), strict=True):
        matter.pk = matter_id


def _warnings(line: RecordLine) -> list[str]:
    if not (file := line.original):
        return []
    unread = line.metadata.get("unread_attachments", {})
    warnings = [f"the attachment “{name}” was not read: {why}" for name, why in unread.items()]
    if scanned := len(file.scanned_pages):
        what = "it is a scan" if scanned == len(file.page_starts) else "it holds scans or pictures"
        warnings.append(
            f"{what} ({scanned:,} of {len(file.page_starts):,} pages); text read by OCR may "
            "differ from the page, so no quote in this record is called a misquote"
        )
    return warnings
