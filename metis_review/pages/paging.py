from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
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
    asked = request.GET.get("page", "")
    number = max(1, int(asked)) if asked.isdecimal() and len(asked) < 10 else 1
    found = list(rows[(number - 1) * size : number * size + 1])
    return Page(found[:size], number, len(found) > size)


def count_roughly(rows: QuerySet[Any]) -> str:
    """In words for a page. Counting stops early, so it is as quick at any size."""
    count = rows[: MOST_COUNTED + 1].count()
    return f"{MOST_COUNTED:,}+" if count > MOST_COUNTED else f"{count:,}"
