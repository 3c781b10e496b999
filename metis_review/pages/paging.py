from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import Q, QuerySet
from django.http import HttpRequest

T = TypeVar("T")

PAGE_SIZE = 50
MOST_COUNTED = 5000


@dataclass(frozen=True)
class Page(Generic[T]):
    """One page of a list. It never counts the whole, so it is as quick at any size."""

    rows: list[T]
    number: int
    has_next: bool

    def __iter__(self) -> Iterator[T]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


def paged(request: HttpRequest, rows: QuerySet[Any, T] | list[T], size: int = PAGE_SIZE) -> Page[T]:
    number = _number(request)
    found = list(rows[(number - 1) * size : number * size + 1])
    return Page(found[:size], number, len(found) > size)


def newest_ids(request: HttpRequest, rows: QuerySet[Any], either: Iterable[Q]) -> set[int]:
    """Enough ids to fill the page, newest first, with rows that meet any of the conditions.

    Each condition is asked alone, so that each can use its own index.
    """
    ids = rows.order_by("-id").values_list("pk", flat=True)
    return {pk for each in either for pk in ids.filter(each)[: _number(request) * PAGE_SIZE + 1]}


def _number(request: HttpRequest) -> int:
    asked = request.GET.get("page", "")
    return max(1, int(asked)) if asked.isdecimal() and len(asked) < 10 else 1


def count_roughly(rows: QuerySet[Any]) -> str:
    """In words for a page. Counting stops early, so it is as quick at any size."""
    count = rows[: MOST_COUNTED + 1].count()
    return f"{MOST_COUNTED:,}+" if count > MOST_COUNTED else f"{count:,}"
