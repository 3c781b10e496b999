"""The three things that a run can do with a record: answer, rate, or weigh two answers."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import pydantic
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Least

from metis_review.formats.storable import made_storable
from metis_review.records.models import Record
from metis_review.runs.models import Attempt, Preference, Rating, Run
from metis_review.runs.queries import standing
from metis_review.runs.scope import records_of
from metis_review.runs.uploads import unpacked
from pipeline.candidates import open_agent
from pipeline.contracts import NOT_EXECUTED, Outcome
from pipeline.environment import Environment
from pipeline.judges import open_judge
from pipeline.rubric import Field

Unit = TypeVar("Unit")
V = TypeVar("V", bound=pydantic.BaseModel)


class Finished(NamedTuple):
    record_id: int
    cases: int
    rows: Sequence[Attempt | Rating | Preference]


class Task(ABC, Generic[Unit]):
    """A unit is what one thread does at a time, and is stored whole or not at all."""

    def __init__(self, run: Run) -> None:
        self.run, self.rubric = run, run.rubric.rubric
        self.chosen = {(record_id, field) for record_id, field in run.cases}

    def covers(self, record_id: int, field: str) -> bool:
        return not self.chosen or (record_id, field) in self.chosen

    @abstractmethod
    def count(self) -> int:
        """The cases that a new run owes."""

    @abstractmethod
    def owed(self, record_ids: Collection[int]) -> dict[int, list[Unit]]:
        """By record, leaving out those that need nothing."""

    def count_on(self, record_ids: Collection[int]) -> int:
        return sum(map(len, self.owed(record_ids).values()))

    @abstractmethod
    def open(self, environment: Environment) -> None: ...

    @abstractmethod
    def perform(self, record: Record, unit: Unit) -> Finished:
        """On any thread, so without the database."""


class Answering(Task[list[Field]]):
    def _made(self) -> QuerySet[Attempt]:
        """What never reached the agent is owed again, but not by the run that tried it."""
        counted = ~Q(outcome__in=NOT_EXECUTED) | Q(run_id=self.run.pk or 0)
        fields = [field.id for field in self.rubric.fields]
        return Attempt.objects.filter(counted, candidate=self.run.candidate, field__in=fields)

    def count(self) -> int:
        if self.chosen:
            return self.count_on({record_id for record_id, _ in self.chosen})
        records, repeats = records_of(self.run), self.run.repeats
        by_case = self._made().filter(record__in=records).values("record", "field")
        made = by_case.annotate(made=Least(Count("*"), repeats)).aggregate(total=Sum("made"))
        return records.count() * len(self.rubric.fields) * repeats - int(made["total"] or 0)

    def count_on(self, record_ids: Collection[int]) -> int:
        return sum(len(fields) for rounds in self.owed(record_ids).values() for fields in rounds)

    def owed(self, record_ids: Collection[int]) -> dict[int, list[list[Field]]]:
        made = Counter(self._made().filter(record__in=record_ids).values_list("record", "field"))
        owed = defaultdict(list)
        for record_id in record_ids:
            fields = [field for field in self.rubric.fields if self.covers(record_id, field.id)]
            for repeat in range(self.run.repeats):
                if lacking := [field for field in fields if made[record_id, field.id] <= repeat]:
                    owed[record_id].append(lacking)
        return dict(owed)

    def open(self, environment: Environment) -> None:
        with unpacked(self.run.candidate) as config:
            self._agent = open_agent(config, environment)

    def perform(self, record: Record, unit: list[Field]) -> Finished:
        attempts = [
            Attempt(
                **record.case(answer.field),
                **Attempt.columns(_storable(answer)),
                candidate_id=self.run.candidate_id,
                run_id=self.run.pk,
            )
            for answer in self._agent.answer(self.rubric, record.document(), unit)
        ]
        return Finished(record.pk, len(attempts), attempts)


class Judging(Task[Unit]):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        assert run.judge
        self.judge_id, self.config = run.judge.pk, run.judge.settings

    def answers(self, candidate_id: int | None) -> QuerySet[Attempt]:
        fields = [field.id for field in self.rubric.fields]
        made = Attempt.objects.filter(candidate_id=candidate_id or 0, field__in=fields)
        return standing(made.filter(outcome=Outcome.ANSWERED.value))

    @abstractmethod
    def waiting(self) -> QuerySet[Attempt]:
        """The candidate's answers that this judge has not been through."""

    def count(self) -> int:
        waiting = self.waiting().filter(record__in=records_of(self.run))
        if self.chosen:
            return len(self.chosen.intersection(waiting.values_list("record", "field")))
        return waiting.count()

    def waiting_on(self, record_ids: Collection[int]) -> list[Attempt]:
        waiting = self.waiting().filter(record__in=record_ids).order_by("id")
        return [attempt for attempt in waiting if self.covers(*attempt.case_key)]

    def open(self, environment: Environment) -> None:
        assert self.config
        self.judge = open_judge(self.config, environment)


