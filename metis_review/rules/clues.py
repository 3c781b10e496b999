"""What the queue may know about an answer before anyone has judged it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from metis_review.rules import signals
from metis_review.rules.signals import Doubt, Kind
from pipeline.contracts import Answer, Check, Outcome, Value, Verdict
from pipeline.quotes import locate_all
from pipeline.rubric import Field, FieldType, Rubric
from pipeline.tags import Severity, worst
from pipeline.text.overlap import overlap
from pipeline.text.search import search
from pipeline.text.terms import FUNCTION_WORDS, WORD

MOST_WORDS = 200
PASSAGES_SEARCHED = 3
ANY_VALUE = "a value"  # free values seldom repeat, so they count as one label


class Rated(NamedTuple):
    judge: str
    criterion: str
    verdict: Verdict
    tags: Sequence[str] = ()


@dataclass(frozen=True)
class Answered:
    """One candidate's answer to one case, and what machines made of it. It holds no gold."""

    field: Field
    text: str
    answer: Answer
    checks: Sequence[Check]
    ratings: Sequence[Rated]
    repeats: Sequence[str]
    rivals: Mapping[str, str]  # other candidates' labels, by name
    stands: bool = True  # as against a later repeat

    @property
    def label(self) -> str:
        abstained = self.answer.outcome == Outcome.ABSTAINED
        return self.field.abstention if abstained else self.answer.label

    @property
    def can_be_scored(self) -> bool:
        """No label scores prose, and no reviewer can mend a missing answer."""
        given = self.answer.outcome in (Outcome.ANSWERED, Outcome.ABSTAINED)
        return given and self.field.type != FieldType.ANSWER


class Clues(Value):
    field: str
    label: str
    signals: tuple[tuple[Kind, str], ...] = ()  # each with its source
    severity: Severity = Severity.LOW
    accepted_by: tuple[str, ...] = ()  # judges that accepted it on every criterion
    rival_labels: tuple[str, ...] = ()  # those that differ
    cited: tuple[str, ...] = ()
    reason: tuple[str, ...] = ()
    abstains: bool = False
    # The share of the question's words in the cited text; if it abstains, in the closest passage.
    overlap: float | None = None
    tags: tuple[str, ...] = ()  # the ways in which it could be wrong

    @property
    def cell(self) -> tuple[str, str]:
        return self.field, self.label

    @property
    def is_rejected(self) -> bool:
        return Kind.REJECTED in dict(self.signals)


def doubts_about(rubric: Rubric, case: Answered) -> Iterator[Doubt]:
    answer = case.answer
    yield from signals.from_checks(case.checks)
    yield from signals.from_outcome(answer.outcome)
    yield from signals.from_critic(rubric, answer.status or "", answer.rule, answer.ambiguous)
    for rating in case.ratings:
        yield from signals.from_rating(*rating)
    if answer.outcome != Outcome.ANSWERED or not case.stands:
        return
    if case.field.type == FieldType.ANSWER:
        yield from signals.from_prose()
    else:
        yield from signals.from_other_answers(case.field, answer.label, case.repeats, case.rivals)


def clues_to(rubric: Rubric, case: Answered) -> Clues:
    field, label = case.field, case.label
    doubts = [doubt for doubt in doubts_about(rubric, case) if signals.WEIGHTS[doubt.kind]]
    spans = locate_all(case.text, case.answer.evidence)
    cited = " ".join(case.text[start:end] for start, end in spans)
    abstains = field.allows([field.abstention], label)
    differing = (other for other in case.rivals.values() if not field.allows([other], label))
    doubting = {rating.judge for rating in case.ratings if rating.verdict != Verdict.ACCEPT}
    possible = (
        tag
        for truth in field.labels or (field.abstention, ANY_VALUE)
        if not field.allows([truth], label)
        for tag in tags_of_error(field, label, [truth])
    )
    return Clues(
        field=field.id,
        label=_kind_of_label(field, label),
        signals=tuple(sorted({(doubt.kind, doubt.source) for doubt in doubts})),
        severity=worst(doubt.severity for doubt in doubts),
        accepted_by=tuple(sorted({rating.judge for rating in case.ratings} - doubting)),
        rival_labels=tuple(sorted({_kind_of_label(field, other) for other in differing})),
        cited=_words(cited),
        reason=_words(case.answer.rationale),
        abstains=abstains,
        overlap=_closest_overlap(field, case.text) if abstains else _overlap(field, label, cited),
        tags=tuple(sorted({*possible, *(tag for doubt in doubts for tag in doubt.tags)})),
    )


def tags_of_error(field: Field, label: str, allowed: Sequence[str]) -> tuple[str, ...]:
    """Empty only if the answer is right."""
    if field.allows(allowed, label):
        return ()
    return signals.tags_of_error(field, label, allowed) or ("unclassified",)


def _kind_of_label(field: Field, label: str) -> str:
    if not field.is_valid(label):
        return "an invalid answer"
    canonical = field.canonical(label)
    return canonical if field.is_choice or canonical == field.abstention else ANY_VALUE


def _words(text: str) -> tuple[str, ...]:
    words = dict.fromkeys(WORD.findall(text.casefold()))
    return tuple(word for word in words if word not in FUNCTION_WORDS)[:MOST_WORDS]


def _overlap(field: Field, label: str, cited: str) -> float | None:
    wording = field.claim or f"{label} {field.labels.get(label, '')}"
    return overlap(wording, cited, " ".join(field.search_terms)) if cited else None


def _closest_overlap(field: Field, text: str) -> float:
    wording, synonyms = field.claim or field.question, " ".join(field.search_terms)
    passages = search(text, field, PASSAGES_SEARCHED)
    return max((overlap(wording, text[start:end], synonyms) for start, end in passages), default=0)
