from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from metis_review.accounts.models import Project
from metis_review.database.sealing import HiddenWhenSealed
from metis_review.records.models import OnCase
from metis_review.runs.models import Candidate


class Priority(OnCase):
    """A case's answer as the ordering sees it. It is derived, so it is no evidence."""

    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="+", db_index=False)
    answer = models.TextField()
    label = models.TextField()  # the kind of answer, as in its clues
    clues = models.JSONField()
    seen_at = models.DateTimeField()
    lot = models.FloatField(null=True)  # its random turn for an audit; a variant has none

    index = models.IntegerField(null=True)  # in points; none once the case has been decided
    place = models.PositiveSmallIntegerField(null=True)  # among the next questions, from 1

    # As they were when it last had a place.
    reasons = models.JSONField(default=list)
    because = models.TextField(blank=True)
    shares: "ArrayField[Any, list[str]]" = ArrayField(models.TextField(), default=list)
    placed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            HiddenWhenSealed(),
            models.UniqueConstraint(fields=["record", "field"], name="one_priority_per_case"),
        ]
        indexes = [
            models.Index(fields=["project", *columns], condition=Q(index__isnull=False), name=name)
            for name, columns in {
                "priorities_by_index": ["-index", "id"],
                "priorities_by_label": ["field", "label", "-index"],
                "priorities_by_lot": ["lot"],
                "priorities_in_turn": ["id"],
            }.items()
        ] + [models.Index(fields=["project"], condition=Q(place__isnull=False), name="placed")]


class Reordering(models.Model):
    """How far a project's order has got."""

    project = models.OneToOneField(Project, models.PROTECT, related_name="+")
    stale = models.BooleanField(default=True)  # some case's clues have changed since
    gold_id = models.BigIntegerField(default=0)  # the newest that it has learned from
    reached_id = models.BigIntegerField(default=0)  # by the rescoring of all cases in turn
    candidate = models.TextField(blank=True)  # the one under review, when clues were last read
    lessons = models.PositiveIntegerField(default=0)
    at = models.DateTimeField(null=True)
