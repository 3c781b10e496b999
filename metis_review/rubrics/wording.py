"""From a draft to a rubric. Whatever stands in the way is noted on the part that it concerns."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, count
from typing import Any

import pydantic
from django.utils.text import slugify

from metis_review.formats.problems import describe
from metis_review.rubrics.drafts import Draft, FieldDraft, RubricDraft, RuleDraft, Withheld
from pipeline.rubric import CLAIM_LABELS, Example, Field, FieldType, Rubric, Rule, RuleCheck

LABELLED = (FieldType.LABEL, FieldType.TOOL, FieldType.ACTIONS)
LONGEST_ID = 60


def rubric_from(draft: RubricDraft, before: Rubric | None, withheld: Withheld) -> Rubric | None:
    for part in draft.parts():
        part.errors = {}
    earlier = {field.id: field for field in before.fields} if before else {}
    ids = _ids({field.key: field.title for field in draft.fields}, earlier, "field")
    fields = {each.key: _field(each, ids, earlier.get(each.key), withheld) for each in draft.fields}
    named = [rule.key for rule in draft.rules if rule.title == rule.key]
    rule_ids = _ids({rule.key: rule.title for rule in draft.rules}, named, "rule")
    rules = [_rule(each, rule_ids[each.key], ids, fields) for each in draft.rules]
    if not draft.fields:
        draft.errors["fields"] = "Add at least one field."
    if not any(part.errors for part in draft.parts()):
        with _noted_on(draft, "fields"):
            return Rubric(
                name=before.name if before else "",
                instructions=draft.instructions,
                fields=tuple(filter(None, fields.values())),
                rules=tuple(filter(None, rules)),
            )
    return None


def _ids(titles: Mapping[str, str], kept: Collection[str], noun: str) -> dict[str, str]:
    """By key. An id never changes, and a new one is made from the title."""
    ids = {key: key for key in kept}
    taken = {key.casefold() for key in kept}
    for key in titles:
        if key not in ids:
            stem = slugify(titles[key], allow_unicode=True)[:LONGEST_ID] or noun
            spellings = chain([stem], (f"{stem}-{number}" for number in count(2)))
            ids[key] = next(each for each in spellings if each.casefold() not in taken)
            taken.add(ids[key].casefold())
    return {key: ids[key] for key in titles}


def _field(
    draft: FieldDraft, ids: Mapping[str, str], earlier: Field | None, withheld: Withheld
) -> Field | None:
    if not earlier:
        _require(draft, "title", "Give the field a short name.")
    answers = _answers(draft)
    if draft.errors or any(label.errors for label in draft.labels):
        return None
    with _noted_on(draft, "type"):
        field = Field(
            id=ids[draft.key],
            title=draft.title,
            kind=draft.kind,
            question=draft.question.strip(),
            search_terms=tuple(filter(str.strip, draft.search_terms.splitlines())),
            depends_on=tuple(ids[key] for key in draft.depends_on if key in ids),
            **answers,
        )
        return field.model_copy(update={"examples": _examples(draft, field, earlier, withheld)})
    return None


def _answers(draft: FieldDraft) -> dict[str, Any]:
    """What the type calls for. Inputs that it hides may hold anything."""
    if draft.type == "claim":
        _require(draft, "claim", "Write the statement that the record supports or contradicts.")
        return {"claim": draft.claim, "labels": {k: getattr(draft, k) for k in CLAIM_LABELS}}
    _require(draft, "question", "Write the question.")
    if draft.type not in LABELLED:
        return {"type": draft.type, "abstention": draft.abstention.strip()}
    rows = [row for row in draft.labels if row.label.strip() or row.definition.strip()]
    seen = set()
    for row in rows:
        if (label := " ".join(row.label.casefold().split())) in seen:
            row.errors["label"] = "This label is already listed."
        if draft.type == FieldType.ACTIONS and ">" in label:
            row.errors["label"] = "Leave out “>”, which separates the steps of an answer."
        _require(row, "label", "Name the label that this defines.")
        seen.add(label)
    abstentions = [row.label for row in rows if row.abstains]
    if len(rows) < 2:
        draft.errors["labels"] = "List at least two labels."
    elif len(abstentions) > 1:
        draft.errors["labels"] = "Only one label can mean that the record does not say."
    return {
        "type": draft.type,
        "labels": {row.label: row.definition for row in rows},
        "abstention": "".join(abstentions),
    }


def _examples(
    draft: FieldDraft, field: Field, earlier: Field | None, withheld: Withheld
) -> tuple[Example, ...]:
    """Each keeps its matter, and those that the writer could not see keep their places."""
    before: dict[int | None, Example] = dict(enumerate(earlier.examples if earlier else ()))
    kept = {place: each for place, each in before.items() if (field.id, each.matter) in withheld}
    added = []
    for row in draft.examples:
        if not (row.label.strip() or row.text.strip()):
            continue
        _require(row, "text", "Quote or describe the example.")
        with _noted_on(row, "label"):
            field.canonical(row.label)
            if row.place in before and row.place not in kept:
                matter = before[row.place].matter
                kept[row.place] = Example(label=row.label, text=row.text, matter=matter)
            else:
                added.append(Example(label=row.label, text=row.text))
    return (*(kept[place] for place in before if place in kept), *added)


def _rule(
    draft: RuleDraft, rule_id: str, ids: Mapping[str, str], fields: Mapping[str, Field | None]
) -> Rule | None:
    _require(draft, "title", "Give the rule a short name.")
    _require(draft, "text", "Write the rule.")
    keys = [key for key in draft.fields if key in ids]
    if draft.fields and not keys:
        draft.errors["fields"] = "Its fields were removed. Choose others, or remove the rule."
    governed = [fields[key] for key in keys or fields]
    check = draft.check.strip()
    if check and all(field and not field.is_valid(check) for field in governed):
        draft.errors["check"] = f"“{check}” is not an answer to any field that the rule governs."
    if not draft.errors:
        with _noted_on(draft, "text"):
            return Rule(
                id=rule_id,
                text=draft.text,
                fields=tuple(ids[key] for key in keys),
                tags=tuple(draft.tags),
                severity=draft.severity,
                jurisdiction=draft.jurisdiction,
                check=RuleCheck(when="none-stated", label=check) if check else None,
            )
    return None


def _require(part: Draft, name: str, message: str) -> None:
    if not getattr(part, name).strip():
        part.errors[name] = message


@contextmanager
def _noted_on(part: Draft, name: str) -> Iterator[None]:
    try:
        yield
    except pydantic.ValidationError as error:
        part.errors[name] = describe(error)
    except ValueError as error:
        part.errors[name] = f"{str(error)[:1].upper()}{str(error)[1:]}."
