"""All that a blind screen may show. Templates get these plain values, and never a row."""

from dataclasses import dataclass
from itertools import chain, repeat
from string import ascii_uppercase

from metis_review.accounts.actor import Actor
from metis_review.records.access import walled_matters
from metis_review.records.models import Matter, Record
from metis_review.reviews.forms import OWN_VALUE, Typed, response_key, spans_in
from metis_review.reviews.models import RESPONSE_NAMES, Question
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.rules.settlement import Response
from pipeline.rubric import Example, Field, FieldType, Rule

DIGITS = "1234567890"
USUAL = (Response.AMBIGUOUS, Response.DEFECTIVE, Response.OUT_OF_SCOPE)
OTHER_RESPONSES = {
    Action.APPLY_RULE: (Response.EXCEPTION, Response.OUT_OF_SCOPE),
    Action.ADJUDICATE: (*USUAL, Response.UNRESOLVED),
}
# For fields with so many labels that no digit is left.
LETTERS = dict(zip(RESPONSE_NAMES, "QXOPU", strict=True))
PROMPTS = {
    FieldType.DATE: "This date",
    FieldType.PARTY: "This party",
    FieldType.AMOUNT: "This amount",
    FieldType.TEXT: "These words",
    FieldType.ACTIONS: "These steps, in order",
    FieldType.ANSWER: "A right answer would say",
}


@dataclass(frozen=True)
class Choice:
    value: str
    name: str
    definition: str
    key: str
    chosen: bool
    also: bool


@dataclass(frozen=True)
class Passage:
    value: str
    text: str
    key: str
    marked: bool
    page: int | None


@dataclass(frozen=True)
class BlindQuestion:
    id: int
    record_id: int
    record_name: str
    field: Field
    instructions: str
    rules: list[Rule]
    examples: list[Example]
    answers: list[Choice]
    others: list[Choice]
    passages: list[Passage]
    typed: dict[str, str]


def blind_question(actor: Actor, question: Question, duty: Action, typed: Typed) -> BlindQuestion:
    """Of the question it reads only the case and the passages, which were fixed beforehand."""
    rubric = current_rubric(actor).rubric
    field, record = rubric.field(question.field), question.record
    answers, others = _choices(field, duty, typed)
    marked = spans_in(typed)
    spans = dict.fromkeys([*question.spans, *marked])
    keys = chain(ascii_uppercase[: len(question.spans)], repeat(""))
    return BlindQuestion(
        id=question.pk,
        record_id=record.pk,
        record_name=record.name,
        field=field.model_copy(update={"examples": ()}),
        instructions=rubric.instructions,
        rules=rubric.rules_for(field.id),
        examples=_examples(actor, field, record),
        answers=answers,
        others=others,
        passages=[
            Passage(
                f"{start}-{end}",
                record.text[start:end],
                key,
                (start, end) in marked,
                record.page_of(start),
            )
            for (start, end), key in zip(spans, keys, strict=False)
        ],
        typed={name: values[-1] for name, values in typed.items() if values},
    )


def _choices(field: Field, duty: Action, typed: Typed) -> tuple[list[Choice], list[Choice]]:
    def choice(value: str, name: str, key: str, definition: str = "") -> Choice:
        chosen, also = value in typed.get("answer", []), value in typed.get("also", [])
        return Choice(value, name, definition, key, chosen, also)

    keys = chain(DIGITS, repeat(""))
    if field.is_choice:
        answers = [choice(label, label, next(keys), text) for label, text in field.labels.items()]
    else:
        answers = [choice(OWN_VALUE, PROMPTS[field.type], next(keys))]
        if field.abstention:
            answers.append(choice(field.abstention, field.abstention, next(keys)))
    others = [
        choice(response_key(response), RESPONSE_NAMES[response], next(keys) or LETTERS[response])
        for response in OTHER_RESPONSES.get(duty, USUAL)
    ]
    return answers, others


def _examples(actor: Actor, field: Field, record: Record) -> list[Example]:
    """Not those from this matter, which would give the answer, nor from behind a wall."""
    if not any(example.matter for example in field.examples):
        return list(field.examples)
    hidden = Matter.objects.filter(pk__in=[record.matter_id, *walled_matters(actor)])
    keys = set(hidden.values_list("key", flat=True))
    return [example for example in field.examples if example.matter not in keys]
