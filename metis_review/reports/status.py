from typing import Any

from metis_review.accounts.actor import Actor
from metis_review.decisions.models import Decision
from metis_review.gold.queries import valid_gold
from metis_review.records.access import visible, visible_matters
from metis_review.records.queries import project_records
from metis_review.reports.holds import holds, who_can
from metis_review.reviews.queries import open_questions
from metis_review.rubrics.queries import current_rubric
from metis_review.runs.models import Signal


def counts(actor: Actor, *, variants: bool = False) -> dict[str, int]:
    """Of what is not sealed."""
    records = project_records(actor, variants=variants).count()
    synthetic = project_records(actor, variants=True).filter(synthetic=True).values("pk")
    about_cases = {
        "signals": visible(actor, Signal.objects.all()),
        "open_questions": open_questions(actor),
        "decisions": visible(actor, Decision.objects.all()),
        "gold": valid_gold(actor),
    }
    return {
        "records": records,
        "matters": visible_matters(actor).count(),
        "cases": records * len(current_rubric(actor).rubric.fields),
    } | {
        name: (rows if variants else rows.exclude(record__in=synthetic)).count()
        for name, rows in about_cases.items()
    }


def status(actor: Actor, *, variants: bool = False) -> dict[str, Any]:
    held = [
        {"cause": h.cause, "what": h.what, "remedy": h.remedy, "who": who_can(actor, h.lifted_by)}
        for h in holds(actor)
    ]
    return counts(actor, variants=variants) | {"holds": len(held), "hold_details": held}
