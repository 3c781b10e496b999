"""A candidate against the incumbent, case by case."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.reports.outcomes import Outcomes
from metis_review.reports.pairs import Change, Pair, Pairing
from metis_review.reports.scores import declared_set
from metis_review.runs.models import Candidate
from metis_review.stats.intervals import cases_per_matter
from metis_review.stats.paired import Paired, paired

ALPHA = 0.05
MOST_LISTED = 1000
MOST_GROUPS = 50
SHOWN_DIRECTIONS = 8
GAINS = {"fixed": 1, "broke": -1}


class Direction(NamedTuple):
    """An answer towards which the candidate moves cases that were right."""

    field: str
    answered: str
    cases: int
    expected: list[tuple[str, int]]


@dataclass
class Tally:
    """Cases by `Pair.result`."""

    results: Counter[str] = field(default_factory=Counter)

    @property
    def counts(self) -> Paired:
        """An unresolved or quarantined case stays in the denominator, right for neither."""
        found = self.results
        neither = found["both_wrong"] + found["undecided"]
        return Paired(found["both_right"], found["fixed"], found["broke"], neither)


@dataclass(kw_only=True)
class FieldResult(Tally):
    id: str
    name: str
    kind: str
    against_gold: bool
    tests: int  # how many fields are tested at once
    by_matter: Paired = field(default_factory=Paired)  # those that got better, and those worse
    per_matter: float = 1

    @property
    def paired(self) -> Paired | None:
        """None unless every case is labelled and was run: the rest were chosen, not drawn."""
        counts = replace(self.counts, per_matter=self.per_matter)
        return counts if 0 < counts.total == self.results.total() else None

    @property
    def verdict(self) -> str:
        if self.paired is None:
            return "counts only"
        agree = self.paired.change * (self.by_matter.fixed - self.by_matter.broke) > 0
        if not agree or self.by_matter.p_value * self.tests >= ALPHA:
            return "no clear difference"
        return "better" if self.paired.change > 0 else "worse"

    def as_json(self) -> dict[str, Any]:
        counts, paired = self.counts, self.paired
        return {
            "n": counts.total,
            "incumbent_correct": paired and paired.before.count,
            "candidate_correct": paired and paired.after.count,
            "fixed": counts.fixed,
            "broke": counts.broke,
            "mcnemar_p": paired and paired.p_value,
            "by_matter_p": paired and self.by_matter.p_value,
            "incumbent_interval": paired and paired.before.interval,
            "candidate_interval": paired and paired.after.interval,
            "change_interval": paired and paired.change_interval,
            "verdict": self.verdict,
            "against": "gold" if self.against_gold else "model",
        }


@dataclass
class Comparison:
    incumbent: Outcomes
    candidate: Outcomes
    fields: dict[str, FieldResult]
    slices: dict[tuple[str, str, str], Tally] = field(default_factory=lambda: defaultdict(Tally))
    # Of broken cases, by field and the candidate's answer: what the answers should have been.
    directions: dict[tuple[str, str], Counter[str]] = field(default_factory=dict)
    listed: dict[str, list[Change]] = field(default_factory=lambda: {"broke": [], "fixed": []})
    records: int = 0
    matters: int = 0

    def add(self, pair: Pair) -> str:
        """Gives the pair's result."""
        result = pair.result()
        self.fields[pair.field.id].results[result] += 1
        record = pair.record
        for by, value in (("type", record.doc_type), ("jurisdiction", record.jurisdiction)):
            if value:
                group = (by, value, pair.field.kind)
                if group not in self.slices and len(self.slices) >= MOST_GROUPS:
                    group = (by, "all others", pair.field.kind)
                self.slices[group].results[result] += 1
        if result in self.listed:
            change = pair.change(result)
            if len(self.listed[result]) < MOST_LISTED:
                self.listed[result].append(change)
            if result == "broke" and pair.field.is_choice:
                way = (pair.field.name, change.candidate)
                self.directions.setdefault(way, Counter())[change.expected] += 1
        return result

    def count(self, result: str) -> int:
        return sum(each.results[result] for each in self.fields.values())

    @property
    def scored(self) -> list[FieldResult]:
        return [each for each in self.fields.values() if each.counts.total]

    @property
    def has_rates(self) -> bool:
        return any(each.paired for each in self.fields.values())

    @property
    def cost_multiplier(self) -> float | None:
        """The candidate's calls for each of the incumbent's."""
        before, after = self.incumbent.calls_per_record, self.candidate.calls_per_record
        return after / before if before and after else None

    @property
    def by_kind(self) -> dict[str, Paired]:
        """Features and outcomes never share a score."""
        tallies: dict[str, Tally] = defaultdict(Tally)
        for each in self.scored:
            tallies[each.kind].results.update(each.results)
        return {kind: tally.counts for kind, tally in tallies.items()}

    @property
    def scored_slices(self) -> list[tuple[str, str, str, Paired]]:
        """The most harmed first."""
        rows = [
            (*group, tally.counts) for group, tally in self.slices.items() if tally.counts.total
        ]
        return sorted(rows, key=lambda row: (row[3].fixed - row[3].broke, row[:3]))

    @property
    def hurts(self) -> list[Direction]:
        ways = (
            Direction(*way, expected.total(), expected.most_common())
            for way, expected in self.directions.items()
        )
        return sorted(ways, key=lambda way: -way.cases)[:SHOWN_DIRECTIONS]

    @property
    def red_flags(self) -> list[str]:
        return [side.red_flag for side in (self.candidate, self.incumbent) if side.red_flag]

    @property
    def cautions(self) -> list[str]:
        return list(self._cautions())

    @property
    def not_measured(self) -> list[str]:
        return list(self._not_measured())

    def _cautions(self) -> Iterator[str]:
        if not self.scored:
            yield "Nothing could be scored: no case has a label and an attempt by both candidates."
        if partial := [each for each in self.scored if not each.paired]:
            yield (
                f"Counts only for {self._names(partial)}: not every case is labelled and run. "
                "Cases from a review queue were chosen for being doubtful, so they give no rate "
                "and no test, and do not show which version is better."
            )
        if stand_ins := [each for each in self.scored if not each.against_gold]:
            yield (
                f"Scored against a model's labels, not gold, for {self._names(stand_ins)}. "
                "“Right” there means agreeing with that model."
            )
        if self.has_rates and self.matters < self.records:
            yield (
                f"The {self.records:,} records lie in {self.matters:,} matters. The test and the "
                "intervals count matters, as the records of one may all go the same way."
            )

    def _not_measured(self) -> Iterator[str]:
        for result, what in (
            ("unlabelled", "Cases with no label in force"),
            ("not_run", "Labelled cases that one candidate or both have not attempted"),
            ("undecided", "Unresolved or quarantined cases, counted as right for neither"),
        ):
            if count := self.count(result):
                yield f"{what}: {count:,}."
        for side in (self.incumbent, self.candidate):
            if side.unanswered:
                yield f"Attempts by {side.name} that ended with no label: {side.unanswered:,}."
            unknown = {"calls": side.calls_per_record, "cost": side.cost_per_record}
            if missing := [name for name, value in unknown.items() if value is None]:
                yield f"The {' and '.join(missing)} of {side.name}: none was recorded."
        yield "Instability: each case counts the first attempt that ran, and no repeat."
        yield "Sealed, production and synthetic records. This is no verdict on a release."

    def _names(self, some: list[FieldResult]) -> str:
        return "every field" if some == self.scored else ", ".join(each.name for each in some)


