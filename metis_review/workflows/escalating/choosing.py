"""Which cases an escalation rests on: its leads, a family of variants, a slice of real records."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Exists, Max, Q, QuerySet
from more_itertools import take, unique_everseen

from metis_review.escalations.actions.directing import add_exhibits
from metis_review.escalations.actions.stepping import lock
from metis_review.escalations.dossier import Dossier, Item
from metis_review.escalations.models import MOST_SUSPECTS, Exhibit
from metis_review.escalations.queries import basis_of
from metis_review.gold.queries import valid_gold
from metis_review.ledger.digests import digest
from metis_review.ledger.recording import action
from metis_review.records.models import Partition, Record
from metis_review.reviews.access import THIS_CASE
from metis_review.rules.escalation.state import State
from metis_review.rules.escalation.terms import BATCH, SLICE, Finding, Part, Scope
from metis_review.runs.models import Attempt
from metis_review.runs.queries import standing
from metis_review.variants.actions import store_family
from metis_review.variants.generation import Planned, Seed, plan_family
from metis_review.variants.queries import decisive_spans
from metis_review.workflows.case_files import spans_cited
from pipeline.contracts import Outcome
from pipeline.variants.contracts import Validity

MOST_LEADS = 3  # for one candidate; then people have overruled the signal often enough
FRAME = 2000
STANDS = (Finding.DEFECT, Finding.UNDECIDED, Finding.PROVISIONAL, Finding.UNANSWERED)


class Eligible(NamedTuple):
    record_id: int
    matter_id: int
    doc_type: str
    known: bool  # it has gold, or another escalation will get it some


def add_lead(dossier: Dossier) -> bool:
    """When no case stands for the signal, the next most telling one takes over."""
    leads = dossier.of(Part.LEAD)
    if any(lead.finding in STANDS for lead in leads):
        return False
    inquiry, tried = dossier.inquiry, {lead.record.pk for lead in leads}
    loaded = dossier.load(set(inquiry.suspects) - tried)
    suspects = [loaded[pk] for pk in inquiry.suspects if pk in loaded]
    chosen = [item for item in suspects if item.finding == Finding.DEFECT or item.unstable]
    own = [
        e
        for e in dossier.exhibits
        if (e.part, e.chosen_for_id) == (Part.LEAD, inquiry.candidate_id)
    ]
    if len(own) < MOST_LEADS:
        chosen += [item for item in suspects if item.finding in STANDS]
    if not leads:
        chosen += suspects
    add_exhibits(dossier.actor, inquiry, {Part.LEAD: [item.record for item in chosen[:1]]})
    return bool(chosen)


def add_recurrences(dossier: Dossier, state: State) -> bool:
    """A defect that has been confirmed on other matters counts, whoever came across it."""
    if not state.evidence or state.scope >= Scope.E2 or state.widespread:
        return False
    inquiry = dossier.inquiry
    counted = dossier.of(Part.LEAD, *BATCH)
    matters = {item.record.matter_id for item in counted if item.finding == Finding.DEFECT}
    loaded = dossier.load(set(inquiry.suspects) - dossier.items.keys())
    found = [item.record for _, item in sorted(loaded.items()) if item.finding == Finding.DEFECT]
    others = unique_everseen(
        (r for r in found if r.matter_id not in matters), lambda r: r.matter_id
    )
    chosen = take(state.evidence.limits.roots_to_widen - len(matters), others)
    add_exhibits(dossier.actor, inquiry, {Part.LEAD: chosen})
    return bool(chosen)


def widen(dossier: Dossier, state: State) -> str:
    """Adds the cases that the scope lacks, or says why there are too few."""
    inquiry = dossier.inquiry
    newest = Attempt.objects.filter(project_id=inquiry.project_id).aggregate(last=Max("id"))
    key = digest([basis_of(dossier.actor, inquiry), state.scope, newest["last"]])
    searched, _, shortfall = inquiry.searched.partition(" ")
    if searched != key:
        shortfall = _build_family(dossier) if state.lacks_batch else _draw_slice(dossier)
        if shortfall:
            _remember(dossier, f"{key} {shortfall}")
    return shortfall


@action
def _remember(dossier: Dossier, searched: str) -> None:
    dossier.inquiry.searched = searched
    dossier.inquiry.save(update_fields=["searched"])


def _answers(dossier: Dossier) -> QuerySet[Attempt]:
    """The candidate's answers to this field on real records of the development partition."""
    return standing(
        Attempt.objects.filter(
            candidate_id=dossier.inquiry.candidate_id,
            field=dossier.field.id,
            outcome=Outcome.ANSWERED.value,
            record__synthetic=False,
            matter__partition=Partition.DEVELOPMENT,
        )
    )


def _build_family(dossier: Dossier) -> str:
    policy = dossier.actor.policy
    kept = {i.record.matter_id for i in dossier.of(Part.VARIANT) if i.finding != Finding.INVALID}
    used = {item.record.matter_id for item in dossier.of(Part.ROOT)}
    seeds = (seed for seed in _seeds(dossier) if seed.record.matter_id not in used)
    planned = plan_family(
        dossier.actor, dossier.field.id, [dossier.tag], seeds, size=policy.family_size
    )
    tests = [each for each in planned if each.draft.validity == Validity.VALID and each.draft.tags]
    roots = len(kept | {each.parent.matter_id for each in tests})
    if roots < policy.family_roots:
        return f"Copies could be made from {roots} of the {policy.family_roots} matters needed."
    _store_family(dossier, planned)
    return ""


