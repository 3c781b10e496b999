"""Everything known about some records' cases, loaded in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any

from metis_review.accounts.actor import Actor
from metis_review.gold.models import GoldVersion
from metis_review.gold.queries import decisive_quotes, gold_by_case
from metis_review.records.models import Record
from metis_review.reviews.actions.asking import Ask
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.clues import Answered, Rated
from metis_review.runs.models import Attempt, Rating, Run
from metis_review.runs.queries import standing_among
from pipeline.contracts import Check, Evidence, Span, Verdict
from pipeline.quotes import locate
from pipeline.text.passages import passages_in_dispute
from pipeline.validators import validate

RECENT_ATTEMPTS = 500
EXAMPLES = 10

Case = tuple[int, str]


class CaseFiles:
    def __init__(self, actor: Actor, record_ids: Collection[int]) -> None:
        self._actor = Actor.system(actor.project)
        self.rubric = current_rubric(actor).rubric
        records = Record.objects.filter(project=actor.project, pk__in=record_ids)
        self.records = records.select_related("matter").in_bulk()
        self.gold: dict[Case, GoldVersion] = gold_by_case(self.records)
        self.attempts: dict[Case, list[Attempt]] = defaultdict(list)
        attempts = Attempt.objects.filter(record_id__in=self.records).order_by("record", "id")
        for attempt in attempts.prefetch_related("candidate"):
            self.attempts[attempt.case_key].append(attempt)
        self.ratings: dict[int, list[Rating]] = defaultdict(list)
        ratings = Rating.objects.filter(attempt__in=[attempt.pk for attempt in attempts])
        for rating in ratings.prefetch_related("judge"):
            self.ratings[rating.attempt_id].append(rating)

    def ask(self, case: Case, **stakes: Any) -> Ask:
        """A question on the case, with the passages that anyone has cited."""
        record, field = self.records[case[0]], self.rubric.field(case[1])
        sources = [self.gold[case].evidence] if case in self.gold else []
        for attempt in self.attempts.get(case, []):
            sources += [attempt.evidence, attempt.retrieved]
            sources += [rating.evidence for rating in self.ratings[attempt.pk]]
        cited = [spans_cited(record.text, source) for source in sources]
        passages = passages_in_dispute(record.text, field, cited, self._examples(case))
        return Ask(record, field.id, passages, **stakes)

    def answered(self, attempt: Attempt, checks: Sequence[Check] | None = None) -> Answered:
        """An attempt as the rules see it. Only one that stands is compared with others."""
        attempts, ratings = self.attempts[attempt.case_key], self.ratings[attempt.pk]
        standing = standing_among(attempts)
        return Answered(
            self.rubric.field(attempt.field),
            self.records[attempt.record_id].text,
            attempt.answer(),
            self._actor.policy.graded(self.validate(attempt) if checks is None else checks),
            [Rated(r.judge.name, r.criterion, Verdict(r.verdict), r.tags) for r in ratings],
            [each.label for each in attempts if each.answered and self._asked_alike(each, attempt)],
            {each.candidate.name: each.label for each in standing if each.answered},
            stands=attempt in standing,
        )

    def validate(self, attempt: Attempt) -> list[Check]:
        field, record = self.rubric.field(attempt.field), self.records[attempt.record_id]
        settings = attempt.candidate.settings
        return validate(self.rubric, field, record.document(), attempt.answer(), settings)

    def _asked_alike(self, one: Attempt, other: Attempt) -> bool:
        """Another answer under another rubric is no sign of instability."""
        return one.candidate_id == other.candidate_id and (
            one.run_id == other.run_id or self.rubric_of(one) == self.rubric_of(other)
        )

    def rubric_of(self, attempt: Attempt) -> int | None:
        """The version that its run used. An imported answer has none."""
        return self._rubrics_by_run.get(attempt.run_id or 0)

    @cached_property
    def _rubrics_by_run(self) -> dict[int, int]:
        runs = {attempt.run_id for some in self.attempts.values() for attempt in some}
        return dict(Run.objects.filter(pk__in=runs).values_list("pk", "rubric"))

    def _examples(self, case: Case) -> list[str]:
        """What was decisive for this field in other records; failing that, what was cited."""
        record_id, field = case
        decided = self._actor.remember(field, lambda: decisive_quotes(self._actor, field))
        for by_record in (decided, self._recently_cited[field]):
            if quotes := [
                q for other, some in by_record.items() if other != record_id for q in some
            ]:
                return quotes[:EXAMPLES]
        return []

    @cached_property
    def _recently_cited(self) -> dict[str, dict[int, list[str]]]:
        recent = Attempt.objects.filter(project=self._actor.project).order_by("-id")
        quotes: dict[str, dict[int, list[str]]] = defaultdict(dict)
        for record_id, field, cited in recent.values_list("record", "field", "evidence")[
            :RECENT_ATTEMPTS
        ]:
            quotes[field][record_id] = [each["quote"] for each in cited if each.get("quote")]
        return quotes


def spans_cited(text: str, evidence: Iterable[dict[str, Any]]) -> list[Span]:
    located = (locate(text, Evidence.model_validate(each)) for each in evidence)
    return [span for span in located if span]