def compare(pairing: Pairing) -> Comparison:
    if pairing.incumbent == pairing.candidate:
        raise BadInputError("Choose two different candidates.")
    fields = {
        each.id: FieldResult(
            id=each.id,
            name=each.name,
            kind=each.kind,
            against_gold=each.id in pairing.with_gold,
            tests=len(pairing.fields),
        )
        for each in pairing.fields
    }
    found = Comparison(Outcomes.of(pairing.incumbent), Outcomes.of(pairing.candidate), fields)
    matters: Counter[int] = Counter()  # their records
    gains: dict[str, Counter[int]] = defaultdict(Counter)  # by field and matter
    for pairs in pairing.by_record(declared_set(pairing.actor)):
        found.records += 1
        matters[pairs[0].record.matter_id] += 1
        found.incumbent.add([pair.before for pair in pairs if pair.before])
        found.candidate.add([pair.after for pair in pairs if pair.after])
        for pair in pairs:
            if gain := GAINS.get(found.add(pair)):
                gains[pair.field.id][pair.record.matter_id] += gain
    per_matter = cases_per_matter(matters.values())
    for name, result in fields.items():
        result.by_matter = paired((gain < 0, gain > 0) for gain in gains[name].values())
        result.per_matter = per_matter
    found.matters = len(matters)
    return found


def compare_by_id(actor: Actor, incumbent_id: int, candidate_id: int, use_gold: int) -> Comparison:
    candidates = Candidate.objects.filter(project=actor.project)
    both = (candidates.get(pk=incumbent_id), candidates.get(pk=candidate_id))
    return compare(Pairing(actor, *both, use_gold=bool(use_gold)))
