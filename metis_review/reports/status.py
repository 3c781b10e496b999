from typing import Any

from metis_review.accounts.actor import Actor
from metis_review.reports.counts import counts
from metis_review.reports.holds import holds
from metis_review.reports.who_can import who_can


def status(actor: Actor, *, variants: bool = False) -> dict[str, Any]:
    held = [
        {"cause": h.cause, "what": h.what, "remedy": h.remedy, "who": who_can(actor, h.lifted_by)}
        for h in holds(actor)
    ]
    return counts(actor, variants=variants) | {"holds": len(held), "hold_details": held}
