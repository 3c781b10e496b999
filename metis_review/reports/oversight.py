"""Next steps for those who oversee a project and judge nothing: its admin and its auditor."""

from collections.abc import Iterator
from datetime import timedelta

from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.ledger.queries import latest_check
from metis_review.pages.gate import url_for
from metis_review.pages.steps import Step
from metis_review.reports.team_check import team_findings

VERIFY_EVERY = timedelta(days=7)


def team_steps(actor: Actor) -> Iterator[Step]:
    if lacking := [finding.kind for finding in team_findings(actor) if finding.gaps]:
        kinds = ", ".join(kind.name.lower() for kind in lacking)
        why = f"Nobody could close these: {kinds}."
        yield Step("Complete the team", why, "Invite", url_for(actor, "people"))
    elif actor.authority.number == 1:
        why = "The default matrix is in force: any attorney decides on any field and jurisdiction."
        yield Step("Say who may decide what", why, "Open the matrix", url_for(actor, "authority"))


def ledger_steps(actor: Actor) -> Iterator[Step]:
    check = latest_check(actor.project_id)
    if check and check.problems:
        why = "Something that it vouches for has been changed or removed."
        yield Step("The ledger does not verify", why, "See why", url_for(actor, "ledger"))
    elif not (check and check.finished_at and check.finished_at > timezone.now() - VERIFY_EVERY):
        why = "Nobody has checked in the last week that the history is whole."
        yield Step("Verify the ledger", why, "Open the ledger", url_for(actor, "ledger"))
