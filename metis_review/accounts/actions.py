from collections.abc import Callable, Collection, Iterable
from typing import Any

from allauth.account.models import EmailAddress
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import slug_re
from django.utils import timezone

from metis_review.accounts.actor import Actor, V
from metis_review.accounts.models import (
    MATRIX,
    AuthorityVersion,
    Membership,
    PolicyVersion,
    Project,
    User,
)
from metis_review.accounts.queries import team
from metis_review.database import locks
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.ledger.models import ActorKind
from metis_review.ledger.recording import action, record
from metis_review.rules.authority import DEFAULT_MATRIX, Action, Grant, Role, grants_held
from metis_review.rules.policy import Policy

LONGEST_SLUG = 50
WEEKLY_MINUTES = {Role.PARALEGAL: 600, Role.ATTORNEY: 180}


@action
def open_project(slug: str, name: str, by: Callable[[Project], Actor] = Actor.operator) -> Actor:
    """A project with the default matrix and policy. Returns whoever opened it."""
    if not slug_re.match(slug) or len(slug) > LONGEST_SLUG:
        raise BadInputError(
            f"“{slug}” cannot name a project: use up to {LONGEST_SLUG} letters, digits and hyphens."
        )
    project, created = Project.objects.get_or_create(slug=slug, defaults={"name": name or slug})
    if not created:
        raise BadInputError(f"There is already a project “{slug}”. Choose another name.")
    opener = by(project)
    record(opener, "project.created", project)
    set_authority(opener, DEFAULT_MATRIX, "The default matrix.")
    set_policy(opener, Policy(), "The default policy.")
    return opener


@action
def add_version(
    actor: Actor,
    kind: type[V],
    content: Any,
    reason: str,
    *,
    based_on: int | None = None,
    **columns: Any,
) -> V:
    """`based_on` is the version that the actor edited, so that nobody undoes another's change."""
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    versions = kind._default_manager.filter(project=actor.project)
    latest = versions.order_by("-number").values_list("number", flat=True).first() or 0
    if based_on not in (None, latest):
        raise BadInputError(
            f"Someone saved version {latest} while you were editing. Reload, and edit that one."
        )
    version = versions.create(
        project=actor.project,
        number=latest + 1,
        content=content,
        reason=reason,
        author_id=actor.user_id,
        **columns,
    )
    actor.forget(kind)
    noun = kind.__name__.removesuffix("Version").lower()
    record(actor, f"{noun}.approved", version, number=version.number)
    return version


@action
def set_authority(
    actor: Actor, grants: Iterable[Grant], reason: str, *, based_on: int | None = None
) -> AuthorityVersion:
    actor.require(Action.MANAGE_PEOPLE)
    grants = tuple(grants)
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    require_a_manager(actor, grants)
    content = MATRIX.dump_python(grants, mode="json", exclude_defaults=True)
    return add_version(actor, AuthorityVersion, content, reason, based_on=based_on)


@action
def set_policy(
    actor: Actor, policy: Policy, reason: str, *, based_on: int | None = None
) -> PolicyVersion:
    actor.require(Action.MANAGE_POLICY)
    content = policy.model_dump(mode="json")
    return add_version(actor, PolicyVersion, content, reason, based_on=based_on)


@action
def enrol(
    actor: Actor, name: str, roles: Collection[Role], password: str | None, email: str = ""
) -> Membership:
    """Only the operator may: an account serves every project, and this can set its password."""
    if actor.kind != ActorKind.OPERATOR:
        raise NotAllowedError("Only the machine's operator can set someone's password.")
    user = User.objects.filter(username__iexact=name).first() or User(username=name)
    if user.pk is None and password is None:
        raise BadInputError(f"“{name}” is new and needs a password. Add --password-stdin.")
    user.email, user.is_active = email or user.email, True
    save_account(actor, user, password)
    held = Membership.objects.filter(project=actor.project, user=user).values_list("roles")
    member = set_roles(actor, user, {*roles, *(Role(role) for (had,) in held for role in had)})
    if not member.active:
        set_active(actor, member, active=True)
    return member


@action
def save_account(actor: Actor, user: User, password: str | None) -> None:
    """The caller has checked that the actor may speak for this account."""
    what = "user.changed" if user.pk else "user.created"
    store_account(user, password)
    record(actor, what, user)


def store_account(user: User, password: str | None) -> None:
    try:
        if password is not None:
            validate_password(password, user)
        if password is not None or user.pk is None:
            user.set_password(password)
        user.full_clean()
    except ValidationError as error:
        raise BadInputError(f"Cannot save “{user.username}”. {' '.join(error.messages)}") from None
    user.save()


@action
def set_active(actor: Actor, member: Membership, *, active: bool) -> None:
    actor.require(Action.MANAGE_PEOPLE)
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    member.active = active
    member.deactivated_at = member.deactivated_at if active else timezone.now()
    member.save(update_fields=["active", "deactivated_at"])
    require_a_manager(actor)
    record(actor, "member.activated" if active else "member.deactivated", member)


@action
def set_roles(actor: Actor, user: User, roles: Collection[Role]) -> Membership:
    """The operator, or an accepted invitation, can add someone this way. An admin cannot."""
    actor.require(Action.MANAGE_PEOPLE)
    check_roles(roles)
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    member, new = Membership.objects.get_or_create(
        project=actor.project, user=user, defaults={"roles": []}
    )
    if new and actor.kind == ActorKind.PERSON:
        raise NotAllowedError("People join only by accepting an invitation.")
    member.roles = [role.value for role in Role if role in roles]
    usual_minutes = max(WEEKLY_MINUTES.get(role, 0) for role in roles)
    member.weekly_minutes = member.weekly_minutes or usual_minutes
    member.save()
    require_a_manager(actor)
    record(actor, "member.roles_set", member, (), user=user.pk, **dict.fromkeys(member.roles, True))
    return member


@action
def set_weekly_minutes(actor: Actor, member: Membership, minutes: int) -> None:
    actor.require(Action.MANAGE_PEOPLE)
    member.weekly_minutes = minutes
    member.save(update_fields=["weekly_minutes"])
    record(actor, "member.minutes_set", member, user=member.user_id, minutes=minutes)


@action
def set_own_email(user: User, email: str, *, wants_digest: bool) -> None:
    """Nobody else can: whoever reads that mail can reset the password."""
    user.email, user.wants_digest = email, wants_digest
    user.save(update_fields=["email", "wants_digest"])
    EmailAddress.objects.filter(user=user).exclude(email__iexact=email).delete()
    for member in user.memberships.select_related("project"):
        record(Actor.person(member), "user.changed", user)


def check_roles(roles: Collection[Role]) -> None:
    if not roles:
        raise BadInputError("Give the person at least one role.")
    if {Role.CUSTODIAN, Role.DEVELOPER} <= set(roles):
        raise BadInputError("A custodian cannot be a developer in the same project.")


def require_a_manager(actor: Actor, matrix: Iterable[Grant] | None = None) -> None:
    """No person may lock the team out. The operator can always let someone back in."""
    if actor.kind != ActorKind.PERSON:
        return
    actor.forget(AuthorityVersion)  # it may have changed while we waited for the lock
    grants = actor.authority.grants if matrix is None else matrix
    lasting = [g for g in grants if g.action == Action.MANAGE_PEOPLE and not g.valid_until]
    today = timezone.localdate()
    if not any(grants_held(lasting, member.person, today) for member in team(actor.project)):
        raise BadInputError(
            "That would leave nobody who may manage people. "
            "First give someone else that authority, with no end date."
        )