class Rate(Judging[Attempt]):
    def waiting(self) -> QuerySet[Attempt]:
        rated = Rating.objects.filter(attempt=OuterRef("pk"), judge=self.run.judge)
        return self.answers(self.run.candidate_id).exclude(Exists(rated))

    def owed(self, record_ids: Collection[int]) -> dict[int, list[Attempt]]:
        owed = defaultdict(list)
        for attempt in self.waiting_on(record_ids):
            owed[attempt.record_id].append(attempt)
        return dict(owed)

    def perform(self, record: Record, unit: Attempt) -> Finished:
        field = self.rubric.field(unit.field)
        given = self.judge.rate(self.rubric, field, record.document(), unit.answer())
        ratings = [
            Rating(
                **unit.same_case(),
                **rating.model_dump(mode="json", exclude={"raw", "tags", "cost"}),
                metadata=rating.model_dump(
                    mode="json", include={"raw", "tags"}, exclude_defaults=True
                ),
                attempt=unit,
                judge_id=self.judge_id,
                run_id=self.run.pk,
            )
            for rating in map(_storable, given)
        ]
        return Finished(record.pk, 1, ratings)


class Weigh(Judging[tuple[Attempt, Attempt]]):
    """Only cases on which the two differ: between equal labels there is nothing to choose."""

    def waiting(self) -> QuerySet[Attempt]:
        theirs = self.answers(self.run.rival_id).filter(
            record=OuterRef("record"), field=OuterRef("field")
        )
        weighed = Preference.objects.filter(
            first=OuterRef("pk"), second=OuterRef("theirs"), judge=self.run.judge
        )
        differing = theirs.exclude(label=OuterRef("label")).values("pk")[:1]
        ours = self.answers(self.run.candidate_id).annotate(theirs=Subquery(differing))
        return ours.filter(theirs__isnull=False).exclude(Exists(weighed))

    def owed(self, record_ids: Collection[int]) -> dict[int, list[tuple[Attempt, Attempt]]]:
        rivals = self.answers(self.run.rival_id).filter(record__in=record_ids)
        theirs = {attempt.case_key: attempt for attempt in rivals}
        owed = defaultdict(list)
        for attempt in self.waiting_on(record_ids):
            owed[attempt.record_id].append((attempt, theirs[attempt.case_key]))
        return dict(owed)

    def perform(self, record: Record, unit: tuple[Attempt, Attempt]) -> Finished:
        first, second = unit
        field, answers = self.rubric.field(first.field), (first.answer(), second.answer())
        seed, share = self.run.pk, self.run.swap_share
        comparison = _storable(
            self.judge.compare(
                self.rubric, field, record.document(), answers, seed=seed, swap_share=share
            )
        )
        preference = Preference(
            **first.same_case(),
            **comparison.model_dump(mode="json"),
            judge_id=self.judge_id,
            run_id=self.run.pk,
            first=first,
            second=second,
            winner=comparison.winner,
        )
        return Finished(record.pk, 1, [preference])


def task_of(run: Run) -> Task[Any]:
    if run.judge_id is None:
        return Answering(run)
    return Weigh(run) if run.rival_id else Rate(run)


def _storable(said: V) -> V:
    return said.model_validate(made_storable(said.model_dump(exclude_defaults=True)))
