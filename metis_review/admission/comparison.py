"""A candidate against the incumbent on whole matters, in the way that a plan lays down."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from metis_review.admission.terms import SliceTerms, Terms
from metis_review.audits.findings import Scored
from metis_review.records.models import Record
from metis_review.rules.policy import Policy
from metis_review.stats.designs import Design, partly_labelled
from metis_review.stats.estimates import Estimate, failing_matters
from metis_review.stats.samples import Losses, Sample, differences, losses
from pipeline.rubric import Rubric


@dataclass(frozen=True)
class Comparison:
    terms: Terms
    seed: int
    candidate: Sequence[Scored]
    incumbent: Sequence[Scored] = ()  # the same cases in the same order; none for a first release

    @cached_property
    def differing(self) -> set[Hashable]:
        """A case that either version was not run on is not known to be alike."""
        pairs = zip(self.candidate, self.incumbent, strict=False)
        return {
            new.drawn.case_key for new, old in pairs if not _said(new) or _said(new) != _said(old)
        }

    @cached_property
    def design(self) -> Design:
        units = (case.drawn.unit for case in self.candidate)
        return partly_labelled(units, self.differing, self.terms.labelled_share, self.seed)

    @cached_property
    def sample(self) -> Sample:
        """The paired difference; for a first release, the candidate's own loss."""
        if not self.incumbent:
            return self.own_loss(self.candidate)
        new, old = _losses(self.candidate), _losses(self.incumbent)
        return differences(self.design, new, old, self.differing)

    def own_loss(self, cases: Sequence[Scored]) -> Sample:
        return losses(self.design, _losses(cases))

    def serious_matters(self, policy: Policy) -> Estimate | None:
        """The candidate's own, whatever the incumbent does. None unless the plan limits them."""
        if not self.terms.serious_limit:
            return None
        found = {case.drawn.case_key: case.failed_seriously(policy) for case in self.candidate}
        return failing_matters(losses(self.design, dict(found.items())), self.terms.claim_alpha)

    def slices(self) -> list[tuple[SliceTerms, Sample]]:
        cases = [case.drawn for case in self.candidate]
        records = Record.objects.filter(pk__in={case.record_id for case in cases})
        found = []
        for part in self.terms.slices:
            if part.by == "field":
                within = {case.case_key for case in cases if case.field == part.value}
            else:
                alike = records.filter(**{f"{part.by}__iexact": part.value})
                ids = set(alike.values_list("id", flat=True))
                within = {case.case_key for case in cases if case.record_id in ids}
            found.append((part, self.sample.of_cases(within)))
        return found


def spelled_out(terms: Terms, rubric: Rubric) -> Terms:
    """With “each field” replaced by the fields that there are now."""
    slices = [
        part.model_copy(update={"value": value})
        for part in terms.slices
        for value in ([part.value] if part.value else [field.id for field in rubric.fields])
    ]
    return terms.model_copy(update={"slices": tuple(slices)})


def slice_name(part: SliceTerms, rubric: Rubric) -> str:
    if part.by == "field":
        return rubric.field(part.value).name
    return f"{'Type' if part.by == 'doc_type' else 'Jurisdiction'} “{part.value}”"


def _said(case: Scored) -> tuple[str, str] | None:
    attempt = case.attempt
    return (attempt.outcome, case.field.comparable(attempt.label)) if attempt else None


def _losses(cases: Sequence[Scored]) -> Losses:
    return {case.drawn.case_key: case.loss for case in cases}
