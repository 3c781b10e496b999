from django.db.models import QuerySet

from metis_review.accounts.models import Membership, Project


def team(project: Project) -> QuerySet[Membership]:
    """The people who can act in the project today."""
    members = Membership.objects.filter(project=project, active=True, user__is_active=True)
    return members.select_related("user", "project").order_by("user__username")
