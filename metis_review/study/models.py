from django.db import models

from metis_review.accounts.models import Project, User


class Study(models.Model):
    """A study that the worker runs. Its result holds counts, and names no record."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        REFUSED = "refused"
        CANCELLED = "cancelled"

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    candidate = models.TextField()
    settings = models.JSONField()
    halved = models.BooleanField()  # half of the matters serve as history
    folder_name = models.TextField(blank=True)  # none for the project's own cases
    # Names in storage, until the study has ended.
    folder = models.TextField(blank=True)
    history = models.TextField(blank=True)

    state = models.TextField(choices=State, default=State.RUNNING)
    arms_done = models.PositiveSmallIntegerField(default=0)
    refusal = models.TextField(blank=True)
    result = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
