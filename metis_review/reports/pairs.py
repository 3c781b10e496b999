"""Two candidates' answers to each case, beside the label that they are scored against."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from metis_review.accounts.actor import Actor
from metis_review.gold.models import GoldVersion, ModelLabel
from metis_review.gold.queries import current_gold
from metis_review.records.models import Record
from metis_review.reports.scores import Score, answers_on, declared_set, in_batches, score
from metis_review.rubrics.queries import current_rubric
from metis_review.runs.models import Candidate
from metis_review.runs.queries import Gist
from pipeline.rubric import Field

Label = GoldVersion | ModelLabel


class Change(NamedTuple):
    """A case that the candidate fixed or broke."""

    change: str
    record_id: int
    record: str
    name: str
    field: str
    expected: str
    incumbent: str
    candidate: str
    attempt_id: int

    def as_json(self) -> dict[str, str]:
        names = ("record", "field", "change", "expected", "incumbent", "candidate")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class Pair:
    record: Record
    field: Field
    label: Label | None
    before: Gist | None
    after: Gist | None

    def result(self) -> str:
        """One of `Paired`'s four cells, or why there is none."""
        if self.label is None:
            return "unlabelled"
        if self.before is None or self.after is None:
            return "not_run"
        was, now = (score(self.field, self.label, each) for each in (self.before, self.after))
        if now in (Score.UNRESOLVED, Score.QUARANTINED):
            return "undecided"
        if was == Score.RIGHT:
            return "both_right" if now == Score.RIGHT else "broke"
        return "fixed" if now == Score.RIGHT else "both_wrong"

    def change(self, result: str) -> Change:
        assert self.label
        assert self.before
        assert self.after
        record = self.record
        return Change(
            *(result, record.pk, record.key, record.name, self.field.id),
            expected=" or ".join(self.label.allowed),
            incumbent=_said(self.before),
            candidate=_said(self.after),
            attempt_id=self.after.pk,
        )


class Pairing:
    """A field is scored against gold if it has any, and else against a model's labels.

    The two never mix, as gold is mostly gathered where the answers were doubtful.
    """

    def __init__(
        self, actor: Actor, incumbent: Candidate, candidate: Candidate, *, use_gold: bool = True
    ) -> None:
        self.actor, self.incumbent, self.candidate = actor, incumbent, candidate
        self.fields = current_rubric(actor).rubric.fields
        self.use_gold = use_gold

    @cached_property
    def with_gold(self) -> set[str]:
        gold = current_gold(self.actor).filter(record__in=declared_set(self.actor))
        return {f.id for f in self.fields if self.use_gold and gold.filter(field=f.id).exists()}

    def by_record(self, records: QuerySet[Record]) -> Iterator[list[Pair]]:
        for batch in in_batches(records):
            ids = [record.pk for record in batch]
            labels = self._labels(ids)
            answers = answers_on(ids, [self.incumbent, self.candidate])
            for record in batch:
                yield [
                    Pair(
                        record,
                        field,
                        labels.get((record.pk, field.id)),
                        answers.get((self.incumbent.pk, record.pk, field.id)),
                        answers.get((self.candidate.pk, record.pk, field.id)),
                    )
                    for field in self.fields
                ]

    def changes(self) -> Iterator[list[Change]]:
        """Record by record."""
        for pairs in self.by_record(declared_set(self.actor)):
            results = ((pair, pair.result()) for pair in pairs)
            yield [pair.change(result) for pair, result in results if result in ("fixed", "broke")]

    def _labels(self, record_ids: list[int]) -> dict[tuple[int, str], Label]:
        columns = ("record", "field", "allowed")
        made = ModelLabel.objects.filter(record__in=record_ids).exclude(field__in=self.with_gold)
        labels: dict[tuple[int, str], Label] = {
            label.case_key: label for label in made.only(*columns).order_by("id")
        }
        gold = current_gold(self.actor).filter(record__in=record_ids, field__in=self.with_gold)
        versions = gold.only(*columns, "standing", "expires_on")
        return labels | {version.case_key: version for version in versions if not version.expired}


def _said(attempt: Gist) -> str:
    return attempt.label if attempt.answered else f"({attempt.outcome.replace('_', ' ')})"
