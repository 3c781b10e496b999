"""Each input of a case's priority index in words, with where it came from and when."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from metis_review.rules.clues import Clues
from metis_review.rules.inputs import INPUT_OF, Input, in_points, is_uncited, word_features
from metis_review.rules.lessons import Tally
from metis_review.rules.ordering import Ordering
from metis_review.rules.signals import Kind
from pipeline.contracts import Value

WORDS_SHOWN = 4
SIGNALS = {
    Kind.CHECK: "It failed the check {}",
    Kind.REJECTED: "The judge {} rejected it",
    Kind.ABSTAINED: "The judge {} abstained",
    Kind.BOUNCE: "The critic sent it back",
    Kind.CONTESTED: "The critic challenged it twice",
    Kind.AMBIGUOUS: "Triage found the record unclear",
    Kind.CANDIDATE: "The candidate {} answered differently",
    Kind.INSTABILITY: "It changed on a repeat",
}


class Reason(Value):
    input: Input
    points: int
    source: str
    at: datetime  # of the latest answer, rating or decision that it rests on


def explain(ordering: Ordering, clues: Clues, seen_at: datetime) -> list[Reason]:
    """The weightiest first. It gives counts and this case's own words, and names no other case."""
    points = ordering.points(clues)
    reasons = (
        Reason(input=which, points=in_points(points[which]), source=source, at=at or seen_at)
        for which, source, at in _sources(ordering, clues)
        if source
    )
    return sorted(reasons, key=lambda reason: -reason.points)


def _sources(ordering: Ordering, clues: Clues) -> Iterator[tuple[Input, str, datetime | None]]:
    known = ordering.experience
    field, cell = known.by_field[clues.field], known.by_cell[clues.cell]
    for which in (Input.CHECKS, Input.JUDGES, Input.RIVALS):
        said = [
            (SIGNALS[kind].format(source), known.by_signal[kind, source])
            for kind, source in clues.signals
            if INPUT_OF[kind] == which
        ]
        if which == Input.JUDGES:
            said += [
                (f"The judge {j} accepted it", known.by_acceptance[j]) for j in clues.accepted_by
            ]
        sentences = (f"{what}; {_record(tally, 'such answers')}." for what, tally in said)
        yield which, " ".join(sentences), _latest(tally for _, tally in said)
    yield Input.LOCAL_CHECK, _local_check(clues), None
    yield Input.DEFICIT, "It cites no passage of the record." if is_uncited(clues) else "", None
    yield Input.FIELD, f"So far {_record(field, 'answers on this field')}.", field.at
    if cell.decided:
        record = _record(cell, f"answers of “{clues.label}” on this field")
        roots = f"Matters with such an error: {len(cell.roots):,}."
        yield Input.RECURRENCE, f"So far {record}. {roots}", cell.at
    for which, words in ((Input.CITED, clues.cited), (Input.REASON, clues.reason)):
        yield which, _likeness(ordering, clues, which, words), field.at
    yield Input.SEVERITY, f"Its worst signal is {clues.severity}." if clues.signals else "", None
    yield Input.NOVELTY, f"Decided cases with this field and label: {cell.decided:,}.", cell.at
    looked = "The last decision on this field." if field.at else "Nobody has decided this field."
    yield Input.TIME, looked, field.at


def _record(tally: Tally, what: str) -> str:
    if not tally.decided:
        return f"people have decided no {what}"
    return f"people found {tally.wrong:,} of {tally.decided:,} {what} wrong"


def _latest(tallies: Iterable[Tally]) -> datetime | None:
    return max(filter(None, (tally.at for tally in tallies)), default=None)


def _local_check(clues: Clues) -> str:
    if clues.overlap is None:
        return ""
    passage = "It abstains, and the closest passage" if clues.abstains else "The cited text"
    return f"{passage} holds {clues.overlap:.0%} of the question's words."


def _likeness(ordering: Ordering, clues: Clues, which: Input, words: Iterable[str]) -> str:
    weights = {
        word: sum(map(ordering.model.weight, word_features(clues, which, word))) for word in words
    }
    if not any(weights.values()):
        return ""
    sign, others = (1, "confirmed errors") if sum(weights.values()) > 0 else (-1, "right answers")
    telling = sorted(weights, key=lambda word: -sign * weights[word])[:WORDS_SHOWN]
    shared = ", ".join(f"“{word}”" for word in telling if sign * weights[word] > 0)
    return f"It shares {shared} with {others}."
