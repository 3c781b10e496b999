"""Every candidate's scores under one snapshot. The worker counts them, and pages only read."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.utils import timezone
from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.gold.models import Snapshot, Tally
from metis_review.gold.queries import snapshot_gold
from metis_review.reports.scores import BATCH, Score, scored
from metis_review.runs.models import Attempt, Candidate


@dataclass(frozen=True)
class Line:
    candidate: Candidate
    counts: Counter[str]
    by_field: dict[str, Counter[str]]  # by the field's name


def count_tally(actor: Actor, tally_id: int) -> None:
    running = Tally.objects.filter(pk=tally_id, finished_at=None)
    if (tally := running.first()) is None:
        return
    reached, labels = last_attempt_id(actor), 0
    candidates = list(Candidate.objects.filter(project=actor.project))
    scores: list[dict[str, Counter[str]]] = [defaultdict(Counter) for _ in candidates]
    gold = snapshot_gold(actor, tally.snapshot)
    for batch in chunked(scored(tally.snapshot.rubric.rubric, gold, *candidates), BATCH):
        for version, results in batch:
            for by_field, result in zip(scores, results, strict=True):
                by_field[version.field].update([result, "cases"])
        labels += len(batch)
        if not running.update(labels=labels):
            return  # it was cancelled
    running.update(
        scores={each.pk: by_field for each, by_field in zip(candidates, scores, strict=True)},
        last_attempt_id=reached,
        finished_at=timezone.now(),
    )


def last_attempt_id(actor: Actor) -> int:
    attempts = Attempt.objects.filter(project=actor.project).order_by("-id")
    return attempts.values_list("pk", flat=True).first() or 0


def latest_tally(snapshot: Snapshot) -> Tally | None:
    return snapshot.tallies.exclude(finished_at=None).order_by("-id").first()


def lines_by_kind(tally: Tally) -> dict[str, list[Line]]:
    """Features and outcomes apart. A candidate that answered none of their cases is left out."""
    fields = tally.snapshot.rubric.rubric.fields
    lines = defaultdict(list)
    for candidate in Candidate.objects.filter(pk__in=tally.scores).order_by("-id"):
        scores = tally.scores[str(candidate.pk)]
        for kind in sorted({field.kind for field in fields}):
            of_kind = [field for field in fields if field.kind == kind and field.id in scores]
            counts: Counter[str] = sum((Counter(scores[f.id]) for f in of_kind), Counter())
            if any(counts[score] for score in (Score.RIGHT, Score.WRONG, Score.NO_ANSWER)):
                by_field = {field.name: Counter(scores[field.id]) for field in of_kind}
                lines[str(kind)].append(Line(candidate, counts, by_field))
    return dict(sorted(lines.items()))
