"""For a claim, triage matches words and classify asks the model, so that one checks the other."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.backends.local.entailment import EntailmentModel
from pipeline.backends.local.readers import read
from pipeline.contracts import Document, Evidence
from pipeline.l4.charter import broken_rules, demanded_label
from pipeline.l4.roles import Bounce, Critique, Finding, Proposal, Reply, Review
from pipeline.quotes import cite
from pipeline.rubric import Field, Rubric
from pipeline.text.overlap import overlap
from pipeline.text.search import search

ON_THE_SUBJECT = 0.5  # a passage must hold more than this share of a question's words
SURE = 0.95


@dataclass(frozen=True)
class LocalBackend:
    model: EntailmentModel
    passages: int
    threshold: float

    def triage(self, rubric: Rubric, document: Document, fields: Sequence[Field]) -> Reply[Finding]:
        return Reply({field.id: self._find(document, field) for field in fields})

    def classify(
        self, rubric: Rubric, document: Document, fields: Sequence[Field]
    ) -> Reply[Proposal]:
        return Reply(
            {
                field.id: self._read(document, field, self.threshold, field.abstention)
                for field in fields
            }
        )

    def criticise(
        self, rubric: Rubric, document: Document, reviews: Sequence[Review]
    ) -> Reply[Critique]:
        return Reply({review.field.id: _criticise(review) for review in reviews})

    def reclassify(
        self, rubric: Rubric, document: Document, bounces: Sequence[Bounce]
    ) -> Reply[Proposal]:
        return Reply({bounce.field.id: self._reread(document, bounce) for bounce in bounces})

    def _retrieve(self, document: Document, field: Field) -> tuple[Evidence, ...]:
        spans = search(document.text, field, self.passages)
        return tuple(cite(document.text, span) for span in spans)

    def _read(self, document: Document, field: Field, threshold: float, otherwise: str) -> Proposal:
        """Where no label leaves the field open, the strongest is given, however weak."""
        passages = self._retrieve(document, field)
        return read(self.model.infer, field, passages, threshold if otherwise else 0, otherwise)

    def _find(self, document: Document, field: Field) -> Finding:
        found, labels = [], set()
        for passage in self._retrieve(document, field):
            reading = read(self.model.infer, field, [passage], self.threshold)
            # An answer, unlike a claim, need not share a word with its question.
            if _bears_on(field, passage) or (reading.evidence and not field.claim):
                found.append(passage)
                labels.add(reading.label)
        return Finding(evidence=tuple(found), ambiguous=len(labels - {None}) > 1)

    def _reread(self, document: Document, bounce: Bounce) -> Proposal:
        """Told that nothing is stated, it stands by a label only if the model is sure of it."""
        demanded = demanded_label(bounce.rule, bounce.field) or bounce.field.abstention
        return self._read(document, bounce.field, max(SURE, self.threshold), demanded)


def _bears_on(field: Field, passage: Evidence) -> bool:
    text, synonyms = passage.quote or "", " ".join(field.search_terms)
    labels = {} if field.claim else field.labels
    wordings = [field.claim or field.question, field.title, *labels, *labels.values()]
    return any(overlap(wording, text, synonyms) > ON_THE_SUBJECT for wording in wordings)


def _criticise(review: Review) -> Critique:
    if broken := broken_rules(review.rules, review.field, review.label, review.finding):
        return Critique(challenge=True, rule=broken[0].id, gap="No passage speaks to this.")
    return Critique()
