from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.http import Http404

from metis_review.accounts.actor import Actor, newest_salt
from metis_review.accounts.models import Membership, Project, User, Version
from metis_review.database.prepared import prepared
from metis_review.errors import BadInputError
from metis_review.rules.authority import Role


def access_project(user_id: int, slug: str) -> Actor:
    """To anyone but an active member, a project does not exist."""
    for member in _membership(user_id=user_id, slug=slug):
        actor = Actor.person(member)
        for kind in _versioned():
            if salt := getattr(member, kind.__name__):
                actor.in_force(kind, salt)
        return actor
    raise Http404


def _versioned() -> list[Any]:
    """The matrix, the policy and the rubric. Nearly every request needs all three."""
    return Version.__subclasses__()


@prepared
def _membership(*, user_id: int, slug: str) -> QuerySet[Membership]:
    active = Membership.objects.select_related("project").filter(active=True)
    kinds = _versioned()
    salts = {kind.__name__: Subquery(newest_salt(kind, OuterRef("project_id"))) for kind in kinds}
    return active.filter(user_id=user_id, project__slug=slug).annotate(**salts)


def may_found_projects(user: User) -> bool:
    """A founder is an admin, who chooses where records and keys go. So only admins may found."""
    as_admin = user.memberships.filter(active=True, roles__contains=[Role.ADMIN.value])
    return user.is_staff or as_admin.exists()


def access_as_operator(slug: str) -> Actor:
    try:
        return Actor.operator(Project.objects.get(slug=slug))
    except Project.DoesNotExist:
        known = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True))
        remedy = f"The projects are: {known}." if known else "Run `metis project create` first."
        raise BadInputError(f"There is no project “{slug}”. {remedy}") from None
