from collections.abc import Iterable
from itertools import product

from more_itertools import flatten

from metis_review.accounts.actor import Actor
from metis_review.records.models import Record
from metis_review.reviews.routing import team_grants
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Grant, Scope
from metis_review.rules.team_check import Finding, check_team


def team_findings(actor: Actor, matrix: Iterable[Grant] | None = None) -> list[Finding]:
    """Over the rubric's fields and the records' jurisdictions, under this matrix or today's."""
    team = {member.user.username: held for member, held in team_grants(actor, matrix).items()}
    places = [""]
    if any(grant.jurisdictions for grant in flatten(team.values())):
        records = Record.objects.filter(project=actor.project).order_by("jurisdiction")
        places = list(records.values_list("jurisdiction", flat=True).distinct()) or places
    return check_team(team, [Scope(*each) for each in product(field_names(actor), places)])
