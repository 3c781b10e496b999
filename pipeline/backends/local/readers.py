"""How each kind of field is answered from a few passages."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pipeline.backends.local.entailment import Inference
from pipeline.contracts import Evidence
from pipeline.l4.roles import Proposal
from pipeline.rubric import Field, FieldType
from pipeline.text.overlap import overlap
from pipeline.values import DATE

Infer = Callable[[str, str], Inference]

MOST_OPTIONS = 12  # labels or values weighed for one case
NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
CURRENCY = r"(?:USD|EUR|GBP|CAD|AUD|CHF|JPY)"
NOT_SCALED = r"(?![,.]?\w|\s(?:thousand|million|billion))"
VALUES = {
    FieldType.DATE: re.compile(rf"{DATE}|\b\d{{1,2}}/\d{{1,2}}/\d{{4}}\b"),
    FieldType.AMOUNT: re.compile(
        rf"(?:[$€£]|\b{CURRENCY})\s?{NUMBER}{NOT_SCALED}|\b{NUMBER}\s?{CURRENCY}\b"
    ),
}
QUESTION_OPENING = re.compile(r"^(?:do|does|did|is|are|was|were|has|have|had)\s+", re.IGNORECASE)


class Option(NamedTuple):
    """A label, the passage that speaks for it, and how strongly."""

    strength: float
    label: str
    passage: Evidence


def read(
    infer: Infer, field: Field, passages: Sequence[Evidence], threshold: float, otherwise: str = ""
) -> Proposal:
    """The strongest option or, if none reaches the threshold, `otherwise`."""
    if not (field.is_choice or field.type in VALUES):
        return Proposal(label=None, rationale=f"This model gives no answers of type {field.type}.")
    options = (option for passage in passages for option in _options(infer, field, passage))
    best = max(options, key=lambda option: option.strength, default=None)
    if best is None or best.strength < threshold:
        return Proposal(
            label=otherwise or None,
            rationale="None of the closest passages settles it.",
            retrieved=tuple(passages),
        )
    return Proposal(
        label=best.label,
        rationale=f"The cited passage reads as “{best.label}” (model score {best.strength:.2f}).",
        evidence=(best.passage,),
        retrieved=tuple(passages),
    )


def _options(infer: Infer, field: Field, passage: Evidence) -> Iterator[Option]:
    text = passage.quote or ""
    labels = [label for label in field.labels if label != field.abstention]
    if field.claim:
        inference = infer(text, field.claim)
        yield Option(inference.entailment, "supported", passage)
        yield Option(inference.contradiction, "contradicted", passage)
    elif {label.casefold() for label in labels} == {"yes", "no"}:
        inference = infer(text, QUESTION_OPENING.sub("", field.question).replace("?", "."))
        yield Option(inference.entailment, field.canonical("yes"), passage)
        yield Option(inference.contradiction, field.canonical("no"), passage)
    elif labels:
        statements = {label: _statement(label, field.labels[label]) for label in labels}
        labels.sort(key=lambda label: -overlap(statements[label], text))
        scores = {each: infer(text, statements[each]).entailment for each in labels[:MOST_OPTIONS]}
        # Where one of the labels must be right, only their standing against each other counts.
        total = 1.0 if field.abstention else sum(scores.values())
        for label, score in scores.items():
            yield Option(score / total, label, passage)
    else:
        for written in VALUES[field.type].findall(text)[:MOST_OPTIONS]:
            try:
                value = field.canonical(written)
            except ValueError:
                continue  # such as 03/04/2024, which is two dates
            statement = f"{field.title or field.question} {written}."
            yield Option(infer(text, statement).entailment, value, passage)


def _statement(label: str, definition: str) -> str:
    return definition or f"This is about {label.replace('_', ' ')}."
