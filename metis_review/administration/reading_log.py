"""The log of who read which record, in words. It names no record that its reader may not see."""

from collections.abc import Collection, Iterator
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import F, Func, IntegerField, Q, QuerySet

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Reading
from metis_review.accounts.queries import usernames
from metis_review.pages.forms import on_days
from metis_review.records.access import visible, visible_matters
from metis_review.records.models import Record

Line = dict[str, Any]

COLUMNS = ("at", "who", "by_token", "how", "records", "not_named")
LINES_AT_ONCE = 200  # one line can hold a whole page of an export
OPERATOR, OPERATORS_NAME = "operator", "The command line"
# Any other page is called by the name of its route.
HOW = {
    "record": "Record's page",
    "record_text": "Whole text",
    "record_original": "Download of the original",
    "records": "Search results",
    "newest": "Home",
    "decisions": "Precedents",
    "label": "Gold label",
    "sealed_inputs": "Download of a sealed batch",
    **dict.fromkeys(("record_page", "label_page"), "Picture of a page"),
    **dict.fromkeys(("needed_records", "unanswered_gold"), "Download of records to answer"),
    **dict.fromkeys(("drawn", "label_lock", "label_postpone"), "Drawn question"),
    **dict.fromkeys(("review", "lock", "finish", "postpone", "bring_back"), "Review screen"),
}


def matching(actor: Actor, chosen: dict[str, Any]) -> QuerySet[Reading]:
    """Newest first."""
    rows = Reading.objects.filter(project_id=actor.project_id).order_by("-at")
    if who := chosen.get("who"):
        rows = rows.filter(user_id=None if who == OPERATOR else who)
    rows = rows.filter(on_days("at", chosen))
    if key := chosen.get("q"):
        matters = list(visible_matters(actor).filter(key=key))
        meant = visible(actor, Record.objects.filter(Q(key=key) | Q(matter__in=matters)))
        # No index has this order, so PostgreSQL cannot choose to walk the whole log for it.
        newest_first = (F("id") + 0).desc()
        return rows.filter(record_ids__overlap=ArraySubquery(meant.values("pk"))).order_by(
            newest_first
        )
    return rows


def naming(rows: QuerySet[Reading], most: int | None = None) -> QuerySet[Reading, Line]:
    """What `in_words` takes, with each line's first records or all of them."""
    lines: QuerySet[Reading, Line] = rows.values(
        *("id", "at", "user_id", "by_token", "how"),
        named=F("record_ids")[:most] if most else F("record_ids"),
        count=Func("record_ids", function="cardinality", output_field=IntegerField()),
    )
    return lines


def in_words(actor: Actor, rows: Collection[Line], names: dict[int, str]) -> Iterator[Line]:
    named = Record.objects.filter(pk__in={pk for row in rows for pk in row["named"]})
    keys = dict(visible(actor, named).values_list("pk", "key"))
    for row in rows:
        shown = [keys[pk] for pk in row["named"] if pk in keys]
        yield {
            "at": row["at"],
            "who": names.get(row["user_id"], OPERATORS_NAME),
            "by_token": row["by_token"],
            "how": HOW.get(row["how"], row["how"].replace("_", " ")),
            "records": shown,
            "not_named": row["count"] - len(shown),
        }


def every_line(actor: Actor, rows: QuerySet[Reading]) -> Iterator[Line]:
    """Oldest first, a few at a time."""
    names, in_order, after = usernames(actor.project), naming(rows).order_by("id"), 0
    while some := list(in_order.filter(id__gt=after)[:LINES_AT_ONCE]):
        yield from in_words(actor, some, names)
        after = some[-1]["id"]
