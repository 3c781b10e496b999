"""Which records a run covers, and which others an agent may read beside one of them."""

from django.db.models import QuerySet

from metis_review.records.models import Record
from metis_review.records.queries import superseded
from metis_review.runs.models import Run
from pipeline.contracts import Document


def records_of(run: Run) -> QuerySet[Record]:
    records = Record.objects.filter(project_id=run.project_id)
    if run.cases:
        return records.filter(
            pk__in={record_id for record_id, _ in run.cases}, matter__purged=False
        )
    records = records.filter(pk__lte=run.last_record_id).exclude(superseded("pk"))
    return records if run.variants else records.filter(synthetic=False)


def matter_records(project_id: int, document: Document) -> list[Document]:
    """The matter's real records. A variant takes its parents' place, which would give it away."""
    versions = Record.objects.filter(project_id=project_id, key=document.id)
    subject = versions.defer("text").latest("version")
    others = Record.objects.filter(matter_id=subject.matter_id, synthetic=False)
    others = others.exclude(superseded("pk")).exclude(key__in=subject.other_parents)
    others = others.exclude(pk=subject.real_id).select_related("matter").order_by("id")
    return [record.document() for record in others]
