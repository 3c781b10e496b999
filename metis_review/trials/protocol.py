"""What is declared before a trial begins."""

from enum import StrEnum
from typing import Annotated, Self

import pydantic

from metis_review.study.results import ABLATIONS, ARM_NAMES
from pipeline.contracts import Value

JUDGES_ALONE = "judge-only"
QUEUE = "controller"
REVIEWING_ARMS = (QUEUE, "disagreement", "random", *ABLATIONS)
LEAST_MATTERS = 2  # in each arm; one would give no interval
LEAST_DRAWN = 2  # from each arm: one flagged case and one that is not
MOST_MATTERS = MOST_BUDGET = 2000
MOST_DRAWN = 500


class Unit(StrEnum):
    MINUTES = "minutes"
    QUESTIONS = "questions"


class Endpoint(StrEnum):
    SERIOUS = "serious errors"
    ANY = "errors"


class Protocol(Value):
    reviewers: dict[str, tuple[int, ...]]  # by arm
    panel: tuple[int, ...]
    matters: Annotated[int, pydantic.Field(ge=1, le=MOST_MATTERS)]
    budget: Annotated[int, pydantic.Field(ge=1, le=MOST_BUDGET)]  # of each reviewing arm
    unit: Unit = Unit.MINUTES
    endpoint: Endpoint = Endpoint.SERIOUS
    drawn: Annotated[int, pydantic.Field(ge=LEAST_DRAWN, le=MOST_DRAWN)]  # from each arm

    @pydantic.model_validator(mode="after")
    def _can_be_compared(self) -> Self:
        for arm, people in self.reviewers.items():
            if arm not in (*REVIEWING_ARMS, JUDGES_ALONE) or bool(people) == (arm == JUDGES_ALONE):
                raise ValueError(f"“{arm}” is no arm that takes these reviewers")
        if len(self.reviewers) < 2:
            raise ValueError("choose at least two arms to compare")
        if QUEUE not in self.reviewers and self.reviewers.keys() & ABLATIONS.keys():
            raise ValueError("give the queue a reviewer too, to compare it with a part left out")
        if not self.panel:
            raise ValueError("choose someone for the panel")
        if len(set(self.people)) < len(self.people):
            raise ValueError("each person can serve in only one arm, or on the panel")
        if self.matters < self.least_matters:
            raise ValueError(f"these arms need at least {self.least_matters} matters")
        return self

    @property
    def arms(self) -> list[str]:
        """PostgreSQL keeps the keys of a JSON object in an order of its own."""
        return [arm for arm in ARM_NAMES if arm in self.reviewers]

    @property
    def baselines(self) -> dict[str, str]:
        """What each arm is compared with: an ablation with the queue, others with a simpler arm."""
        simpler = next((arm for arm in self.arms if arm not in (QUEUE, *ABLATIONS)), QUEUE)
        return {arm: QUEUE if arm in ABLATIONS else simpler for arm in self.arms if arm != simpler}

    @property
    def least_matters(self) -> int:
        return LEAST_MATTERS * len(self.reviewers)

    @property
    def people(self) -> list[int]:
        return [*self.panel, *(person for some in self.reviewers.values() for person in some)]
