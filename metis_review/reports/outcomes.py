"""What became of a candidate's cases, and what they cost."""

from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain

from metis_review.accounts.actor import Actor
from metis_review.records.queries import project_records
from metis_review.reports.scores import answers_on, in_batches
from metis_review.rubrics.queries import current_rubric
from metis_review.runs.grading import instability
from metis_review.runs.models import Attempt, Candidate
from metis_review.runs.queries import Gist
from metis_review.stats.intervals import Rate
from pipeline.configuration import USUAL_CHALLENGE_RATE
from pipeline.contracts import Outcome, Status

CHALLENGED = (Status.FIXED, Status.CONTESTED)
FAR_ABOVE = 2
FEWEST_CHALLENGED_RECORDS = 5


@dataclass
class Outcomes:
    name: str
    expected_challenge_rate: float
    counts: Counter[str] = field(default_factory=Counter)
    statuses: Counter[str] = field(default_factory=Counter)
    records: int = 0
    challenged_records: int = 0
    records_with_calls: int = 0
    calls: int = 0
    cost: Decimal = Decimal(0)
    seconds: float = 0
    unstable: Rate = field(default_factory=lambda: Rate(0, 0))  # of the cases that ran again

    @classmethod
    def of(cls, candidate: Candidate) -> "Outcomes":
        config = candidate.settings
        return cls(
            candidate.name, config.expected_challenge_rate if config else USUAL_CHALLENGE_RATE
        )

    def add(self, attempts: list[Gist]) -> None:
        """One record's standing attempts."""
        if not attempts:
            return
        self.records += 1
        self.counts.update(attempt.outcome for attempt in attempts)
        statuses = Counter(attempt.status for attempt in attempts if attempt.status)
        self.statuses.update(statuses)
        self.challenged_records += bool(_challenged(statuses))
        if calls := [attempt.calls for attempt in attempts if attempt.calls is not None]:
            self.records_with_calls += 1
            self.calls += max(calls)  # each field repeats the record's
        self.cost += sum(attempt.cost for attempt in attempts)
        self.seconds += sum(attempt.seconds for attempt in attempts)

    @property
    def by_outcome(self) -> dict[str, int]:
        return {outcome.value: self.counts[outcome.value] for outcome in Outcome}

    @property
    def unanswered(self) -> int:
        return self.counts.total() - self.counts[Outcome.ANSWERED]

    @property
    def calls_per_record(self) -> float | None:
        return self.calls / self.records_with_calls if self.records_with_calls else None

    @property
    def cost_per_record(self) -> float | None:
        return float(self.cost) / self.records if self.cost else None

    @property
    def seconds_per_record(self) -> float | None:
        return self.seconds / self.records if self.seconds else None

    @property
    def challenge_rate(self) -> float | None:
        """Of the cases that went through a critic."""
        return _challenged(self.statuses) / self.statuses.total() if self.statuses else None

    @property
    def challenges_too_often(self) -> bool:
        far_above = (self.challenge_rate or 0) > FAR_ABOVE * self.expected_challenge_rate
        return far_above and self.challenged_records >= FEWEST_CHALLENGED_RECORDS

    @property
    def red_flag(self) -> str:
        if not self.challenges_too_often:
            return ""
        return (
            f"The challenge rate of {self.name} is {self.challenge_rate:.1%}, far above the "
            f"expected {self.expected_challenge_rate:.0%}: its critic challenged "
            f"{self.challenged_records:,} of {self.records:,} records. A critic that does so "
            "tends to break right answers."
        )


def outcomes(actor: Actor, candidate_id: int) -> Outcomes:
    candidate = Candidate.objects.get(project=actor.project, pk=candidate_id)
    found, rubric = Outcomes.of(candidate), current_rubric(actor).rubric
    for records in in_batches(project_records(actor)):
        by_record: dict[int, list[Gist]] = {record.pk: [] for record in records}
        for attempt in answers_on(by_record, [candidate]).values():
            by_record[attempt.record_id].append(attempt)
        for attempts in by_record.values():
            found.add(attempts)
        repeats = Attempt.objects.filter(candidate=candidate, record__in=by_record)
        found.unstable += instability(rubric, chain(*by_record.values()), repeats)
    return found


def _challenged(statuses: Counter[str]) -> int:
    return sum(statuses[status] for status in CHALLENGED)
