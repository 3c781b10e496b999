from collections.abc import Callable
from typing import Generic, TypeVar

from django.db.models import Model, QuerySet
from pydantic import BaseModel, Field

from metis_review.api import limits

Item = TypeVar("Item")
Row = TypeVar("Row", bound=Model)


class Paging(BaseModel):
    cursor: int = Field(0, ge=0, lt=2**63, description="The last page's next_cursor.")
    limit: int = Field(100, ge=1, le=limits.ITEMS_READ, description="The most items wanted.")

    def page(self, rows: QuerySet[Row], as_item: Callable[[Row], Item]) -> "Page[Item]":
        found = list(rows.filter(pk__gt=self.cursor).order_by("pk")[: self.limit])
        after = found[-1].pk if len(found) == self.limit else None
        return Page(items=list(map(as_item, found)), next_cursor=after)


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next_cursor: int | None = Field(description="Null when no more follow.")
