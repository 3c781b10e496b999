"""A plan tried on development matters, before any sealed one is spent."""

from dataclasses import replace
from typing import Any

from django.db.models import Count
from django.db.models.functions import MD5

from metis_review.accounts.actor import Actor
from metis_review.admission.actions.batching import MOST_CASES
from metis_review.admission.comparison import Comparison, spelled_out
from metis_review.admission.terms import Terms
from metis_review.audits.findings import score
from metis_review.audits.models import BlindAnswer, DrawnCase
from metis_review.gold.queries import valid_gold
from metis_review.records.models import Partition
from metis_review.records.queries import project_records
from metis_review.reviews.models import Stage
from metis_review.reviews.pace import minutes_for
from metis_review.rubrics.queries import current_rubric
from metis_review.runs.models import Candidate
from metis_review.stats import rehearsal
from metis_review.stats.designs import NoDesignError
from metis_review.stats.samples import Sample

MOST_MATTERS = 500


def rehearse(
    actor: Actor, candidate: Candidate, incumbent: Candidate | None, terms: Terms
) -> dict[str, Any]:
    """Whole matters are taken whether they have gold or not, since a queue's gold is selected.

    So each chance has two ends: with every unlabelled case against the candidate, and for it.
    """
    rubric, cases = current_rubric(actor).rubric, _development_cases(actor)
    scored = (score(cases, rubric, version) for version in (candidate, incumbent) if version)
    comparison = Comparison(spelled_out(terms, rubric), 0, *scored)
    alpha, cap = comparison.terms.claim_alpha, terms.record_cap
    found: dict[str, Any] = {
        "if_equal": rehearsal.matters_for_equal_answers(terms.margin, alpha),
        "matters": len({case.matter_id for case in cases}),
        "unknown": sum(seen.best != seen.worst for seen in comparison.sample.counted),
    }
    slices, serious = comparison.slices(), comparison.serious_matters(actor.policy)
    for name, view in (("worst", lambda sample: sample), ("best", _at_its_best)):
        try:
            tried = rehearsal.rehearse(
                view(comparison.sample), terms.margin, alpha, terms.matters, record_cap=cap
            )
        except NoDesignError as error:
            return found | {"problem": str(error)}
        asked = [
            rehearsal.Requirement(view(sample), part.limit, part.least_matters, part.needs_bound)
            for part, sample in slices
        ]
        found[name] = {
            "admission": tried.passes,
            "slices": rehearsal.chance_of_slices(
                comparison.sample, asked, alpha, terms.matters, record_cap=cap
            ),
            "needed": tried.matters_needed,
        }
        if serious and terms.serious_limit:
            found[name]["serious"] = rehearsal.chance_within(
                terms.serious_limit, alpha, terms.matters, getattr(serious, name)
            )
    minutes = minutes_for(actor, Stage.INITIAL)
    return found | {"minutes": minutes, "hours": tried.review_hours(terms.matters, minutes)}


def _at_its_best(sample: Sample) -> Sample:
    hopeful = tuple(seen._replace(worst=seen.best) for seen in sample.observations)
    return replace(sample, observations=hopeful)


def _development_cases(actor: Actor) -> list[DrawnCase]:
    """Never saved: gold stands in for the blind labels that a batch would get."""
    fields = current_rubric(actor).rubric.fields
    records = project_records(actor).filter(matter__partition=Partition.DEVELOPMENT)
    sizes = records.values_list("matter").annotate(Count("id")).order_by(MD5("matter__key"))
    matters, room = [], MOST_CASES // len(fields)
    for matter_id, size in sizes[:MOST_MATTERS]:
        if (room := room - size) >= 0:
            matters.append(matter_id)
    gold = valid_gold(actor).filter(matter_id__in=matters).only("record", "field", "allowed")
    labels = {version.case_key: BlindAnswer(values=version.allowed) for version in gold}
    chosen = records.filter(matter_id__in=matters).order_by("id").values_list("id", "matter_id")
    return [
        DrawnCase(record_id=pk, matter_id=matter_id, field=f.id, label=labels.get((pk, f.id)))
        for pk, matter_id in chosen
        for f in fields
    ]