def _seeds(dossier: Dossier) -> Iterator[Seed]:
    """Where the signal was seen comes first, one record for each matter."""
    answers = _answers(dossier).defer("trajectory")
    suspects = Record.objects.filter(pk__in=dossier.inquiry.suspects).only("stands_for").in_bulk()
    first = [item.record.real_id for item in dossier.of(Part.LEAD)]
    first += [suspects[pk].real_id for pk in dossier.inquiry.suspects if pk in suspects]
    found = {attempt.record_id: attempt for attempt in answers.filter(record_id__in=first)}
    alike = answers.filter(_like_the_lead(dossier))
    ordered = [found[pk] for pk in first if pk in found]
    ordered += [each for rows in (alike, answers) for each in rows[:MOST_SUSPECTS]]
    for attempt in unique_everseen(ordered, key=lambda each: each.matter_id):
        record = Record.objects.select_related("matter").get(pk=attempt.record_id)
        if gold := valid_gold(dossier.actor).filter(**attempt.same_case()).first():
            yield Seed(record, decisive_spans(record.text, gold), gold.allowed)
        else:
            yield Seed(record, spans_cited(record.text, attempt.evidence), [attempt.label])


@action
def _store_family(dossier: Dossier, planned: Sequence[Planned]) -> None:
    lock(dossier.actor)
    variants = store_family(dossier.actor, planned)
    family = {
        Part.ROOT: [each.parent for each in variants],
        Part.VARIANT: [each.record for each in variants if not each.is_control],
        Part.CONTROL: [each.record for each in variants if each.is_control],
    }
    add_exhibits(dossier.actor, dossier.inquiry, family)


def _label(dossier: Dossier) -> str:
    """The answer that is in doubt. Once a slice has been drawn, it is the one that it was for."""
    if label := dossier.inquiry.escalation.frame.get("label"):
        return str(label)
    leads: list[Item] = sorted(dossier.of(Part.LEAD), key=lambda i: i.finding != Finding.DEFECT)
    given = [(lead, seen.label) for lead in leads for seen in lead.seen if seen.label]
    wrong = (said for lead, said in given if not dossier.field.allows(lead.reference.allowed, said))
    return next(wrong, given[0][1] if given else "")


def _like_the_lead(dossier: Dossier) -> Q:
    """Free values seldom repeat, so any value is like another, and unlike an abstention."""
    label, field = _label(dossier), dossier.field
    if field.is_choice or label == field.abstention:
        return Q(label=label)
    return ~Q(label=field.abstention)


def _draw_slice(dossier: Dossier) -> str:
    if not _label(dossier):
        return "The first case has no answer yet, so no record can be called similar."
    policy, alike = dossier.actor.policy, _like_the_lead(dossier)
    sizes = {Part.AFFECTED: policy.slice_affected, Part.COMPARISON: policy.slice_comparison}
    taken = [item.record.real_id for item in dossier.of(Part.LEAD, *SLICE)]
    answers = _answers(dossier).exclude(record_id__in=taken)
    frames = {Part.AFFECTED: answers.filter(alike), Part.COMPARISON: answers.exclude(alike)}
    drawn, eligible = {}, {}
    for part, frame in frames.items():
        have = dossier.of(part)
        pool = _pool(dossier, frame.exclude(matter_id__in=[i.record.matter_id for i in have]))
        eligible[part] = len(have) + len(pool)
        drawn[part] = [each.record_id for each in pool[: max(0, sizes[part] - len(have))]]
    if any(eligible[part] < size for part, size in sizes.items()):
        return (
            f"It needs {sizes[Part.AFFECTED]} matters with the same answer and "
            f"{sizes[Part.COMPARISON]} with another. This version has answered "
            f"{eligible[Part.AFFECTED]} and {eligible[Part.COMPARISON]}."
        )
    declared = {"label": _label(dossier), "candidate": dossier.inquiry.candidate.name} | eligible
    _store_slice(dossier, drawn, declared)
    return ""


def _pool(dossier: Dossier, frame: QuerySet[Attempt]) -> list[Eligible]:
    """One record for each matter, in an order that no signal or score has a say in.

    Those that cost no new question come first, and document types take turns.
    """
    shared = Exists(Exhibit.objects.filter(**THIS_CASE, part__in=SLICE))
    decided = Exists(valid_gold(dossier.actor).filter(**THIS_CASE))
    rows = frame.annotate(known=Q(shared) | Q(decided)).order_by("record_id")
    names = ("record_id", "matter_id", "record__doc_type", "known")
    found = [Eligible(*row) for row in rows.values_list(*names)[:FRAME]]
    found.sort(key=lambda each: (not each.known, digest([dossier.field.id, each.record_id])))
    turns: Counter[str] = Counter()
    ranked: list[tuple[bool, int, int, Eligible]] = []
    for each in unique_everseen(found, key=lambda each: each.matter_id):
        turns[each.doc_type] += 1
        ranked.append((not each.known, turns[each.doc_type], len(ranked), each))
    return [each for *_, each in sorted(ranked)]


@action
def _store_slice(dossier: Dossier, drawn: dict[Part, list[int]], frame: dict[Any, Any]) -> None:
    records = Record.objects.only("project", "matter")
    chosen = {part: list(records.filter(pk__in=ids).order_by("id")) for part, ids in drawn.items()}
    add_exhibits(dossier.actor, dossier.inquiry, chosen)
    mechanism = dossier.inquiry.escalation
    # A free value would quote a record, and this table has no walls.
    if not dossier.field.is_choice and frame["label"] != dossier.field.abstention:
        frame["label"] = "any value"
    mechanism.frame = frame
    mechanism.save(update_fields=["frame"])
