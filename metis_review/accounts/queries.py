from django.db.models import QuerySet

from metis_review.accounts.models import Invitation, Membership, Project


def team(project: Project) -> QuerySet[Membership]:
    """The people who can act in the project today."""
    members = Membership.objects.filter(project=project, active=True, user__is_active=True)
    return members.select_related("user", "project").order_by("user__username")


def members(project: Project) -> QuerySet[Membership]:
    """Everyone who is or was in the project, the active first."""
    everyone = Membership.objects.filter(project=project).select_related("user", "project")
    return everyone.order_by("-active", "user__username")


def usernames(project: Project) -> dict[int, str]:
    return dict(members(project).values_list("user_id", "user__username"))


def open_invitations(project: Project) -> QuerySet[Invitation]:
    """Neither accepted nor revoked, though perhaps expired."""
    invitations = Invitation.objects.filter(project=project, closed_at=None)
    return invitations.select_related("invited_by__user", "invited_by__project").order_by("-id")
