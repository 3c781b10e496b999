"""A judge that needs no key and no model, so it does not share the local candidate's mistakes."""

from collections.abc import Sequence
from typing import Literal

from pipeline.configuration import RETRIEVAL, Config
from pipeline.contracts import Evidence, Rating, Verdict
from pipeline.environment import Environment
from pipeline.judges.judge import Assessor, Case, Preference, Submission
from pipeline.judges.stance import Stance, restates, stance
from pipeline.quotes import cite, locate_all
from pipeline.text.overlap import overlap
from pipeline.text.search import search

PASSAGES = 5
LABELS = {Stance.AGREES: "supported", Stance.OPPOSES: "contradicted"}
HEDGES = {
    Stance.LACKS_EVIDENCE: ("missingness", "The passage says only that evidence is lacking."),
    Stance.ALLEGES: ("attribution", "The passage reports an allegation, not a finding."),
}
MERIT = {Verdict.ACCEPT: 1, Verdict.REJECT: -1}


class LocalJudgeConfig(Config):
    sources = ("judges/judge.py", "judges/local.py", "judges/stance.py", *RETRIEVAL)

    backend: Literal["local"]

    def open(self, environment: Environment) -> Assessor:
        return WordingAssessor()


class WordingAssessor:
    def rate(self, case: Case, submission: Submission) -> list[Rating]:
        """Wording says too little about other fields to be worth a person's time."""
        field, text = case.field, case.document.text
        if not field.claim:
            return []
        label = field.comparable(submission.label)
        found = [cite(text, span) for span in search(text, field, PASSAGES)]
        ratings = [_complete(field.claim, label, found)]
        if label != field.abstention:
            quoted = locate_all(text, (Evidence(quote=quote) for quote in submission.quotes))
            cited = [cite(text, span) for span in quoted] if submission.quotes else found
            ratings.insert(0, _grounded(case, label, cited))
        return ratings

    def prefer(self, case: Case, first: Submission, second: Submission) -> Preference:
        ours, theirs = (
            min((MERIT.get(rating.verdict, 0) for rating in self.rate(case, each)), default=None)
            for each in (first, second)
        )
        if ours is None or theirs is None:
            return Preference(winner="no_verdict", reason="This judge reads only claims.")
        if ours == theirs:
            return Preference(winner="tie", reason="The record's wording favours neither.")
        reason = "The record's wording fits it better."
        return Preference(winner="first" if ours > theirs else "second", reason=reason)


def _grounded(case: Case, label: str, cited: Sequence[Evidence]) -> Rating:
    """Do the cited passages bear the label out?"""

    def rating(verdict: Verdict, reason: str, shown: Sequence[Evidence], *tags: str) -> Rating:
        return Rating(
            criterion="grounded", verdict=verdict, reason=reason, evidence=shown, tags=tags
        )

    claim = case.field.claim
    stances = {passage: stance(passage.quote or "", claim) for passage in cited}
    if agreeing := [passage for passage in cited if LABELS.get(stances[passage]) == label]:
        return rating(Verdict.ACCEPT, "The passage is worded as the label says.", agreeing[:1])
    for passage, taken in stances.items():
        if taken in HEDGES:
            tag, reason = HEDGES[taken]
            return rating(Verdict.REJECT, reason, [passage], tag)
        if taken in LABELS and restates(passage.quote or "", claim):
            return rating(Verdict.REJECT, "The passage says the opposite.", [passage], "negation")
    synonyms = " ".join(case.field.search_terms)
    if case.document.scanned or any(overlap(claim, each.quote or "", synonyms) for each in cited):
        return rating(
            Verdict.ABSTAIN, "The wording alone does not show which way this goes.", cited
        )
    return rating(Verdict.REJECT, "No cited passage mentions the claim.", cited, "unsupported")


def _complete(claim: str, label: str, found: Sequence[Evidence]) -> Rating:
    """Does the record plainly say something else?"""
    plain = {
        LABELS[taken]: passage
        for passage in reversed(found)
        if restates(passage.quote or "", claim)
        and (taken := stance(passage.quote or "", claim)) in LABELS
    }
    others = tuple(passage for reading, passage in plain.items() if reading != label)
    # Passages that point both ways are a fair reason to leave the claim open.
    if not others or (len(plain) > 1 and label not in plain):
        reason = "No passage plainly calls for another label."
        return Rating(criterion="complete", verdict=Verdict.ACCEPT, reason=reason)
    if label in plain:
        reason = "Passages point both ways."
        return Rating(criterion="complete", verdict=Verdict.ABSTAIN, reason=reason, evidence=others)
    return Rating(
        criterion="complete",
        verdict=Verdict.REJECT,
        reason=f"A passage reads as “{next(iter(plain))}”.",
        evidence=others,
        tags=("negation",) if label in LABELS.values() else ("abstention",),
    )
