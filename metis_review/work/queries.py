from django.db.models import QuerySet

from metis_review.work.models import OwedWork


def outstanding(project_id: int) -> QuerySet[OwedWork]:
    """Work that is waiting, running or about to be tried again."""
    return OwedWork.objects.filter(project_id=project_id, failed=False)


def failed(project_id: int) -> QuerySet[OwedWork]:
    """Work that has been given up until someone retries it."""
    return OwedWork.objects.filter(project_id=project_id, failed=True)
