from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.apps import apps
from more_itertools import chunked, map_reduce

from metis_review.database.custody import custody
from metis_review.ledger import checkpoints, erasures
from metis_review.ledger.coverage import Coverage
from metis_review.ledger.digests import digest
from metis_review.ledger.models import Entry, Head
from metis_review.ledger.unvouched import Unvouched
from metis_review.manifests.envelopes import RejectedError
from metis_review.manifests.key_store import KeyStore

BATCH = 1000
MOST_PROBLEMS = 20

Keys = Collection[Ed25519PublicKey]
Digests = dict[str, dict[int, str]]  # by table, then id


@dataclass
class Verification:
    entries: int = 0
    anchored: int = 0  # how many of them a checkpoint reaches
    problems: list[str] = field(default_factory=list)
    heads: dict[int, Head] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return not self.problems

    def head(self, project_id: int) -> Head:
        return self.heads.get(project_id) or Head(project_id, 0, "")

    def note(self, problem: str) -> None:
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(problem)


def verify(
    project_id: int | None = None,
    progress: Callable[[int], None] | None = None,
    *,
    files: Iterable[Path] = (),
    against: Iterable[Head] = (),
    keys: Keys | None = None,
) -> Verification:
    """Check each link of the chain, each row of evidence against its entry, and the checkpoints.

    Those in the home always count. `files` are more of them, and `against` some already read.
    """
    result = Verification()
    files = [*checkpoints.kept(), *files]
    keys = KeyStore.current().public_keys() if keys is None else keys
    signed = {*against, *_heads_in(files, keys, result)}
    entries = Entry.objects.order_by("project_id", "sequence")
    if project_id is not None:
        entries = entries.filter(project_id=project_id)
        signed = {head for head in signed if head.project == project_id}
    anchors = map_reduce(signed, lambda head: (head.project, head.sequence), lambda h: h.hash)
    with custody():  # only digests of sealed rows are compared; none of their content leaves
        unvouched = Unvouched(project_id)
        for batch in chunked(entries.iterator(BATCH), BATCH):
            if progress:
                progress(result.entries)
            stored = _stored_digests(batch, keys)
            for entry in batch:
                anchor = anchors.get((entry.project_id, entry.sequence), [])
                for fault in _faults(entry, result.head(entry.project_id), stored, anchor):
                    result.note(f"Project {entry.project_id}, entry {entry.sequence}: {fault}.")
                if result.ok:
                    unvouched.strike_off(entry)
                result.entries += 1
                result.heads[entry.project_id] = Head(entry.project_id, entry.sequence, entry.hash)
    for project, length in dict(sorted(anchors)).items():
        found = result.head(project).sequence
        result.anchored += min(length, found)
        if found < length:
            result.note(
                f"Project {project}: the ledger was cut off. "
                f"It ends at entry {found:,}, and a checkpoint saw entry {length:,}."
            )
    if result.ok:  # a broken chain leaves rows over too, and has been reported
        for problem in unvouched.problems():
            result.note(problem)
    return result


def _heads_in(files: Iterable[Path], keys: Keys, result: Verification) -> Iterator[Head]:
    for file in files:
        with file.open("rb") as stream:
            try:
                yield from checkpoints.read(stream.read(checkpoints.MAX_BYTES), keys)
            except RejectedError as error:
                result.note(f"The checkpoint {file.name} is rejected. {error}")


def _faults(entry: Entry, before: Head, stored: Digests, anchor: list[str]) -> Iterator[str]:
    if (before.sequence, before.hash) != (entry.sequence - 1, entry.previous):
        yield "it does not follow the entry before it"
    if digest(entry.content()) != entry.hash:
        yield "it was changed"
    elif _covers_now(entry, stored) != entry.covers:
        yield f"a row written by “{entry.action}” was changed or removed"
    if any(signed != entry.hash for signed in anchor):
        yield "it differs from a checkpoint, so the ledger was rewritten here or earlier"


def _covered_rows(entry: Entry) -> Iterator[tuple[str, int]]:
    for part in entry.covers:
        for first, last in part["ids"]:
            yield from ((part["table"], row_id) for row_id in range(first, last + 1))


def _stored_digests(entries: list[Entry], keys: Keys) -> Digests:
    wanted = defaultdict(list)
    for entry in entries:
        if digest(entry.content()) == entry.hash:
            for table, row_id in _covered_rows(entry):
                wanted[table].append(row_id)
    stored: Digests = defaultdict(dict)
    for table, ids in wanted.items():
        for some in chunked(ids, BATCH):
            rows = apps.get_model(table).objects.filter(pk__in=some)
            now = dict.fromkeys(some, erasures.MISSING) | {row.pk: row.digest() for row in rows}
            stored[table] |= erasures.as_first_written(table, now, keys)
    return stored


def _covers_now(entry: Entry, stored: Digests) -> list[dict[str, object]]:
    coverage = Coverage()
    for table, row_id in _covered_rows(entry):
        coverage.add_digest(table, row_id, stored[table][row_id])
    return coverage.as_json()
