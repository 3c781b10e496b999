"""The index. A row policy would stop PostgreSQL from using it, so it has none, and no sealed rows.

It yields only ids. What they name is then read from its own table, under seal, walls and blindness.
"""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models


class Entry(models.Model):
    id = models.BigIntegerField(primary_key=True)  # that of the record or the decision
    project_id = models.BigIntegerField()
    # Not a tsvector, which drops "not", is refused past 1 MB and loses phrases past 16,383 words.
    keys: "ArrayField[Any, list[int]]" = ArrayField(models.BigIntegerField())

    class Meta:
        abstract = True
        indexes = [
            GinIndex(fields=["keys"], name="%(class)s_by_key"),
            models.Index(fields=["project_id", "id"], name="%(class)s_in_order"),
        ]


class RecordEntry(Entry):
    pass


class DecisionEntry(Entry):
    pass


class Progress(models.Model):
    """Up to which ids a project is indexed."""

    project_id = models.BigIntegerField(primary_key=True)
    record_id = models.BigIntegerField(default=0)
    decision_id = models.BigIntegerField(default=0)
