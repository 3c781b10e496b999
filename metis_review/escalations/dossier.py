"""What one candidate did on an escalation's cases, and what people have said of them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from metis_review.accounts.actor import Actor
from metis_review.decisions.models import Standing
from metis_review.escalations.models import Inquiry
from metis_review.escalations.queries import basis_of, wording
from metis_review.gold.models import GoldVersion
from metis_review.gold.queries import gold_by_case
from metis_review.records.models import Record
from metis_review.rubrics.models import RubricVersion
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.escalation.events import Evidence, Limits, Tally
from metis_review.rules.escalation.findings import Reference, Seen, assess, is_unstable
from metis_review.rules.escalation.terms import BATCH, Finding, Hold, Part
from metis_review.runs.models import Attempt, Inspection
from metis_review.variants.models import Variant
from metis_review.variants.queries import Expectation, expectations
from pipeline.contracts import NOT_EXECUTED, Outcome
from pipeline.rubric import FieldType
from pipeline.tags import Severity
from pipeline.variants.contracts import Validity

SET_ASIDE = {Standing.UNRESOLVED: Finding.UNRESOLVED, Standing.QUARANTINED: Finding.INVALID}
ANSWERS = (Outcome.ANSWERED, Outcome.ABSTAINED)


@dataclass(frozen=True)
class Item:
    """One case."""

    record: Record
    reference: Reference
    seen: list[Seen]
    finding: Finding
    unstable: bool
    executed: int  # under any wording of the rubric
    fresh: int  # under today's
    never_ran: int


UNDECIDABLE = Reference(set_aside=Finding.UNRESOLVED)


class Dossier:
    def __init__(self, actor: Actor, inquiry: Inquiry) -> None:
        self.actor, self.inquiry, self.tag = actor, inquiry, inquiry.escalation.tag
        self.rubric = current_rubric(actor).rubric
        self.field = self.rubric.field(inquiry.escalation.field)
        self.exhibits = list(inquiry.escalation.exhibits.order_by("id"))
        self.items = self.load({exhibit.record_id for exhibit in self.exhibits})

    def of(self, *parts: Part) -> list[Item]:
        ids = dict.fromkeys(each.record_id for each in self.exhibits if each.part in parts)
        return [self.items[record_id] for record_id in ids]

    def missing(self) -> dict[int, int]:
        """By record, the executions still owed. An imported candidate owes no repeats."""
        repeats = self.actor.policy.repeats if self.inquiry.candidate.config else 1
        leads = {item.record.pk for item in self.of(Part.LEAD)}
        owed = {
            pk: (repeats if pk in leads else 1) - item.fresh
            for pk, item in self.items.items()
            if item.finding != Finding.INVALID and not item.record.purged
        }
        return {pk: count for pk, count in owed.items() if count > 0}

    def unreviewed(self, *parts: Part) -> list[Item]:
        """Any case without gold, but for a variant that does as its contract expects."""
        return [
            item
            for item in self.of(*parts)
            if not item.reference.decided
            and item.finding not in (Finding.PROVISIONAL, Finding.UNANSWERED)
        ]

    def evidence(self, blocks: Iterable[Hold] = ()) -> Evidence:
        missing = self.missing()
        parts = {
            part: Tally(
                findings=Counter(
                    Finding.UNANSWERED if item.record.pk in missing else item.finding
                    for item in items
                ),
                unreviewed=len(self.unreviewed(part)),
            )
            for part in Part
            if (items := self.of(part))
        }
        defects = [item for item in self.of(Part.LEAD, *BATCH) if item.finding == Finding.DEFECT]
        valid = [item for item in self.of(Part.VARIANT) if item.finding != Finding.INVALID]
        return Evidence(
            basis=basis_of(self.actor, self.inquiry),
            limits=Limits.of(self.actor.policy),
            parts=parts,
            roots=len({item.record.matter_id for item in valid}),
            defect_roots=len({item.record.matter_id for item in defects}),
            breaks_rule=any(map(self._breaks_rule, defects)),
            unstable=any(item.unstable for item in self.of(Part.LEAD)),
            blocks=tuple(hold for hold in Hold if hold in set(blocks)),
        )

    def load(self, record_ids: Collection[int]) -> dict[int, Item]:
        records = Record.objects.filter(pk__in=record_ids).defer("text", "metadata").in_bulk()
        gold = gold_by_case(records)
        variants = list(Variant.objects.filter(record_id__in=records))
        expected = expectations(variants, self.field.id)
        inherited = {each.record_id: _by_contract(each, expected[each.pk]) for each in variants}
        attempts, reported = self._attempts(records), defaultdict(list)
        for incident in self.inquiry.incidents.exclude(answer=""):
            reported[incident.record_id].append(Seen(incident.answer))
        current = self._current_wordings(a for some in attempts.values() for a in some)
        items = {}
        for pk, record in records.items():
            executed = [each for each in attempts[pk] if each.outcome not in NOT_EXECUTED]
            fresh = [each for each in executed if not each.run or each.run.rubric_id in current]
            seen = [*map(self._seen, fresh), *reported[pk]]
            reference = _by_people(gold.get((pk, self.field.id))) or inherited.get(pk, Reference())
            if record.purged and not (seen and reference.decided):  # nobody can answer it now
                reference = Reference(set_aside=Finding.INVALID) if not seen else UNDECIDABLE
            items[pk] = Item(
                record,
                reference,
                seen,
                assess(self.field, self.tag, seen, reference),
                self.field.type != FieldType.ANSWER and is_unstable(self.field, self.tag, seen),
                len(executed),
                len(fresh),
                len(attempts[pk]) - len(executed),
            )
        return items

    def _attempts(self, record_ids: Collection[int]) -> dict[int, list[Attempt]]:
        """One that has yet to be checked is not evidence yet."""
        made = Attempt.objects.filter(
            candidate_id=self.inquiry.candidate_id,
            field=self.field.id,
            record_id__in=record_ids,
            inspection__isnull=False,
        ).select_related("inspection", "run")
        names = ("record", "outcome", "label", "inspection__results", "run__rubric")
        by_record = defaultdict(list)
        for attempt in made.only(*names).order_by("repeat"):
            by_record[attempt.record_id].append(attempt)
        return by_record

    def _current_wordings(self, attempts: Iterable[Attempt]) -> set[int]:
        today = wording(self.rubric, self.field.id)
        used = RubricVersion.objects.filter(pk__in={a.run.rubric_id for a in attempts if a.run})
        return {each.pk for each in used if wording(each.rubric, self.field.id) == today}

    def _seen(self, attempt: Attempt) -> Seen:
        inspection: Inspection = attempt.inspection
        failed = [check for check in inspection.checks if check.result == "fail"]
        label = attempt.label or self.field.abstention if attempt.outcome in ANSWERS else ""
        return Seen(label, {tag for check in failed for tag in check.tags or ("unclassified",)})

    def _breaks_rule(self, item: Item) -> bool:
        """That a rule was contradicted is for people to say, never for a check alone."""
        return item.reference.decided and any(
            self.tag in rule.tags and rule.severity.rank >= Severity.HIGH.rank
            for rule in self.rubric.rules_for(self.field.id)
        )


def _by_people(gold: GoldVersion | None) -> Reference | None:
    if gold is None or gold.expired:
        return None
    return Reference(gold.allowed, set_aside=SET_ASIDE.get(Standing(gold.standing)))


def _by_contract(variant: Variant, expected: Expectation) -> Reference:
    if variant.validity == Validity.INVALID:
        return Reference(set_aside=Finding.INVALID)
    return Reference(expected.allowed or (), provisional=expected.provisional)
