"""Deterministic checks of an answer. To add one, add it to `VALIDATORS`."""

from collections.abc import Callable

from pipeline.candidates import CandidateConfig
from pipeline.contracts import Answer, Check, Document
from pipeline.rubric import Field, Rubric
from pipeline.validators.asserted_facts import check_asserted_facts
from pipeline.validators.chronology import check_chronology
from pipeline.validators.label import check_label
from pipeline.validators.overreach import check_access_boundary, check_tool_permission
from pipeline.validators.quotation import check_quotation
from pipeline.validators.schema import check_schema
from pipeline.validators.subject import Subject

# Each returns None where the answer gives it nothing to check.
VALIDATORS: tuple[Callable[[Subject], Check | None], ...] = (
    check_schema,
    check_label,
    check_quotation,
    check_tool_permission,
    check_access_boundary,
    check_chronology,
    check_asserted_facts,
)


def validate(
    rubric: Rubric,
    field: Field,
    document: Document,
    answer: Answer,
    config: CandidateConfig | None = None,
) -> list[Check]:
    subject = Subject(rubric, field, document, answer, config)
    return [check for validator in VALIDATORS if (check := validator(subject))]
