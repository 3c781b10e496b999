"""Every candidate's scores under one snapshot."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from metis_review.accounts.actor import Actor
from metis_review.gold.queries import project_snapshots, snapshot_gold
from metis_review.reports.scores import Score, scored
from metis_review.runs.queries import with_answers


@dataclass(frozen=True)
class Line:
    candidate: str
    by_field: dict[str, Counter[str]]  # by the field's name

    @property
    def counts(self) -> Counter[str]:
        return sum(self.by_field.values(), Counter())


@dataclass(frozen=True)
class SnapshotScores:
    labels: int
    by_kind: dict[str, list[Line]]


def snapshot_scores(actor: Actor, number: int) -> SnapshotScores:
    """Features and outcomes apart. A candidate that answered none of their cases is left out."""
    snapshot = project_snapshots(actor).get(number=number)
    rubric, candidates = snapshot.rubric.rubric, list(with_answers(actor.project_id))
    scores: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    labels = 0
    for version, results in scored(rubric, snapshot_gold(actor, snapshot), *candidates):
        labels += 1
        for candidate, result in zip(candidates, results, strict=True):
            scores[candidate.name, version.field].update([result.value, "cases"])
    by_kind = defaultdict(list)
    for kind in sorted({each.kind for each in rubric.fields}):
        fields = [each for each in rubric.fields if each.kind == kind]
        for name in (candidate.name for candidate in candidates):
            line = Line(name, {f.name: scores[name, f.id] for f in fields if scores[name, f.id]})
            if line.counts.keys() & {Score.RIGHT, Score.WRONG, Score.NO_ANSWER}:
                by_kind[str(kind)].append(line)
    return SnapshotScores(labels, dict(by_kind))
