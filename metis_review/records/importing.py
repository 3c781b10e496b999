"""What every import shares: batches, a report, and all or nothing."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from more_itertools import chunked, constrained_batches

from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.formats.lines import L, Lines, RecordLine, Rejection
from metis_review.rubrics.queries import current_rubric
from metis_review.work.actions import BULK, owe_many

BATCH_LINES = 1000
BATCH_CHARACTERS = 20_000_000
MOST_REJECTIONS = 1000
CASES_PER_JOB = 200


@dataclass
class ImportReport:
    added: int = 0
    unchanged: int = 0
    rejected: list[Rejection] = field(default_factory=list)
    warnings: list[Rejection] = field(default_factory=list)  # about lines that were imported
    sealed: dict[str, int] = field(default_factory=dict)  # after a draw: matters, of, seed

    @contextmanager
    def line(self, where: str) -> Iterator[None]:
        """Bad input inside the block rejects this line, and the import reads on."""
        try:
            yield
        except BadInputError as error:
            self.rejected.append(Rejection(where, str(error)))

    def sentences(self) -> list[str]:
        said = [
            f"Added {self.added:,}, unchanged {self.unchanged:,}, rejected {len(self.rejected):,}."
        ]
        sealed = "Sealed {matters:,} of {of:,} new matters, with the seed {seed}."
        return [*said, sealed.format(**self.sealed)] if self.sealed else said

    def as_json(self) -> dict[str, Any]:
        rejected = [rejection._asdict() for rejection in self.rejected]
        extras = {"warnings": [each._asdict() for each in self.warnings], "sealed": self.sealed}
        always = {"added": self.added, "unchanged": self.unchanged, "rejected": rejected}
        return always | {name: value for name, value in extras.items() if value}


class ImportRefusedError(BadInputError):
    """Some lines were bad, so none was imported."""

    def __init__(self, rejected: list[Rejection]) -> None:
        self.report = ImportReport(rejected=rejected)
        super().__init__(f"Nothing was imported. {rejected[0].where}: {rejected[0].reason}")


def import_in_batches(
    project_id: int,
    lines: Lines[L],
    store: Callable[[list[tuple[str, L]], ImportReport], None],
    *,
    skip_rejected: bool,
) -> ImportReport:
    """Call inside an action: raising at the end takes back every batch that was stored."""
    locks.take(locks.Lock.IMPORT, project_id)
    report = ImportReport()
    for batch in constrained_batches(lines, BATCH_CHARACTERS, BATCH_LINES, _size, strict=False):
        known = len(report.rejected)
        report.rejected += [item for item in batch if isinstance(item, Rejection)]
        store([item for item in batch if not isinstance(item, Rejection)], report)
        order = {item[0]: position for position, item in enumerate(batch)}
        report.rejected[known:] = sorted(report.rejected[known:], key=lambda r: order[r.where])
        if len(report.rejected) >= MOST_REJECTIONS and not skip_rejected:
            break
    if report.rejected and not skip_rejected:
        raise ImportRefusedError(report.rejected)
    return report


def owe_examination(actor: Actor, record_ids: Collection[int]) -> None:
    """Something new is known about these records' cases, so the worker looks at them again."""
    jobs = ({"record_ids": some} for some in chunked(sorted(record_ids), records_per_job(actor)))
    owe_many(actor.project_id, "examine", jobs, background=len(record_ids) > BULK)


def records_per_job(actor: Actor) -> int:
    return max(1, CASES_PER_JOB // len(current_rubric(actor).rubric.fields))


def _size(item: tuple[str, Any]) -> int:
    return len(item[1].text) if isinstance(item[1], RecordLine) else 0
