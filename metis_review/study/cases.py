"""The cases of a study. Their labels are kept apart from all that a policy is given."""

import random
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple, Self

from metis_review.errors import BadInputError
from metis_review.rules.clues import Answered, Clues, clues_to, tags_of_error
from pipeline.rubric import Rubric

MOST_CASES = 50_000


class Labelled(NamedTuple):
    record: str
    matter: str
    answered: Answered
    allowed: Sequence[str]


@dataclass(frozen=True)
class Case:
    record: str
    matter: str
    clues: Clues
    tokens: int
    cost: Decimal


@dataclass(frozen=True)
class Material:
    cases: Sequence[Case]
    errors: Sequence[tuple[str, ...]]  # each case's tags; none where the answer is right
    field_names: Mapping[str, str] = field(default_factory=dict)
    unscored: Sequence[str] = ()  # the matter of each case with no answer, or with one in prose
    warnings: Sequence[str] = ()

    @classmethod
    def of(cls, rubric: Rubric, labelled: Iterable[Labelled], unanswered: Iterable[str]) -> Self:
        cases, errors, unscored = [], [], list(unanswered)
        for record, matter, answered, allowed in labelled:
            if not answered.can_be_scored:
                unscored.append(matter)
                continue
            answer = answered.answer
            cases.append(
                Case(record, matter, clues_to(rubric, answered), answer.tokens, answer.cost)
            )
            errors.append(tags_of_error(answered.field, answered.label, allowed))
            check_size(len(cases))
        return cls(cases, errors, {each.id: each.name for each in rubric.fields}, unscored)

    @property
    def matters(self) -> list[str]:
        return sorted({case.matter for case in self.cases})

    def within(self, matters: Collection[str]) -> Self:
        kept = [place for place, case in enumerate(self.cases) if case.matter in matters]
        cases, errors = [self.cases[i] for i in kept], [self.errors[i] for i in kept]
        return replace(
            self, cases=cases, errors=errors, unscored=[m for m in self.unscored if m in matters]
        )

    def halves(self, seed: int) -> tuple[Self, Self]:
        """Whole matters, at random: those to study, and those to serve as history."""
        matters = self.matters
        earlier = set(random.Random(seed).sample(matters, len(matters) // 2))
        return self.within(set(matters) - earlier), self.within(earlier)


def check_size(cases: int) -> None:
    if cases > MOST_CASES:
        raise BadInputError(f"A study takes at most {MOST_CASES:,} cases. Use a sample of matters.")
