"""The controller follows the ledger, so that no reviewer's request has to wait for it."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from metis_review.accounts.models import Project
from metis_review.escalations.models import Cursor, Inquiry
from metis_review.escalations.queries import UNDER_WAY, behind
from metis_review.ledger.recording import action
from metis_review.work.actions import owe
from metis_review.work.models import OwedWork

WORK = "escalate"
QUIET_AT_MOST = timedelta(minutes=15)


def wake(project_id: int | None = None) -> bool:
    """Owes a pass wherever the ledger has moved on, and says whether it did."""
    return _owe_passes(behind().filter(pk=project_id) if project_id else behind())


def wake_the_quiet() -> None:
    """A review falls overdue, and a decision expires, without any entry in the ledger."""
    quiet = Cursor.objects.filter(advanced_at__lt=timezone.now() - QUIET_AT_MOST)
    busy = Inquiry.objects.filter(UNDER_WAY, project=OuterRef("pk"))
    _owe_passes(Project.objects.filter(Exists(busy), pk__in=quiet.values("project")))


@action
def _owe_passes(projects: QuerySet[Project]) -> bool:
    owed = OwedWork.objects.filter(project_id=OuterRef("pk"), kind=WORK)
    waiting = list(projects.exclude(Exists(owed)).values_list("pk", flat=True))
    for project_id in waiting:
        owe(project_id, WORK)
    return bool(waiting)
