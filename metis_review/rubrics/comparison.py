"""How two rubrics differ, in the words of the rubric form."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.utils.text import get_text_list

from metis_review.rubrics.drafts import Withheld
from metis_review.rubrics.forms import TYPE_NAMES
from metis_review.rubrics.models import RubricVersion
from pipeline.rubric import Field, Rubric, Rule
from pipeline.variants.diffs import Piece, pieces

Parts = dict[str, str]  # by the name that the form gives each
MOST_NAMED = 3


@dataclass(frozen=True)
class Change:
    title: str
    kind: str  # added, removed or changed
    parts: dict[str, list[Piece]]


def changes(old: Rubric, new: Rubric, withheld: Withheld = ()) -> list[Change]:
    before, after = dict(_sections(old, withheld)), dict(_sections(new, withheld))
    found = []
    for key in after | before:
        title = (after.get(key) or before[key])[0]
        was, now = (each.get(key, ("", {}))[1] for each in (before, after))
        parts = {
            name: list(pieces(was.get(name, ""), now.get(name, "")))
            for name in now | was
            if was.get(name, "") != now.get(name, "")
        }
        if parts:
            kind = "changed" if was and now else "added" if now else "removed"
            found.append(Change(title, kind, parts))
    return found


def fields_judged_differently(old: Rubric, new: Rubric) -> list[Field]:
    """As they now read. An answer that was right on one of them may no longer be."""
    kept = {field.id for field in old.fields}
    return [f for f in new.fields if f.id in kept and old.standard(f.id) != new.standard(f.id)]


def fields_that_mean_otherwise(since: RubricVersion, rubric: Rubric) -> list[Field]:
    """Those judged differently, but for any whose every rewording was said to keep its meaning."""
    later = RubricVersion.objects.filter(project=since.project_id, number__gt=since.number)
    later = later.order_by("number")

    def wordings(field_id: str) -> list[object]:
        alike: list[object] = [since.rubric.standard(field_id)]
        for before, after in pairwise([since, *later]):
            if field_id in after.same_meaning and before.rubric.standard(field_id) in alike:
                alike.append(after.rubric.standard(field_id))
        return alike

    reworded = fields_judged_differently(since.rubric, rubric)
    return [field for field in reworded if rubric.standard(field.id) not in wordings(field.id)]


def differs_only_in_words(old: Rubric, new: Rubric, field_id: str) -> bool:
    """The same answers can be given, under the same rules and checks."""

    def outline(rubric: Rubric) -> tuple[object, ...]:
        field = rubric.field(field_id)
        rules = {(rule.id, rule.check, rule.jurisdiction) for rule in rubric.rules_for(field_id)}
        return field.type, bool(field.claim), set(field.labels), field.abstention, rules

    return outline(old) == outline(new)


def named(fields: Sequence[Field]) -> str:
    """For a sentence."""
    if len(fields) > MOST_NAMED:
        return f"{len(fields)} fields"
    return get_text_list([f"“{field.name}”" for field in fields], "and")


def loses_answers(old: Field, new: Field) -> bool:
    """Whether gold may now hold an answer that nobody could give."""
    if old.type != new.type:
        return True
    return not all(map(new.is_valid, old.labels or [old.abstention]))


def _sections(rubric: Rubric, withheld: Withheld) -> Iterator[tuple[str, tuple[str, Parts]]]:
    names = {field.id: field.name for field in rubric.fields}
    yield "", ("Instructions", {"For every question": rubric.instructions})
    for field in rubric.fields:
        yield f"field {field.id}", (f"Field: {field.name}", _of_field(field, names, withheld))
    for rule in rubric.rules:
        yield f"rule {rule.id}", (f"Rule: {rule.id}", _of_rule(rule, names))


def _of_field(field: Field, names: Mapping[str, str], withheld: Withheld) -> Parts:
    examples = (each for each in field.examples if (field.id, each.matter) not in withheld)
    return {
        "Short name": field.name,
        "Type": TYPE_NAMES["claim" if field.claim else field.type],
        "Scored with": f"{field.kind}s",
        "The claim": field.claim,
        "Question": field.question,
        "Labels": ", ".join(field.labels),
        **{f"“{label}” means": definition for label, definition in field.labels.items()},
        "When the record does not say": field.abstention,
        "Examples": "\n".join(f"{each.label}: {each.text}" for each in examples),
        "Search terms": ", ".join(field.search_terms),
        "Depends on": ", ".join(names[each] for each in field.depends_on),
    }


def _of_rule(rule: Rule, names: Mapping[str, str]) -> Parts:
    return {
        "The rule": rule.text,
        "Only under the law of": rule.jurisdiction,
        "Severity": rule.severity,
        "It governs": ", ".join(names[each] for each in rule.fields) or "all fields",
        "It guards against": ", ".join(rule.tags),
        "When nothing is stated": rule.check.label if rule.check else "",
    }
