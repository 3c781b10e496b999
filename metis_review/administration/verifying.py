"""Verifying a project's chain on the worker, and signing checkpoints of it."""

import time
from contextlib import suppress

from django.utils import timezone

from metis_review import caching
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Project
from metis_review.errors import BadInputError
from metis_review.ledger import checkpoints
from metis_review.ledger.models import ChainCheck, Entry, Head
from metis_review.ledger.queries import head, running_check
from metis_review.ledger.recording import action, record
from metis_review.ledger.verification import Verification, verify
from metis_review.manifests.envelopes import RejectedError
from metis_review.manifests.key_store import KeyStore
from metis_review.manifests.keys import key_id
from metis_review.rules.authority import Action
from metis_review.work.actions import owe

CHECKPOINT_SECONDS = 3600


class CancelledError(Exception):
    pass


@action
def start_check(actor: Actor, checkpoint: bytes | None = None) -> None:
    actor.require(Action.READ_LEDGER)
    against = [] if checkpoint is None else _heads_for(actor, checkpoint)
    check, new = ChainCheck.objects.get_or_create(
        {"against": against}, project_id=actor.project_id, finished_at=None
    )
    if against and not new:
        raise BadInputError("A verification is under way. Send the checkpoint when it has ended.")
    if new:
        owe(actor.project_id, "check_chain", background=True, check_id=check.pk)
        record(actor, "verification.started", actor.project)


@action
def cancel_check(actor: Actor) -> None:
    actor.require(Action.READ_LEDGER)
    if running_check(actor.project_id).delete()[0]:
        record(actor, "verification.cancelled", actor.project)


def check_chain(actor: Actor, check_id: int) -> None:
    def report(done: int) -> None:
        if not running_check(actor.project_id).filter(pk=check_id).exists():
            raise CancelledError
        # Verifying is one long transaction, so a row's progress would not show until its end.
        caching.note(_progress_key(check_id), done)

    if check := running_check(actor.project_id).filter(pk=check_id).first():
        against = [Head(*each) for each in check.against]
        with suppress(CancelledError):
            _finish(actor, check_id, verify(actor.project_id, report, against=against))


def keep_checkpoint() -> None:
    """At most one an hour, if a chain has grown. The earlier ones stay, and still count."""
    kept = checkpoints.kept()
    signed_at = kept[-1].stat().st_mtime if kept else 0
    if time.time() - signed_at < CHECKPOINT_SECONDS:
        return
    newest = Entry.objects.order_by("id").values_list("at", flat=True).last()
    if newest and newest.timestamp() > signed_at:
        heads = map(head, Project.objects.values_list("pk", flat=True))
        checkpoints.keep(checkpoints.sign(each for each in heads if each.sequence))


@action
def rotate_key() -> str:
    for project in Project.objects.all():
        record(Actor.operator(project), "key.rotated", project)
    return key_id(KeyStore.current().rotate())


def entries_checked(check: ChainCheck) -> int:
    return caching.recall(_progress_key(check.pk), 0)


@action
def _finish(actor: Actor, check_id: int, result: Verification) -> None:
    check = running_check(actor.project_id).filter(pk=check_id)
    if check.update(
        finished_at=timezone.now(),
        entries=result.entries,
        anchored=result.anchored,
        problems=result.problems,
        checkpoint=checkpoints.sign(result.heads.values()).decode() if result.ok else "",
    ):
        what = "verification.passed" if result.ok else "verification.failed"
        record(actor, what, actor.project, entries=result.entries)


def _heads_for(actor: Actor, checkpoint: bytes) -> list[Head]:
    try:
        heads = checkpoints.read(checkpoint, KeyStore.current().public_keys())
    except RejectedError as error:
        raise BadInputError(f"That checkpoint is rejected. {error}") from None
    if ours := [each for each in heads if each.project == actor.project_id]:
        return ours
    raise BadInputError("That checkpoint says nothing of this project. Choose another.")


def _progress_key(check_id: int) -> str:
    return f"chain-check-{check_id}"
