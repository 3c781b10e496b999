"""Which changes to the rubric and the policy the evidence from a sealed batch depended on."""

from metis_review.admission.models import Admission
from metis_review.rubrics.comparison import fields_judged_differently, fields_that_mean_otherwise
from metis_review.rules.labelling import serious_tags
from metis_review.rules.policy import Policy
from pipeline.rubric import Field, Rubric


def outdated_fields(admission: Admission, rubric: Rubric) -> list[Field]:
    """Labels depend on what makes an answer right. A candidate that we run is handed the whole
    field, so its answers also depend on the very words, and on names, examples and search terms."""
    if not admission.nomination.candidate.config:
        return fields_that_mean_otherwise(admission.rubric, rubric)
    then = admission.rubric.rubric
    rejudged = fields_judged_differently(then, rubric)
    scored = {field.id: field for field in then.fields}
    return [f for f in rubric.fields if f in rejudged or scored.get(f.id, f) != f]


def uncounted_tags(admission: Admission, policy: Policy) -> list[str]:
    """Made serious since, so that its count of matters with a serious failure may be too low."""
    if not admission.nomination.plan.terms.serious_limit:
        return []
    return sorted(serious_tags(policy) - serious_tags(admission.policy))


def uncovered_fields(admission: Admission, rubric: Rubric) -> list[Field]:
    """Added since. The batch says nothing of them, and what it says of the others stands."""
    scored = {field.id for field in admission.rubric.rubric.fields}
    return [field for field in rubric.fields if field.id not in scored]
