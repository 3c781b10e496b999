"""Signed notices of holds and revocations. They go only to the address in the admin's policy."""

from collections.abc import Mapping
from typing import Any

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action
from metis_review.releases.models import Notice
from metis_review.work.actions import owe

PAYLOAD_TYPE = "application/vnd.metis-review.notice+json"
SECONDS = 10


@action
def announce(actor: Actor, key: str, content: Mapping[str, Any]) -> None:
    if actor.policy.webhook_url:
        notice, is_new = Notice.objects.get_or_create(
            {"content": content}, project=actor.project, key=key, stands=True
        )
        if is_new:
            owe(actor.project_id, "deliver_notice", background=True, notice_id=notice.pk)


@action
def announce_holds(actor: Actor, holds: Mapping[str, Mapping[str, Any]]) -> None:
    """`holds` are all that stand now, each under a name that stays the same while it does."""
    announced = Notice.objects.filter(project=actor.project, stands=True, content__event="hold")
    announced.exclude(key__in=list(holds)).update(stands=False)
    for key, content in holds.items():
        announce(actor, key, {"event": "hold", **content})


def deliver_notice(actor: Actor, notice_id: int) -> None:
    """A notice may arrive twice, and its id says so. No redirect is followed."""
    import httpx2

    from metis_review.manifests import envelopes
    from metis_review.manifests.key_store import KeyStore

    if not (address := actor.policy.webhook_url):
        return
    notice = Notice.objects.get(pk=notice_id)
    about = {"id": notice.pk, "project": actor.project.slug, "at": notice.created_at.isoformat()}
    body = envelopes.sign(notice.content | about, PAYLOAD_TYPE, KeyStore.current().signing_key())
    headers = {"Content-Type": "application/json"}
    try:
        with httpx2.stream(
            "POST", address, content=body, headers=headers, timeout=SECONDS
        ) as reply:
            reply.raise_for_status()
    except httpx2.HTTPError as error:
        raise BadInputError(
            f"The webhook did not take a notice ({type(error).__name__}). "
            "An admin can check its address under Settings, Policy."
        ) from None
