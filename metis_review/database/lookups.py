from typing import Any

from django.db.models import Q, QuerySet, Subquery
from django.db.models.lookups import IsNull


def none_of(rows: QuerySet[Any]) -> Q:
    """Like `~Exists`, but looked up for each outer row.

    While its statistics lag, PostgreSQL answers `Exists` by reading all of a reviewer's past work.
    """
    return Q(IsNull(Subquery(rows.order_by().values("pk")[:1]), True))
