"""Each kind of export as plain rows, in a stable order.

Rows are read a page at a time, by key. A database cursor would have to be held outside a
transaction, and PostgreSQL computes all of such a cursor before it gives the first row.
"""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple, Self

from django.db.models import Func, OuterRef, QuerySet, Subquery, TextField
from django.db.models.functions import Cast

from metis_review.accounts import readings
from metis_review.accounts.actor import Actor
from metis_review.decisions.models import Decision
from metis_review.gold.queries import valid_gold
from metis_review.ledger.models import Entry
from metis_review.records.models import OTHER_PARENTS, Record
from metis_review.records.queries import project_records, superseded
from metis_review.reviews.access import (
    answers_closed,
    readable_answers,
    readable_rulings,
    ruling_closed,
)
from metis_review.reviews.models import Judgment, Question
from metis_review.rubrics.queries import current_rubric
from metis_review.runs.access import access_candidate
from metis_review.runs.models import ANSWER_COLUMNS, Attempt, Candidate, Rating, Signal
from metis_review.variants.access import readable_variants
from pipeline.variants.contracts import Effect

PAGE_BYTES = 5_000_000

Row = dict[str, Any]
Rows = dict[int, Row]  # by their position in the export


@dataclass(frozen=True)
class Selection:
    candidate: Candidate | None = None
    variants: bool = False

    @classmethod
    def named(cls, actor: Actor, candidate: str | None, variants: bool) -> Self:
        return cls(access_candidate(actor, candidate) if candidate else None, variants)


class Window(NamedTuple):
    after: int
    size: int

    def of(self, rows: QuerySet[Any], *names: str, **renamed: Any) -> Rows:
        keys = (*renamed, *names)
        about = "pk" if rows.model is Record else "record_id"
        found = self._values(rows, *renamed.values(), *names, about, "pk")
        readings.shown(values[-2] for values in found)
        return {values[-1]: dict(zip(keys, values, strict=False)) for values in found}

    def of_cases(self, rows: QuerySet[Any], *names: str, **renamed: Any) -> Rows:
        # A join would tempt PostgreSQL to read every record for each page.
        key = Subquery(Record.objects.filter(pk=OuterRef("record_id")).values("key"))
        return self.of(rows, *names, record=key, field="field", **renamed)

    def fitting(self, rows: QuerySet[Any], *long: str) -> int:
        """Its size, or as many rows as fill a page with their `long` columns."""
        lengths = (Func(Cast(each, TextField()), function="octet_length") for each in long)
        totals = enumerate(accumulate(map(sum, self._values(rows, *lengths))), start=1)
        return next((count for count, total in totals if total >= PAGE_BYTES), self.size)

    def _values(self, rows: QuerySet[Any], *columns: Any) -> QuerySet[Any, tuple[Any, ...]]:
        return rows.filter(pk__gt=self.after).order_by("pk").values_list(*columns)[: self.size]


RECORD = ("text", "title", "doc_type", "jurisdiction", "date", "source", "metadata")


def records(actor: Actor, selection: Selection, window: Window) -> Rows:
    rows = project_records(actor, variants=selection.variants)
    return window.of(rows, *RECORD, id="key", matter="matter__key")


def records_fitting(actor: Actor, selection: Selection, window: Window) -> int:
    return window.fitting(project_records(actor, variants=selection.variants), "text", "metadata")


OUTPUT = (*ANSWER_COLUMNS, "repeat", "metadata")
OPTIONAL = ("status", "ambiguous", "rule", "tokens", "seconds", "cost")


def outputs(actor: Actor, selection: Selection, window: Window) -> Rows:
    attempts = readable_answers(actor, Attempt.objects.exclude(superseded()))
    if selection.candidate:
        attempts = attempts.filter(candidate=selection.candidate)
    if not selection.variants:
        attempts = attempts.filter(record__synthetic=False)
    named = {} if selection.candidate else {"candidate": "candidate__name"}
    rows = window.of_cases(attempts, *OUTPUT, **named)
    for row in rows.values():
        row["cost"] = float(row["cost"])
        for name in [name for name in OPTIONAL if not row[name]]:
            del row[name]
        if row["calls"] is None:
            del row["calls"]
    return rows


RATING = ("criterion", "verdict", "reason", "evidence", "probability", "metadata")


def ratings(actor: Actor, selection: Selection, window: Window) -> Rows:
    rows = _about_attempts(actor, selection, Rating.objects.all())
    rated = {"candidate": "attempt__candidate__name", "repeat": "attempt__repeat"}
    return window.of_cases(rows, *RATING, **rated, judge="judge__name")


