"""A test case that a person makes by editing a record."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action
from metis_review.records.models import Record
from metis_review.reviews.actions.asking import Ask, open_questions
from metis_review.reviews.actions.judging import look
from metis_review.reviews.models import Purpose, Question
from metis_review.rubrics.queries import current_rubric, field_named
from metis_review.variants.actions import store_variant
from metis_review.variants.models import Variant
from pipeline.tags import Severity
from pipeline.text.passages import passages_in_dispute
from pipeline.variants.contracts import Effect, Validity

LONGEST_EDITABLE = 250_000  # characters; encoded, it still fits in one request


@dataclass(frozen=True)
class HandEdit:
    text: str
    fields: Sequence[str]
    note: str
    effect: Effect = Effect.UNKNOWN
    tags: Sequence[str] = ()
    impossible: bool = False
    others: Sequence[Record] = ()  # of the same matter, whose text it also draws on


def joined(parent: Record, others: Sequence[Record]) -> str:
    """The text with which an edit begins."""
    text = "\n\n".join([parent.text, *(each.text for each in others)])
    if len(text) > LONGEST_EDITABLE:
        raise BadInputError(f"A text of over {LONGEST_EDITABLE:,} characters cannot be edited.")
    return text


@action
def write_test_case(actor: Actor, parent: Record, edit: HandEdit) -> Variant:
    """Its author's expectation is provisional, so each of its fields is put to a reviewer."""
    rubric = current_rubric(actor).rubric
    fields = [field_named(rubric, name) for name in edit.fields]
    if not fields:
        raise BadInputError("Choose at least one question that the edit tests.")
    if edit.text.split() == parent.text.split():
        raise BadInputError("The text is the same as the record's. Change something first.")
    if edit.effect == Effect.ABSTAINS and not all(field.abstention for field in fields):
        raise BadInputError("One of those questions has no answer for “the record does not say”.")
    text = _with_line_ends_of(joined(parent, edit.others), edit.text)
    locks.take_records(actor.project_id, [parent.pk])
    variant, is_new = store_variant(
        actor,
        parent,
        parent.document().model_copy(update={"text": text}),
        edit.others,
        fields=[field.id for field in fields],
        author_id=actor.reviewer.user_id,
        tags=sorted(edit.tags),
        effect=edit.effect.value,
        validity=(Validity.INVALID if edit.impossible else Validity.VALID).value,
        note=edit.note,
    )
    if not is_new:
        raise BadInputError(f"This very edit is already the test case “{variant.record.key}”.")
    asks = [
        Ask(
            variant.record,
            field.id,
            passages_in_dispute(text, field, []),
            Purpose.REQUEST,
            severity=actor.policy.severity_of(edit.tags) if edit.tags else Severity.MEDIUM,
            tags=edit.tags,
            note=f"A test case written by hand. {edit.note}",
        )
        for field in fields
    ]
    if actor.judges:  # its author knows the intended answer, and so is not blind
        for field in fields:
            look(actor, Question(**variant.record.case(field.id)))
    open_questions(actor, asks)
    return variant


def _with_line_ends_of(original: str, typed: str) -> str:
    """A browser sends every line end as CRLF. Untouched lines must stay as they were."""
    before, after = original.splitlines(keepends=True), typed.replace("\r\n", "\n").splitlines(True)
    plain = [line.replace("\r\n", "\n").replace("\r", "\n") for line in before]
    changes = SequenceMatcher(None, plain, after).get_opcodes()
    return "".join(
        "".join(before[start:end] if kind == "equal" else after[new_start:new_end])
        for kind, start, end, new_start, new_end in changes
    )
