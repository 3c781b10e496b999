from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import QuerySet

from metis_review.runs.models import Attempt
from metis_review.runs.queries import Gist
from metis_review.stats.intervals import Rate
from pipeline.contracts import NOT_EXECUTED, Outcome
from pipeline.rubric import Field, Rubric


def is_right(field: Field, allowed: Collection[str], attempt: Attempt | Gist) -> bool:
    if attempt.answered:
        return field.allows(allowed, attempt.label)
    return attempt.outcome == Outcome.ABSTAINED and field.abstention in allowed


def instability(
    rubric: Rubric, standing: Iterable[Attempt | Gist], among: QuerySet[Attempt]
) -> Rate:
    """Of one candidate's cases that ran again `among` these, those on which it ever differed."""
    repeats = defaultdict(list)
    later = among.filter(repeat__gt=1).exclude(outcome__in=NOT_EXECUTED)
    for each in later.only("record", "field", "label"):
        repeats[each.case_key].append(each)
    differs = [
        not all(rubric.field(first.field).allows([first.label], each.label) for each in others)
        for first in standing
        if (others := [each for each in repeats.get(first.case_key, ()) if each.pk != first.pk])
    ]
    return Rate(sum(differs), len(differs))