SIGNAL = ("id", "kind", "source", "detail", "tags", "severity", "created_at")


def signals(actor: Actor, selection: Selection, window: Window) -> Rows:
    rows = _about_attempts(actor, selection, Signal.objects.all())
    return window.of_cases(rows, *SIGNAL, candidate="attempt__candidate__name")


VARIANT = ("steps", "fields", "tags", "effect", "validity", "note")


def variants_fitting(actor: Actor, _selection: Selection, window: Window) -> int:
    return window.fitting(readable_variants(actor), "record__text")


def variants(actor: Actor, _selection: Selection, window: Window) -> Rows:
    renamed = {"id": "record__key", "text": "record__text", "parents": "parent__key"}
    renamed |= {"root": "matter__key", "others": f"record__metadata__{OTHER_PARENTS}"}
    rows = window.of(readable_variants(actor), *VARIANT, **renamed)
    for row in rows.values():
        row["contract"] = Effect(row["effect"]).contract.value
        row["parents"] = [row["parents"], *(row.pop("others") or ())]
    return rows


QUESTION = (
    *("id", "state", "purpose", "severity", "tags", "priority", "due_at", "passages"),
    *("waits_because", "created_at"),
)


def questions(actor: Actor, _selection: Selection, window: Window) -> Rows:
    rows = window.of_cases(readable_answers(actor, Question.objects.all()), *QUESTION)
    for row in rows.values():
        row["passages"] = [{"start": start, "end": end} for start, end in row["passages"]]
        row["required"] = row["due_at"] is not None
    return rows


RULING = (
    *("allowed", "evidence", "found_nothing", "rationale", "jurisdiction"),
    *("applies_from", "applies_until", "expires_on", "simulated"),
)
DECISION = (
    *RULING,
    *("id", "question", "standing", "basis", "supersedes", "rules", "tags", "severity"),
    *("rejected_interpretation", "prohibited_inference", "unresolved_facts", "follow_up_tests"),
    "created_at",
)
JUDGMENT = ("id", "role", "duty", "response", "values", "note", "change_reason", "exposed")


def decisions(actor: Actor, _selection: Selection, window: Window) -> Rows:
    readable = readable_rulings(actor, Decision.objects.annotate(closed=answers_closed(actor)))
    names = (*DECISION, "judgment_ids", "closed")
    rows = window.of_cases(readable, *names, rubric_version="rubric__number")
    ids = [pk for row in rows.values() for pk in row["judgment_ids"]]
    judgments = Window(0, len(ids)).of(
        Judgment.objects.filter(pk__one_of=ids),
        *JUDGMENT,
        name="reviewer__username",
        authority_version="authority__number",
        initial_response="initial__response",
        initial_values="initial__values",
    )
    for row in rows.values():
        behind = [judgments[pk] for pk in row.pop("judgment_ids")]
        row["judgments"] = None if row.pop("closed") else behind
        _label(row)
    return rows


GOLD = (*RULING, "reason", "decision", "metadata")


def gold(actor: Actor, selection: Selection, window: Window) -> Rows:
    versions = valid_gold(actor).exclude(ruling_closed(actor))
    fields = {field.id: field for field in current_rubric(actor).rubric.fields}
    rows = window.of_cases(
        versions if selection.variants else versions.filter(record__synthetic=False),
        *GOLD,
        version="number",
        rubric_version="rubric__number",
        source="imported__source",
    )
    for row in rows.values():
        field = fields.get(row["field"])  # None if it was added since this export began
        row["kind"] = field and field.kind
        row["abstention_acceptable"] = field and field.abstention in row["allowed"]
        row["imported"] = row["decision"] is None
        _label(row)
    return rows


ENTRY = ("project", "sequence", "at", "actor", "action", "subject", "facts", "covers", "previous")


def ledger(actor: Actor, _selection: Selection, window: Window) -> Rows:
    entries = Entry.objects.filter(project_id=actor.project_id, sequence__gt=window.after)
    return {
        entry.sequence: entry.content() | {"hash": entry.hash}
        for entry in entries.order_by("sequence")[: window.size]
    }


def _about_attempts(actor: Actor, selection: Selection, rows: QuerySet[Any]) -> QuerySet[Any]:
    rows = readable_answers(actor, rows)
    return rows.filter(attempt__candidate=selection.candidate) if selection.candidate else rows


def _label(row: Row) -> None:
    if len(row["allowed"]) == 1:
        row["label"] = row["allowed"][0]
