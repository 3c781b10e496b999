"""Changing the rubric in its form: what an editor may see of it, and what a change reaches."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.records.access import walled_matters
from metis_review.records.models import Matter
from metis_review.reviews.access import answers_closed
from metis_review.reviews.queries import open_questions
from metis_review.rubrics.comparison import fields_judged_differently, loses_answers
from metis_review.rubrics.drafts import Withheld
from metis_review.workflows.boundaries import Reach
from pipeline.rubric import Field, Rubric


def withheld_examples(actor: Actor, *rubrics: Rubric) -> Withheld:
    """Those from behind a wall, and those that would answer a question the actor may be asked."""
    fields = [field for rubric in rubrics for field in rubric.fields]
    taken = {(field.id, each.matter) for field in fields for each in field.examples if each.matter}
    matters = Matter.objects.filter(project=actor.project, key__in={key for _, key in taken})
    walled = set(matters.filter(pk__in=walled_matters(actor)).values_list("key", flat=True))
    asked = open_questions(actor).filter(answers_closed(actor), record__matter__in=matters)
    blind = set(asked.values_list("field", "matter__key"))
    return {each for each in taken if each in blind or each[1] in walled}


def readable_rubric(actor: Actor, rubric: Rubric) -> Rubric:
    """Without the examples that are withheld from this person."""
    withheld = withheld_examples(actor, rubric)

    def readable(field: Field) -> Field:
        examples = (each for each in field.examples if (field.id, each.matter) not in withheld)
        return field.model_copy(update={"examples": tuple(examples)})

    return rubric.model_copy(update={"fields": tuple(map(readable, rubric.fields))})


def restored(earlier: Rubric, current: Rubric) -> Rubric:
    """Fields cannot be removed, so those added since stay, with the rules that are theirs alone."""
    known, named = {field.id for field in earlier.fields}, {rule.id for rule in earlier.rules}
    fields = (field for field in current.fields if field.id not in known)
    rules = (
        rule
        for rule in current.rules
        if rule.fields and known.isdisjoint(rule.fields) and rule.id not in named
    )
    whole = {"fields": (*earlier.fields, *fields), "rules": (*earlier.rules, *rules)}
    return earlier.model_copy(update=whole)


@dataclass(frozen=True)
class Rewording:
    old: Rubric
    new: Rubric

    @cached_property
    def fields(self) -> list[Field]:
        """Those whose gold may no longer be right."""
        return fields_judged_differently(self.old, self.new)

    def reach(self, fields: Collection[str], answers: Collection[str]) -> Reach:
        for field in self.fields:
            if loses_answers(self.old.field(field.id), field) and (
                answers or field.id not in fields
            ):
                raise BadInputError(
                    f"“{field.name}” no longer takes some of its earlier answers, so all of its "
                    "gold must be asked again. Tick the field, and no answer."
                )
        return Reach(fields, answers)

    def spared_by(self, reach: Reach) -> list[str]:
        """The fields of which an attorney may say that only their wording has changed."""
        if not (spared := [field.id for field in self.fields if field.id not in reach.fields]):
            raise BadInputError("Untick each field that means exactly what it did.")
        return spared

    def batch_rule(self, reach: Reach) -> str:
        """A batch applies one rule. After any other change, the cases are reviewed in full."""
        rules = [rule for rule in self.new.rules if rule not in self.old.rules]
        if len(rules) != 1 or not all(map(rules[0].governs, reach.fields)):
            return ""
        others = tuple(rule for rule in self.old.rules if rule.id != rules[0].id)
        only_that = self.old.model_copy(update={"rules": (*others, rules[0])})
        same = all(only_that.standard(each) == self.new.standard(each) for each in reach.fields)
        return rules[0].id if same else ""
