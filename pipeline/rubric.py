"""What the agent is asked, and the rules by which an answer is right."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

import pydantic

from pipeline import values
from pipeline.tags import Severity

Identifier = Annotated[str, pydantic.StringConstraints(pattern=r"^\w[\w.-]*$", max_length=100)]
Wording = Annotated[str, pydantic.StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]*$")]

CLAIM_QUESTION = "Does the record establish this, deny it, or leave it open?"
CLAIM_LABELS = {
    "supported": "The record establishes it.",
    "contradicted": "The record establishes the opposite.",
    "insufficient": "The record leaves it open.",
}
NOT_STATED = "not stated"
STEP_SEPARATOR = " > "


class FieldType(StrEnum):
    LABEL = "label"
    DATE = "date"
    PARTY = "party"
    AMOUNT = "amount"
    TEXT = "text"
    TOOL = "tool"  # which one of the labels is the right tool
    ACTIONS = "actions"  # which of the labels, in which order
    ANSWER = "answer"  # a whole answer in prose


class Part(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Example(Part):
    label: Wording
    text: Wording
    matter: Wording = ""  # where it was taken from, so that walls and blindness hold


class Field(Part):
    id: Identifier
    title: Wording = ""
    claim: Wording = ""
    question: Wording = ""
    type: FieldType = FieldType.LABEL
    kind: Literal["feature", "outcome"] = "feature"
    labels: dict[Wording, Wording] = {}
    abstention: Wording = ""
    examples: tuple[Example, ...] = ()
    search_terms: tuple[Wording, ...] = ()
    depends_on: tuple[Identifier, ...] = ()

    @pydantic.model_validator(mode="before")
    @classmethod
    def _fill_defaults(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        labels = given.get("labels") or {}
        if isinstance(labels, list):
            labels = dict.fromkeys(map(str, labels), "")
        defaults: dict[str, Any] = {"labels": labels}
        if str(given.get("claim") or "").strip() and isinstance(labels, dict):
            defaults = {
                "labels": CLAIM_LABELS | labels,
                "question": given.get("question") or CLAIM_QUESTION,
                "abstention": "insufficient",
            }
        elif not labels:
            defaults["abstention"] = given.get("abstention") or NOT_STATED
        return given | defaults

    @pydantic.model_validator(mode="after")
    def _is_answerable(self) -> Self:
        if not self.question:
            raise ValueError(f"field {self.id} needs a claim or a question")
        if self.claim and (self.type != FieldType.LABEL or len(self.labels) != len(CLAIM_LABELS)):
            raise ValueError(f"the labels of claim {self.id} are {', '.join(CLAIM_LABELS)}")
        if self.has_labels and len(self.labels) < 2:
            raise ValueError(f"field {self.id} needs at least two labels, or a type")
        if not self.has_labels and self.labels:
            raise ValueError(f"field {self.id} has the type {self.type}, which takes no labels")
        if len({label.casefold() for label in self.labels}) < len(self.labels):
            raise ValueError(f"two labels of field {self.id} differ only in letter case")
        if self.type == FieldType.ACTIONS and any(">" in label for label in self.labels):
            raise ValueError(f"an action of field {self.id} holds “>”, which separates steps")
        if self.labels and self.abstention and self.abstention not in self.labels:
            raise ValueError(f"the abstention of field {self.id} must be one of its labels")
        return self

    @property
    def name(self) -> str:
        return self.title or self.id

    @property
    def has_labels(self) -> bool:
        return self.type in (FieldType.LABEL, FieldType.TOOL, FieldType.ACTIONS)

    @property
    def is_choice(self) -> bool:
        return self.type in (FieldType.LABEL, FieldType.TOOL)

    def canonical(self, given: str) -> str:
        """The one spelling in which a value is stored. ValueError says why there is none."""
        value = " ".join(given.split())
        if not value:
            raise ValueError("the answer is empty")
        if value.casefold() == self.abstention.casefold():
            return self.abstention
        match self.type:
            case FieldType.LABEL | FieldType.TOOL:
                return values.one_of(value, self.labels)
            case FieldType.ACTIONS:
                steps = value.split(STEP_SEPARATOR.strip())
                return STEP_SEPARATOR.join(values.one_of(step, self.labels) for step in steps)
            case FieldType.DATE:
                return values.parse_date(value).isoformat()
            case FieldType.AMOUNT:
                return values.parse_amount(value)
        return value

    def comparable(self, given: str) -> str:
        """A key that is equal for equal answers, valid or not."""
        try:
            return self.canonical(given).casefold()
        except ValueError:
            return given.casefold()

    def allows(self, allowed: Iterable[str], given: str) -> bool:
        return self.comparable(given) in map(self.comparable, allowed)

    def is_valid(self, given: str) -> bool:
        try:
            self.canonical(given)
        except ValueError:
            return False
        return True


class RuleCheck(Part):
    """When triage finds nothing stated, the answer must be `label`."""

    when: Literal["none-stated"]
    label: Wording


class Rule(Part):
    id: Identifier
    text: Annotated[Wording, pydantic.StringConstraints(min_length=1)]
    fields: tuple[Identifier, ...] = ()
    tags: tuple[Identifier, ...] = ()
    severity: Severity = Severity.MEDIUM
    check: RuleCheck | None = None
    jurisdiction: Wording = ""  # the rules that name one are its authority bundle

    @pydantic.model_validator(mode="after")
    def _is_checked_everywhere_or_nowhere(self) -> Self:
        if self.check and self.jurisdiction:
            raise ValueError(f"rule {self.id} holds in one jurisdiction, so it can have no check")
        return self

    @property
    def in_full(self) -> str:
        """As reviewers and agents read it."""
        return (
            f"Under the law of {self.jurisdiction}: {self.text}" if self.jurisdiction else self.text
        )

    def governs(self, field_id: str) -> bool:
        return not self.fields or field_id in self.fields


class Rubric(Part):
    name: Wording = ""
    instructions: Wording = ""
    fields: Annotated[tuple[Field, ...], pydantic.Field(min_length=1, max_length=500)]
    rules: tuple[Rule, ...] = ()

    @pydantic.model_validator(mode="after")
    def _references_resolve(self) -> Self:
        ids = [field.id for field in self.fields]
        for noun, names in (("field", ids), ("rule", [rule.id for rule in self.rules])):
            for name, count in Counter(names).items():
                if count > 1:
                    raise ValueError(f"the {noun} id {name} is used {count} times")
        named = {name for field in self.fields for name in field.depends_on}
        named |= {name for rule in self.rules for name in rule.fields}
        if unknown := named - set(ids):
            raise ValueError(f"there is no field {', '.join(sorted(unknown))}")
        return self

    def field(self, field_id: str) -> Field:
        for field in self.fields:
            if field.id == field_id:
                return field
        raise KeyError(field_id)

    def rules_for(self, field_id: str) -> list[Rule]:
        return [rule for rule in self.rules if rule.governs(field_id)]

    def with_rule(self, rule: Rule) -> Self:
        return self.model_validate(dict(self) | {"rules": (*self.rules, rule)})

    def with_example(self, field_id: str, example: Example, definition: str = "") -> Self:
        """A definition replaces that of the example's label."""
        field = self.field(field_id)
        labels = field.labels | ({example.label: definition} if definition else {})
        taught = field.model_copy(update={"examples": (*field.examples, example), "labels": labels})
        fields = tuple(taught if each is field else each for each in self.fields)
        return self.model_copy(update={"fields": fields})

    def standard(self, field_id: str) -> tuple[object, ...]:
        """What decides which answer is right. Titles, examples and search terms only help."""
        field = self.field(field_id)
        rules = {(rule.in_full, rule.check) for rule in self.rules_for(field_id)}
        asked = (field.claim, field.question, field.type, field.labels, field.abstention)
        return self.instructions, *asked, rules

    def jurisdictions(self, field_id: str) -> list[str]:
        """Those that have an authority bundle for the field."""
        return sorted({rule.jurisdiction for rule in self.rules_for(field_id)} - {""})
