"""Reads every answer once, for all that is reported of the judges."""

from dataclasses import dataclass

from metis_review.accounts.actor import Actor
from metis_review.gold.queries import valid_gold
from metis_review.reports.contests import Contest, Contests
from metis_review.reports.scorecards import Scorecard, Scorecards
from metis_review.reports.scores import answers_on, declared_set, in_batches
from metis_review.rubrics.queries import current_rubric
from metis_review.runs.models import Candidate


@dataclass(frozen=True)
class JudgeFigures:
    scorecards: list[Scorecard]
    contests: list[Contest]


def judge_figures(actor: Actor) -> JudgeFigures:
    fields = {each.id: each for each in current_rubric(actor).rubric.fields}
    candidates = Candidate.objects.filter(project=actor.project).in_bulk()
    scorecards, contests = Scorecards(actor, fields, candidates), Contests(fields, candidates)
    for records in in_batches(declared_set(actor)):
        matters = {record.pk: record.matter.key for record in records}
        versions = valid_gold(actor).filter(record__in=matters).select_related("decision")
        columns = ("record", "field", "allowed", "decision__tags", "decision__severity")
        gold = {version.case_key: version for version in versions.only(*columns)}
        standing = answers_on(matters, candidates.values()).values()
        answers = {a.pk: a for a in standing if a.answered and a.field in fields}
        scorecards.add(matters, standing, answers, gold)
        contests.add(answers, gold)
    return JudgeFigures(scorecards.results(), contests.results())
