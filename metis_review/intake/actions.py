"""An upload's steps: begin, receive each file, survey, import; or cancel at any point."""

from collections.abc import Collection
from dataclasses import asdict
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Sum

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.kinds import STREAMED
from metis_review.formats.problems import naming
from metis_review.formats.storable import fault_in
from metis_review.intake import files
from metis_review.intake.access import require_kind
from metis_review.intake.models import Upload, UploadedFile
from metis_review.ledger.recording import action, record
from metis_review.records.models import Partition
from metis_review.records.placement import Draw
from metis_review.rules.authority import Action
from metis_review.work.actions import owe

State = Upload.State
LONGEST_PATH = 1000
MOVED_ON = "This import has moved on since you opened the page."


@action
def begin(
    actor: Actor,
    kind: Upload.Kind,
    partition: Partition = Partition.DEVELOPMENT,
    draw: Draw | None = None,
    *,
    candidate: str = "",
) -> Upload:
    """`candidate` is suggested later, when the form asks whose answers these are."""
    require_kind(actor, kind)
    if draw:
        actor.require(Action.SEAL)
    upload = Upload.objects.create(
        project=actor.project,
        author=actor.reviewer,
        kind=kind.value,
        partition=partition.value,
        sealing=asdict(draw) if draw else None,
        choices={"typed": {"candidate": candidate}} if candidate else {},
    )
    record(actor, "upload.begun", upload, (), **{kind.value: True})
    return upload


def receive(upload: Upload, number: int, path: str, stream: IO[bytes], size: int) -> None:
    """The limits are checked before a byte is read. Sending a number again replaces its file."""
    if upload.state != State.RECEIVING:
        raise BadInputError(MOVED_ON)
    if number >= limits.FILES:
        raise BadInputError(f"That is more than {limits.FILES:,} files. Import them in parts.")
    with naming(path[:LONGEST_PATH]):
        if not 0 < len(path) <= LONGEST_PATH or fault_in(path):
            raise BadInputError("its name is too long or cannot be stored; rename it")
        is_streamed = PurePosixPath(path).suffix.lower() in STREAMED
        limits.check_size(size, limits.UPLOAD_BYTES if is_streamed else limits.FILE_BYTES)
    _note_file(upload, number, path, size, files.store(upload, stream, size))


@action
def _note_file(upload: Upload, number: int, path: str, size: int, stored_as: str) -> None:
    if not Upload.objects.select_for_update().filter(pk=upload.pk, state=State.RECEIVING):
        default_storage.delete(stored_as)
        raise BadInputError(MOVED_ON)
    columns = {"path": path, "size": size, "stored_as": stored_as}
    UploadedFile.objects.update_or_create(upload=upload, number=number, defaults=columns)


@action
def finish_receiving(upload: Upload, count: int) -> None:
    paths = list(upload.files.values_list("path", flat=True))
    if not paths or len(paths) != count:
        raise BadInputError(f"Only {len(paths):,} of {count:,} files arrived. Send them again.")
    name = files.name_for(paths)
    with naming(name):
        limits.check_size(upload.files.aggregate(all=Sum("size"))["all"], limits.UPLOAD_BYTES)
    _advance(upload, State.RECEIVING, State.SURVEYING, "survey", name=name)


@action
def choose_sheet(upload: Upload, sheet: str) -> None:
    _advance(upload, State.READY, State.SURVEYING, "survey", sheet=sheet, choices={})


@action
def start_import(actor: Actor, upload: Upload, choices: dict[str, Any]) -> None:
    require_kind(actor, Upload.Kind(upload.kind))
    table, sheet = upload.survey.table, upload.sheet
    if table and table.sheets and upload.survey.tables == 1:
        sheet = table.sheets[0]  # the one that was shown
    _advance(upload, State.READY, State.IMPORTING, "import", choices=choices, sheet=sheet)


@action
def cancel(actor: Actor, upload: Upload) -> None:
    """An import that is under way notices, and takes back all that it stored."""
    if not move(upload, Upload.UNFINISHED, State.CANCELLED):
        raise BadInputError("This import has already ended.")
    record(actor, "upload.cancelled", upload)


@action
def move(upload: Upload, sources: Collection[State], state: State, **columns: Any) -> bool:
    """False if the upload was in none of those states. An end erases its files and preview."""
    ends = state not in Upload.UNFINISHED
    columns |= {"contents": {}} if ends else {}
    moved = Upload.objects.filter(pk=upload.pk, state__in=sources).update(state=state, **columns)
    if moved and ends:
        upload.files.all().delete()
        transaction.on_commit(partial(files.discard, upload))
    return bool(moved)


def _advance(upload: Upload, source: State, state: State, work: str, **columns: Any) -> None:
    if not move(upload, [source], state, problem="", report={}, **columns):
        raise BadInputError(MOVED_ON)
    owe(upload.project_id, work, upload_id=upload.pk)
