"""One import of records, batch by batch. It runs in custody, under the import lock."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.formats.lines import RecordLine, Rejection
from metis_review.ledger.coverage import Coverage
from metis_review.records.access import walled_matters
from metis_review.records.duplicates import Lookalikes
from metis_review.records.grouping import Grouping
from metis_review.records.importing import MOST_REJECTIONS, ImportReport
from metis_review.records.models import Matter, Original, Partition, Record, Tie
from metis_review.records.originals import Shelf
from metis_review.records.placement import DrawnPlacement, Placement

CONTENT = ("text", "title", "doc_type", "jurisdiction", "date", "source", "metadata")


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
        project, lines = self.actor.project, [line for _, line in batch]
        earlier = Record.objects.filter(project=project, key__in=[line.id for line in lines])
        known = {row.key: row for row in earlier.select_related("matter").order_by("version")}
        keys = {line.matter or line.id for line in lines}
        matters = {m.key: m for m in Matter.objects.filter(project=project, key__in=keys)}
        tied = self._tied({self.grouping.tie_of(line) for line in lines} - {""})
        lookalikes = self._lookalikes(lines)

        new: list[tuple[Record, RecordLine]] = []
        ties: list[tuple[Matter, str]] = []
        for position, (where, line) in enumerate(batch):
            with report.line(where):
                matter = self._matter(matters, line.matter or line.id)
                record = self._unless_unchanged(line, matter, known.get(line.id))
                tie = self.grouping.tie_of(line)
                copies = lookalikes.of(position) if lookalikes and record else []
                self._place(matter, tied.get(tie), copies)
                matters[matter.key] = matter
                if tie:
                    tied.setdefault(tie, matter)
                    ties.append((matter, tie))
                if other := next((m for m in copies if m.key != matter.key), None):
                    ties += [(m, Tie.COPIES + other.key) for m in (matter, *copies)]
                if record is None:
                    report.unchanged += 1
                    continue
                known[line.id] = record
                new.append((record, line))
                if lookalikes:
                    lookalikes.add(position, record)
                if len(report.warnings) < MOST_REJECTIONS:
                    report.warnings += [Rejection(where, text) for text in _warnings(line)]

        Matter.objects.bulk_create(matter for matter in matters.values() if matter.pk is None)
        self._save(new, ties)
        if lookalikes:
            lookalikes.save()
        report.added += len(new)

    def _matter(self, matters: dict[str, Matter], key: str) -> Matter:
        matter = matters.get(key) or self.placement.new_matter(
            Matter(project_id=self.actor.project_id, key=key, kind=self.grouping.matter_kind)
        )
        if matter.pk in walled_matters(self.actor):
            raise BadInputError(f"You are screened from the matter “{key}”.")
        if not self.placement.accepts(matter):
            is_sealing = self.placement.partition == Partition.SEALED
            raise BadInputError(
                f"The matter “{key}” is in the {matter.partition} partition, and "
                + ("developers could already see it. " if is_sealing else "a matter stays in one. ")
                + "Import the record there, or leave it out."
            )
        return matter

    def _unless_unchanged(
        self, line: RecordLine, matter: Matter, earlier: Record | None
    ) -> Record | None:
        content = {name: getattr(line, name) for name in CONTENT}
        if earlier:
            if earlier.matter.key != matter.key:  # the rest may be sealed, so say nothing of it
                raise BadInputError(
                    f"The record “{line.id}” already exists in another matter. "
                    "Group it as before, or give this one a new id."
                )
            changed = [name for name, value in content.items() if getattr(earlier, name) != value]
            if not changed:
                return None
            is_repeated = earlier.created_at >= self.started
            if is_repeated or earlier.synthetic or not self.new_version:
                raise BadInputError(
                    f"The record “{line.id}” already exists with another {changed[0]}. Give this "
                    f"one a new id{'' if is_repeated else ', or import it as a new version'}."
                )
            content |= {"supersedes": earlier, "version": earlier.version + 1}
        if file := line.original:
            content["page_starts"] = list(file.page_starts) or None
            content["scanned_pages"] = list(file.scanned_pages) or None
        return Record(project_id=matter.project_id, matter=matter, key=line.id, **content)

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

    def _save(self, new: list[tuple[Record, RecordLine]], ties: list[tuple[Matter, str]]) -> None:
        self.coverage.add(Record.objects.bulk_create(record for record, _ in new))
        files = [self.shelf.keep(record, line.original) for record, line in new if line.original]
        self.coverage.add(Original.objects.bulk_create(files))
        Tie.objects.bulk_create(
            (Tie(project=self.actor.project, matter=matter, name=name) for matter, name in ties),
            ignore_conflicts=True,
        )


def _warnings(line: RecordLine) -> list[str]:
    if not (file := line.original):
        return []
    unread = line.metadata.get("unread_attachments", {})
    warnings = [f"the attachment “{name}” was not read: {why}" for name, why in unread.items()]
    if file.scanned_pages:
        warnings.append(
            f"it is a scan ({len(file.scanned_pages):,} of {len(file.page_starts):,} pages); "
            "text read by OCR may differ from the page"
        )
    return warnings
