"""Which changes to the rubric and the policy the evidence from a sealed batch depended on."""

from metis_review.admission.models import Admission
from metis_review.admission.terms import Terms
from metis_review.rubrics.comparison import fields_judged_differently, fields_that_mean_otherwise
from metis_review.rules.labelling import serious_tags
from metis_review.rules.policy import Policy
from pipeline.rubric import Field, Rubric
from pipeline.tags import DEFAULT_SEVERITY, Severity


def outdated_fields(admission: Admission, rubric: Rubric) -> list[Field]:
    """Labels depend on what makes an answer right. A candidate that we run is handed the whole
    field, so its answers also depend on the very words, and on names, examples and search terms."""
    if not admission.nomination.candidate.config:
        return fields_that_mean_otherwise(admission.rubric, rubric)
    then = admission.rubric.rubric
    rejudged = fields_judged_differently(then, rubric)
    scored = {field.id: field for field in then.fields}
    return [f for f in rubric.fields if f in rejudged or scored.get(f.id, f) != f]


def uncounted_tags(terms: Terms, scored_under: Policy, policy: Policy) -> list[str]:
    """Those that `policy` counts as critical, or towards the plan's limit, and the other not."""

    def critical(each: Policy) -> set[str]:
        return {tag for tag in DEFAULT_SEVERITY if each.severity_of([tag]) == Severity.CRITICAL}

    serious = serious_tags(policy) - serious_tags(scored_under) if terms.serious_limit else set()
    return sorted(serious | (critical(policy) - critical(scored_under)))


def uncovered_fields(admission: Admission, rubric: Rubric) -> list[Field]:
    """Added since. The batch says nothing of them, and what it says of the others stands."""
    scored = {field.id for field in admission.rubric.rubric.fields}
    return [field for field in rubric.fields if field.id not in scored]
