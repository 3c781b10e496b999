"""Choosing a trial's matters, and dealing them to its arms."""

import random
from collections import Counter
from decimal import Decimal
from itertools import cycle
from typing import Any

from django.db.models import Exists, OuterRef

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.gold.models import GoldVersion
from metis_review.records.models import Matter, Wall
from metis_review.records.queries import project_records
from metis_review.reviews.models import Exposure
from metis_review.rules.clues import clues_to
from metis_review.runs.models import Attempt
from metis_review.study.project_cases import answers_on
from metis_review.trials.models import Assignment, Trial, TrialCase

MOST_CASES = 20_000


def assign(actor: Actor, trial: Trial) -> tuple[Assignment, list[TrialCase]]:
    """Neither is saved yet. Arms differ by at most one matter."""
    matter_ids, rubric = _new_matters(actor, trial), trial.rubric.rubric
    if len(matter_ids) < trial.protocol.least_matters:
        raise BadInputError(
            f"These arms need {trial.protocol.least_matters} new matters that "
            f"“{trial.candidate.name}” has answered, and there are {len(matter_ids)}. A matter is "
            "new if it has no gold and no ethical wall, and no reviewer has seen an answer on it."
        )
    random.Random(trial.seed).shuffle(matter_ids)
    arm_of = dict(zip(matter_ids, cycle(trial.protocol.arms)))
    records = project_records(actor).filter(matter_id__in=matter_ids).order_by("id")
    record_ids = list(records.values_list("id", flat=True)[: MOST_CASES + 1])
    if len(record_ids) * len(rubric.fields) > MOST_CASES:
        raise BadInputError(f"A trial takes at most {MOST_CASES:,} cases. Use fewer matters.")

    cases, unscored, tokens = [], Counter[str](), Counter[str]()
    dollars = dict.fromkeys(trial.protocol.arms, Decimal(0))
    fields = {field.id for field in rubric.fields}
    for _, record, field, answered in answers_on(actor, trial.candidate, record_ids):
        arm = arm_of[record.matter_id]
        if not answered or not answered.can_be_scored or field not in fields:
            unscored[arm] += 1
            continue
        known = clues_to(rubric, answered).model_dump(mode="json", exclude_defaults=True)
        case = record.case(field) | {"answer": answered.label, "known": known}
        cases.append(TrialCase(trial=trial, arm=arm, **case))
        tokens[arm] += answered.answer.tokens
        dollars[arm] += answered.answer.cost
    if {case.arm for case in cases} != set(trial.protocol.arms):
        raise BadInputError("An arm drew no answer that a label can score. Use more matters.")
    arms: dict[str, Any] = {
        arm: {
            "matter_ids": sorted(matter for matter in matter_ids if arm_of[matter] == arm),
            "unscored": unscored[arm],
            "tokens": tokens[arm],
            "dollars": str(dollars[arm]),
        }
        for arm in trial.protocol.arms
    }
    return Assignment(trial=trial, arms=arms), cases


def _new_matters(actor: Actor, trial: Trial) -> list[int]:
    """The latest, oldest first. Sealed ones are out of sight."""
    its_own = {"matter_id": OuterRef("pk")}
    answers = Attempt.objects.filter(candidate=trial.candidate, record__synthetic=False, **its_own)
    matters = Matter.objects.filter(
        Exists(answers),
        *(~Exists(kind.objects.filter(**its_own)) for kind in (GoldVersion, Exposure, Wall)),
        project=actor.project,
        purged=False,
    )
    return sorted(matters.order_by("-id").values_list("id", flat=True)[: trial.protocol.matters])
