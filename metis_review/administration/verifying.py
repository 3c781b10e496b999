"""Verifying a project's chain on the worker."""

from contextlib import suppress

from django.core.cache import cache
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.ledger.models import ChainCheck
from metis_review.ledger.queries import running_check
from metis_review.ledger.recording import action, record
from metis_review.ledger.verification import Verification, verify
from metis_review.rules.authority import Action
from metis_review.work.actions import owe


class CancelledError(Exception):
    pass


@action
def start_check(actor: Actor) -> None:
    actor.require(Action.READ_LEDGER)
    check, new = ChainCheck.objects.get_or_create(project_id=actor.project_id, finished_at=None)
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
        cache.set(_progress_key(check_id), done)

    with suppress(CancelledError):
        _finish(actor, check_id, verify(actor.project_id, report))


def entries_checked(check: ChainCheck) -> int:
    return int(cache.get(_progress_key(check.pk), 0))


@action
def _finish(actor: Actor, check_id: int, result: Verification) -> None:
    check = running_check(actor.project_id).filter(pk=check_id)
    if check.update(finished_at=timezone.now(), entries=result.entries, problems=result.problems):
        what = "verification.passed" if result.ok else "verification.failed"
        record(actor, what, actor.project, entries=result.entries)


def _progress_key(check_id: int) -> str:
    return f"chain-check-{check_id}"
