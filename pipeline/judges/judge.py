"""The one way to a judge, which keeps from it everything that could tell who answered."""

import random
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple, Protocol

from pipeline.contracts import Answer, Document, Outcome, Rating, Value
from pipeline.quotes import placed
from pipeline.rubric import Field, Rubric

Winner = Literal["first", "second", "tie", "no_verdict"]
SWAP_SHARE = 0.2
MIRRORED: dict[Winner, Winner] = {"first": "second", "second": "first"}


class Case(NamedTuple):
    rubric: Rubric
    field: Field
    document: Document


class Submission(NamedTuple):
    """All that a judge sees of an answer."""

    label: str
    rationale: str
    quotes: tuple[str, ...]


class Preference(Value):
    winner: Winner
    reason: str = ""
    raw: str = ""
    cost: Decimal = Decimal(0)
    swapped: bool = False  # the second answer was shown first


class Comparison(Value):
    """One showing, or two in opposite orders. Winners name the answers as they were passed."""

    showings: tuple[Preference, ...]

    @property
    def winner(self) -> Winner:
        """A preference that changes with the order is none."""
        winners = {showing.winner for showing in self.showings}
        return winners.pop() if len(winners) == 1 else "no_verdict"


class Assessor(Protocol):
    def rate(self, case: Case, submission: Submission) -> list[Rating]: ...

    def prefer(self, case: Case, first: Submission, second: Submission) -> Preference: ...


@dataclass(frozen=True)
class Judge:
    assessor: Assessor

    def rate(
        self, rubric: Rubric, field: Field, document: Document, answer: Answer
    ) -> list[Rating]:
        """A rating for each criterion that applies. An attempt with no label gets none."""
        if answer.outcome != Outcome.ANSWERED:
            return []
        return self.assessor.rate(Case(rubric, field, document), _blind(answer, document))

    def compare(
        self,
        rubric: Rubric,
        field: Field,
        document: Document,
        answers: tuple[Answer, Answer],
        *,
        seed: int,
        swap_share: float = SWAP_SHARE,
    ) -> Comparison:
        """The seed and the case fix the order, and whether the other order is tried too."""
        chance = random.Random(f"{seed} {document.id} {field.id}")
        swapped = chance.random() < 0.5
        orders = (swapped, not swapped) if chance.random() < swap_share else (swapped,)
        case = Case(rubric, field, document)
        first, second = (_blind(answer, document) for answer in answers)
        return Comparison(showings=tuple(self._show(case, first, second, each) for each in orders))

    def _show(self, case: Case, first: Submission, second: Submission, swapped: bool) -> Preference:
        if not swapped:
            return self.assessor.prefer(case, first, second)
        seen = self.assessor.prefer(case, second, first)
        winner = MIRRORED.get(seen.winner, seen.winner)
        return seen.model_copy(update={"winner": winner, "swapped": True})


def _blind(answer: Answer, document: Document) -> Submission:
    """Citing by offsets or by quote is a candidate's habit too, so all citations become quotes."""
    quotes = (placed(document.text, citation).quote for citation in answer.evidence)
    return Submission(answer.label, answer.rationale, tuple(filter(None, quotes)))
