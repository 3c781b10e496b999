"""Each kind of export as a stream of plain rows, in a stable order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import F, QuerySet
from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.decisions.models import Decision
from metis_review.gold.queries import valid_gold
from metis_review.ledger.models import Entry
from metis_review.records.models import OnCase
from metis_review.records.queries import project_records, superseded
from metis_review.reviews.access import (
    answers_closed,
    readable_answers,
    readable_rulings,
    ruling_closed,
)
from metis_review.reviews.models import Judgment, Question
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.runs.models import ANSWER_COLUMNS, Attempt, Candidate, Signal
from metis_review.variants.access import readable_variants
from pipeline.variants.contracts import Effect

Row = dict[str, Any]
R = TypeVar("R", bound=OnCase)

BATCH = 2000


@dataclass(frozen=True)
class Selection:
    candidate: Candidate | None = None
    variants: bool = False


def records(actor: Actor, selection: Selection) -> Iterator[Row]:
    rows = project_records(actor, variants=selection.variants)
    names = ("text", "title", "doc_type", "jurisdiction", "date", "source", "metadata")
    return _rows(rows, *names, batch=200, id="key", matter="matter__key")


def outputs(actor: Actor, selection: Selection) -> Iterator[Row]:
    attempts = readable_answers(actor, Attempt.objects.exclude(superseded()))
    if selection.candidate:
        attempts = attempts.filter(candidate=selection.candidate)
    if not selection.variants:
        attempts = attempts.filter(record__synthetic=False)
    named = {} if selection.candidate else {"candidate": "candidate__name"}
    for row in _case_rows(attempts, *ANSWER_COLUMNS, "repeat", "metadata", **named):
        row["cost"] = float(row["cost"])
        yield {name: value for name, value in row.items() if value or name not in OPTIONAL}


OPTIONAL = {"status", "ambiguous", "rule", "calls", "tokens", "seconds", "cost"}


def signals(actor: Actor, selection: Selection) -> Iterator[Row]:
    rows = readable_answers(actor, Signal.objects.all())
    if selection.candidate:
        rows = rows.filter(attempt__candidate=selection.candidate)
    names = ("id", "kind", "source", "detail", "tags", "severity", "created_at")
    return _case_rows(rows, *names, candidate="attempt__candidate__name")


def variants(actor: Actor, _selection: Selection) -> Iterator[Row]:
    names = ("steps", "fields", "tags", "effect", "validity", "note")
    paths = {"id": "record__key", "text": "record__text", "parents": "parent__key"}
    for row in _rows(readable_variants(actor), *names, batch=200, root="matter__key", **paths):
        yield row | {"parents": [row["parents"]], "contract": Effect(row["effect"]).contract.value}


def questions(actor: Actor, _selection: Selection) -> Iterator[Row]:
    rows = readable_answers(actor, Question.objects.all())
    names = ("id", "state", "purpose", "severity", "tags", "priority", "due_at", "passages")
    for row in _case_rows(rows, *names, "waits_because", "created_at"):
        passages = [{"start": start, "end": end} for start, end in row["passages"]]
        yield row | {"passages": passages, "required": row["due_at"] is not None}


RULING = (
    *("allowed", "evidence", "found_nothing", "rationale", "jurisdiction"),
    *("applies_from", "applies_until", "expires_on", "simulated"),
)
DECISION = (
    *("id", "question", "standing", "basis", "supersedes", "rules", "tags", "severity"),
    *("rejected_interpretation", "prohibited_inference", "unresolved_facts", "follow_up_tests"),
)


def decisions(actor: Actor, _selection: Selection) -> Iterator[Row]:
    rows = readable_rulings(actor, Decision.objects.annotate(closed=answers_closed(actor)))
    names = (*DECISION, *RULING, "created_at", "judgment_ids", "closed")
    for batch in chunked(_case_rows(rows, *names, rubric_version="rubric__number"), BATCH):
        judgments = _judgments([pk for row in batch for pk in row["judgment_ids"]])
        for row in batch:
            behind = [judgments[pk] for pk in row.pop("judgment_ids")]
            yield _labelled(row | {"judgments": None if row.pop("closed") else behind})


def gold(actor: Actor, _selection: Selection) -> Iterator[Row]:
    fields = {field.id: field for field in current_rubric(actor).rubric.fields}
    rows = valid_gold(actor).exclude(ruling_closed(actor))
    renamed = {
        "version": "number",
        "rubric_version": "rubric__number",
        "source": "imported__source",
    }
    for row in _case_rows(rows, *RULING, "reason", "decision", "metadata", **renamed):
        field = fields[row["field"]]
        derived = {"kind": field.kind, "abstention_acceptable": field.abstention in row["allowed"]}
        yield _labelled(row | derived | {"imported": row["decision"] is None})


def ledger(actor: Actor, _selection: Selection) -> Iterator[Row]:
    entries = Entry.objects.filter(project_id=actor.project_id).order_by("sequence")
    return (entry.content() | {"hash": entry.hash} for entry in entries.iterator(BATCH))


EXPORTS: dict[str, tuple[Action, Callable[[Actor, Selection], Iterator[Row]]]] = {
    "records": (Action.READ_RECORDS, records),
    "outputs": (Action.READ_RESULTS, outputs),
    "signals": (Action.READ_RESULTS, signals),
    "variants": (Action.READ_RECORDS, variants),
    "questions": (Action.READ_RESULTS, questions),
    "decisions": (Action.READ_DECISIONS, decisions),
    "gold": (Action.READ_DECISIONS, gold),
    "ledger": (Action.READ_LEDGER, ledger),
}


def export(actor: Actor, kind: str, selection: Selection) -> Iterator[Row]:
    needs, rows = EXPORTS[kind]
    actor.require(needs)
    return rows(actor, selection)


def _rows(rows: QuerySet[Any], *names: str, batch: int = BATCH, **renamed: str) -> Iterator[Row]:
    """Imported keys that we did not know go back beside our own."""
    keys = [*renamed, *names]
    for values in rows.order_by("pk").values_list(*renamed.values(), *names).iterator(batch):
        row = dict(zip(keys, values, strict=True))
        metadata = row.pop("metadata", {})
        yield row | {key: value for key, value in metadata.items() if key not in row}


def _case_rows(rows: QuerySet[R], *names: str, **renamed: str) -> Iterator[Row]:
    return _rows(rows, *names, batch=BATCH, record="record__key", field="field", **renamed)


def _labelled(row: Row) -> Row:
    return row | {"label": row["allowed"][0]} if len(row["allowed"]) == 1 else row


def _judgments(ids: list[int]) -> dict[int, Row]:
    finals = Judgment.objects.filter(pk__in=ids).values(
        *("id", "role", "duty", "response", "values", "note", "change_reason", "exposed"),
        name=F("reviewer__username"),
        authority_version=F("authority__number"),
        initial_response=F("initial__response"),
        initial_values=F("initial__values"),
    )
    return {final["id"]: dict(final) for final in finals}
