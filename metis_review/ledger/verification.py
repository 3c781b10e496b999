from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from django.apps import apps
from more_itertools import chunked

from metis_review.database.custody import custody
from metis_review.ledger.coverage import Coverage
from metis_review.ledger.digests import digest
from metis_review.ledger.models import Entry

BATCH = 1000
MOST_PROBLEMS = 20


@dataclass
class Verification:
    entries: int = 0
    problems: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.problems

    def note(self, entry: Entry, problem: str) -> None:
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(f"Project {entry.project_id}, entry {entry.sequence}: {problem}.")


def verify(
    project_id: int | None = None, progress: Callable[[int], None] | None = None
) -> Verification:
    """Check each link of the chain, and each row that an entry vouches for."""
    entries = Entry.objects.order_by("project_id", "sequence")
    if project_id is not None:
        entries = entries.filter(project_id=project_id)
    result = Verification()
    heads: dict[int, tuple[int, str]] = {}
    with custody():  # only digests of sealed rows are compared; none of their content leaves
        for batch in chunked(entries.iterator(BATCH), BATCH):
            if progress:
                progress(result.entries)
            stored = _stored_digests(batch)
            for entry in batch:
                result.entries += 1
                if heads.get(entry.project_id, (0, "")) != (entry.sequence - 1, entry.previous):
                    result.note(entry, "it does not follow the entry before it")
                if digest(entry.content()) != entry.hash:
                    result.note(entry, "it was changed")
                elif _covers_now(entry, stored) != entry.covers:
                    result.note(entry, f"a row written by “{entry.action}” was changed or removed")
                heads[entry.project_id] = (entry.sequence, entry.hash)
    return result


def _covered_rows(entry: Entry) -> Iterator[tuple[str, int]]:
    for part in entry.covers:
        for first, last in part["ids"]:
            yield from ((part["table"], row_id) for row_id in range(first, last + 1))


def _stored_digests(entries: list[Entry]) -> dict[tuple[str, int], str]:
    wanted = defaultdict(list)
    for entry in entries:
        if digest(entry.content()) == entry.hash:
            for table, row_id in _covered_rows(entry):
                wanted[table].append(row_id)
    return {
        (table, row.pk): row.digest()
        for table, ids in wanted.items()
        for some in chunked(ids, BATCH)
        for row in apps.get_model(table).objects.filter(pk__in=some)
    }


def _covers_now(entry: Entry, stored: dict[tuple[str, int], str]) -> list[dict[str, object]]:
    coverage = Coverage()
    for table, row_id in _covered_rows(entry):
        coverage.add_digest(table, row_id, stored.get((table, row_id), "missing"))
    return coverage.as_json()
