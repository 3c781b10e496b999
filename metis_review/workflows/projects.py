from metis_review.accounts.actions import open_project
from metis_review.accounts.actor import Actor
from metis_review.ledger.recording import action
from metis_review.rubrics.actions import adopt_first_rubric
from metis_review.runs.actions.registering import register
from metis_review.runs.models import Candidate, Judge
from pipeline import candidates, judges
from pipeline.rubric import Rubric


@action
def create_project(slug: str, rubric: Rubric, name: str = "") -> Actor:
    """Returns the new project's operator."""
    operator = open_project(slug, name or rubric.name)
    adopt_first_rubric(operator, rubric)
    register_local_machines(operator)
    return operator


def register_local_machines(actor: Actor) -> None:
    register(actor, Candidate, "local", candidates.parse_config({"backend": "local"}))
    register(actor, Judge, "local", judges.parse_config({"backend": "local"}))
