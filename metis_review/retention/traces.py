"""What is left of a matter outside its own rows."""

from datetime import datetime
from typing import Any

from django.core.cache import cache
from django.core.files.storage import default_storage

from metis_review.accounts.actor import Actor
from metis_review.decisions.models import Decision
from metis_review.intake import actions as uploading
from metis_review.intake.models import Upload
from metis_review.records.models import PURGED, Matter, Original, Record
from metis_review.retention.rewriting import rewrite
from metis_review.rubrics.models import RubricVersion
from metis_review.rubrics.queries import rubric_versions
from metis_review.search.models import DecisionEntry, RecordEntry
from metis_review.work.models import OwedWork
from metis_review.work.queues import queue_for

NAMING_LINES = ("rejected", "warnings", "sentences")  # the parts of an import's report


def erase_originals(matter: Matter) -> None:
    """A project keeps each content once, so a file stays while another matter has it too."""
    originals = Original.objects.filter(project_id=matter.project_id)
    own = originals.filter(matter=matter).defer("scanned_boxes")
    others = originals.exclude(matter=matter).filter(sha256__in=own.values("sha256"))
    shared = set(others.values_list("sha256", flat=True))
    for original in own.exclude(sha256__in=shared):
        default_storage.delete(original.stored_as)


def erase_search_entries(matter: Matter) -> None:
    records = Record.objects.filter(matter=matter).values("pk")
    RecordEntry.objects.filter(pk__in=records).delete()
    decisions = Decision.objects.filter(record__in=records).values("pk")
    DecisionEntry.objects.filter(pk__in=decisions).delete()


def erase_examples(actor: Actor, matter: Matter) -> None:
    def without_them(version: RubricVersion) -> dict[str, Any]:
        fields = [
            field | {"examples": [e for e in field["examples"] if e["matter"] != matter.key]}
            for field in version.content["fields"]
        ]
        return {"content": version.content | {"fields": fields}}

    rewrite(actor, rubric_versions(actor), without_them)


def erase_uploads(actor: Actor, before: datetime) -> None:
    """Nothing says which matters an upload held, so all of the project's lose their words."""

    def without_names(upload: Upload) -> dict[str, Any]:
        counts = upload.report | {name: [] for name in NAMING_LINES if name in upload.report}
        return {"name": PURGED, "sheet": "", "problem": "", "report": counts}

    uploads = Upload.objects.filter(project=actor.project, created_at__lt=before)
    for upload in uploads.filter(state__in=Upload.UNFINISHED):
        uploading.cancel(actor, upload)
    rewrite(actor, uploads, without_names)


def erase_job_errors(actor: Actor) -> None:
    """A message that was written for people may name a record."""
    OwedWork.objects.filter(project_id=actor.project_id, error__contains=":").update(error=PURGED)


def forget_cached() -> None:
    """All but the counts of failed sign-ins. The cache has no way to list its keys."""
    redis = queue_for(background=False).connection
    for key in redis.scan_iter(cache.make_key("*"), count=1000):
        if b"allauth" not in key:
            redis.delete(key)
