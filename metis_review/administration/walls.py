"""Ethical walls. An admin keeps those on ordinary matters, and a custodian those on sealed ones."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db.models import QuerySet

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership
from metis_review.administration.membership import take_back_work
from metis_review.database import locks
from metis_review.database.custody import custody
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.records.models import Matter, Partition, Wall, WallChange
from metis_review.reports.who_can import who_can
from metis_review.rules.authority import Action


@contextmanager
def matters_kept_by(
    actor: Actor, ordinary: Action = Action.MANAGE_PEOPLE
) -> Iterator[QuerySet[Matter]]:
    """The matters whose walls this person keeps. Read them inside the block."""
    matters = Matter.objects.filter(project=actor.project)
    if not actor.may(ordinary):
        actor.require(Action.SEAL)
        matters = matters.filter(partition=Partition.SEALED)
    with custody() if actor.may(Action.SEAL) else nullcontext():
        yield matters


@action
def screen(actor: Actor, member: Membership, matter_key: str, reason: str) -> None:
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    with matters_kept_by(actor) as matters:
        matter = matters.filter(key=matter_key).first()
        if matter is None:
            raise BadInputError(
                f"You keep the walls of no matter “{matter_key}”. Choose one from the list. "
                "A sealed matter needs a custodian, and any other an admin."
            )
        wall, new = Wall.objects.get_or_create({"reason": reason}, member=member, matter=matter)
        if not new:
            raise BadInputError(f"{member.user.username} is already screened from that matter.")
        _record(actor, wall, reason, lifted=False)
    take_back_work(member)


@action
def lift(actor: Actor, wall_id: int, reason: str) -> None:
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    with matters_kept_by(actor) as matters:
        wall = Wall.objects.filter(pk=wall_id, matter__in=matters).first()
        if wall is None:
            raise BadInputError("That wall has already been lifted.")
        if wall.member == actor.member:
            _leave_to_a_colleague(actor, wall.matter)
        _record(actor, wall, reason, lifted=True)
        wall.delete()


def _leave_to_a_colleague(actor: Actor, matter: Matter) -> None:
    keeping = Action.SEAL if matter.partition == Partition.SEALED else Action.MANAGE_PEOPLE
    if others := sorted(set(who_can(actor, keeping)) - {actor.reviewer.user.username}):
        raise BadInputError(f"You cannot lift your own wall. Ask {' or '.join(others)}.")


def _record(actor: Actor, wall: Wall, reason: str, *, lifted: bool) -> None:
    if not reason.strip():
        raise BadInputError("Give a reason.")
    change = WallChange.objects.create(
        project=actor.project,
        matter_id=wall.matter_id,
        member=wall.member,
        lifted=lifted,
        reason=reason,
        author_id=actor.user_id,
    )
    what = "wall.lifted" if lifted else "wall.raised"
    record(actor, what, change, user=wall.member.user_id, matter=wall.matter_id)
