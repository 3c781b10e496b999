"""A rubric while it is being worded: it may be incomplete, and each part holds its own errors."""

from collections.abc import Collection
from typing import Literal, Self

import pydantic

from pipeline.rubric import CLAIM_LABELS, CLAIM_QUESTION, Field, FieldType, Rubric, Rule
from pipeline.tags import Severity

# The examples that someone may not see, as (field id, the matter that they came from).
Withheld = Collection[tuple[str, str]]


class Draft(pydantic.BaseModel):
    errors: dict[str, str] = {}  # by the name of the input that they stand beside


class LabelDraft(Draft):
    label: str = ""
    definition: str = ""
    abstains: bool = False


class ExampleDraft(Draft):
    label: str = ""
    text: str = ""
    place: int | None = None  # among the field's earlier examples, where its matter is kept


class FieldDraft(Draft):
    key: str  # the field's id, or for a new one whatever tells it from the others
    title: str = ""
    type: Literal["claim"] | FieldType = "claim"
    kind: Literal["feature", "outcome"] = "feature"
    claim: str = ""
    question: str = ""
    supported: str = CLAIM_LABELS["supported"]
    contradicted: str = CLAIM_LABELS["contradicted"]
    insufficient: str = CLAIM_LABELS["insufficient"]
    labels: list[LabelDraft] = [LabelDraft(), LabelDraft()]
    abstention: str = ""
    examples: list[ExampleDraft] = []
    search_terms: str = ""
    depends_on: list[str] = []
    fixed: bool = False  # it cannot be removed

    @classmethod
    def of(cls, field: Field, withheld: Withheld, *, fixed: bool) -> Self:
        return cls(
            key=field.id,
            title=field.title,
            type="claim" if field.claim else field.type,
            kind=field.kind,
            claim=field.claim,
            question="" if field.question == CLAIM_QUESTION and field.claim else field.question,
            labels=[
                LabelDraft(label=label, definition=definition, abstains=label == field.abstention)
                for label, definition in field.labels.items()
            ],
            abstention="" if field.labels else field.abstention,
            examples=[
                ExampleDraft(label=example.label, text=example.text, place=place)
                for place, example in enumerate(field.examples)
                if (field.id, example.matter) not in withheld
            ],
            search_terms="\n".join(field.search_terms),
            depends_on=list(field.depends_on),
            fixed=fixed,
        ).model_copy(update=field.labels if field.claim else {})


class RuleDraft(Draft):
    key: str
    title: str = ""
    text: str = ""
    severity: Severity = Severity.MEDIUM
    tags: list[str] = []
    fields: list[str] = []
    check: str = ""
    jurisdiction: str = ""
    fixed: bool = False  # decisions may cite it by name, so it cannot be renamed

    @classmethod
    def of(cls, rule: Rule, *, fixed: bool) -> Self:
        return cls(
            key=rule.id,
            title=rule.id,
            text=rule.text,
            severity=rule.severity,
            tags=list(rule.tags),
            fields=list(rule.fields),
            check=rule.check.label if rule.check else "",
            jurisdiction=rule.jurisdiction,
            fixed=fixed,
        )


class RubricDraft(Draft):
    instructions: str = ""
    fields: list[FieldDraft] = [FieldDraft(key="+first")]
    rules: list[RuleDraft] = []

    @classmethod
    def of(cls, rubric: Rubric, withheld: Withheld = (), *, fixed: bool = False) -> Self:
        return cls(
            instructions=rubric.instructions,
            fields=[FieldDraft.of(field, withheld, fixed=fixed) for field in rubric.fields],
            rules=[RuleDraft.of(rule, fixed=fixed) for rule in rubric.rules],
        )

    def parts(self) -> list[Draft]:
        rows = (row for field in self.fields for row in (*field.labels, *field.examples))
        return [self, *self.fields, *self.rules, *rows]
