from django.db import models
from django.db.models.functions import Now


class OwedWork(models.Model):
    """One call of a handler. The row lasts until the handler has returned."""

    id = models.BigAutoField(primary_key=True)
    project_id = models.BigIntegerField()
    kind = models.TextField()
    ids = models.JSONField(default=dict)
    background = models.BooleanField(default=False)
    due_at = models.DateTimeField(db_default=Now())
    tries = models.PositiveSmallIntegerField(default=0)
    tried_at = models.DateTimeField(null=True)
    failed = models.BooleanField(default=False)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(name="work_by_project", fields=["project_id", "failed", "kind"]),
            models.Index(
                name="work_to_sweep", fields=["background", "id"], condition=models.Q(failed=False)
            ),
        ]


class Heartbeat(models.Model):
    name = models.TextField(primary_key=True)
    started_at = models.DateTimeField(db_default=Now())
    seen_at = models.DateTimeField()
