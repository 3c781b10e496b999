"""Whom to ask, when the reader may not do it."""

from metis_review.accounts.actor import Actor
from metis_review.reviews.routing import team_grants
from metis_review.reviews.stranded import Grants
from metis_review.rules.authority import Action, grant_for


def who_can(actor: Actor, action: Action) -> list[str]:
    grants = grants_today(actor)
    return [member.user.username for member, held in grants.items() if grant_for(held, action)]


def grants_today(actor: Actor) -> Grants:
    return actor.remember("team grants", lambda: team_grants(actor))
