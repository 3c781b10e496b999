from functools import cached_property
from typing import TYPE_CHECKING

from django.db import models

from metis_review.accounts.models import Membership, Project
from metis_review.records.models import Partition
from metis_review.records.placement import Draw

if TYPE_CHECKING:
    from metis_review.formats.previews import Survey


class Upload(models.Model):
    """Files on their way in. They belong to no matter yet, so only their author may see them."""

    class Kind(models.TextChoices):
        RECORDS = "records"
        LABELS = "labels"
        OUTPUTS = "outputs"
        RATINGS = "ratings"
        RESULTS = "results", "Other tools' results"

    class State(models.TextChoices):
        RECEIVING = "receiving", "Not fully sent"
        SURVEYING = "surveying", "Looking at the files"
        READY = "ready", "Waiting for you"
        IMPORTING = "importing", "Importing"
        DONE = "done", "Imported"
        FAILED = "failed", "Could not be read"
        CANCELLED = "cancelled", "Cancelled"

    UNFINISHED = (State.RECEIVING, State.SURVEYING, State.READY, State.IMPORTING)
    BUSY = (State.SURVEYING, State.IMPORTING)

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    author = models.ForeignKey(Membership, models.PROTECT, related_name="+")
    kind = models.TextField(choices=Kind)
    state = models.TextField(choices=State, default=State.RECEIVING.value)
    name = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    # Fixed before the first byte arrives, so that nothing in the files can sway the draw.
    partition = models.TextField(choices=Partition, default=Partition.DEVELOPMENT.value)
    sealing = models.JSONField(null=True)

    sheet = models.TextField(blank=True)
    contents = models.JSONField(default=dict)
    choices = models.JSONField(default=dict)
    problem = models.TextField(blank=True)
    report = models.JSONField(default=dict)

    @property
    def draw(self) -> Draw | None:
        return Draw(**self.sealing) if self.sealing else None

    @cached_property
    def survey(self) -> "Survey":
        from metis_review.formats.previews import Survey  # which loads every reader of files

        return Survey.model_validate(self.contents)

    @property
    def is_busy(self) -> bool:
        return self.state in self.BUSY


class UploadedFile(models.Model):
    """Its row and its bytes last only until the upload ends."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files", db_index=False)
    number = models.PositiveIntegerField()
    path = models.TextField()
    size = models.PositiveBigIntegerField()
    stored_as = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["upload", "number"], name="one_file_per_number")
        ]
