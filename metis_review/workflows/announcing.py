from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Project
from metis_review.releases import webhook
from metis_review.reports.holds import holds


def announce_holds() -> None:
    """A notice gives a hold's cause and its page, and nothing of any matter."""
    for actor in map(Actor.system, Project.objects.all()):
        if actor.policy.webhook_url:
            standing = {
                f"{hold.cause} {hold.url}": {
                    "cause": hold.cause,
                    "lifted_by": hold.lifted_by.value,
                    "path": str(hold.url),
                }
                for hold in holds(actor)
            }
            webhook.announce_holds(actor, standing)
