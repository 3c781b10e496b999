"""A run's figures for someone who is screened from a matter that it covers."""

from collections import Counter
from collections.abc import Sequence
from copy import copy

from metis_review.accounts.actor import Actor
from metis_review.records.access import walled_matters
from metis_review.runs.models import Attempt, Preference, Rating, Run
from metis_review.runs.queries import result_of
from metis_review.runs.scope import records_of
from metis_review.runs.tasks import task_of


def as_seen_by(actor: Actor, run: Run) -> Run:
    """A copy to show, never to save. Its money stays whole, as the budget is the whole run's."""
    if not (walls := walled_matters(actor)):
        return run
    rows = _stored(run, walls)
    cases = len({row.attempt_id if isinstance(row, Rating) else row.pk for row in rows})
    owed = 0
    if run.state != Run.State.DONE:
        hidden = records_of(run).filter(matter_id__in=walls).values_list("pk", flat=True)
        owed = task_of(run).count_on(list(hidden))
    seen = copy(run)
    seen.results = dict(Counter(run.results) - Counter(map(result_of, rows)))
    seen.done = max(run.done - cases, 0)
    seen.total = max(run.total - cases - owed, seen.done)
    return seen


def _stored(run: Run, matter_ids: list[int]) -> Sequence[Attempt | Rating | Preference]:
    answers = Attempt.objects.filter(candidate=run.candidate_id, record__matter__in=matter_ids)
    if run.rival_id:
        return list(Preference.objects.filter(run=run, first__in=answers).only("winner"))
    if run.judge_id:
        return list(Rating.objects.filter(run=run, attempt__in=answers).only("attempt", "verdict"))
    return list(answers.filter(run=run).only("outcome"))
