"""A daily e-mail of what waits. Mail leaves our custody, so it holds counts, dates and links."""

from collections import Counter
from datetime import date
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from metis_review.accounts import mail
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import User
from metis_review.home import Home
from metis_review.ledger.recording import action
from metis_review.pages.gate import url_for
from metis_review.reports.holds import holds
from metis_review.reviews.inbox import waiting_for

FROM_HOUR = 7
SUBJECT = "Work is waiting in Metis Review"


def send_digests() -> None:
    now = timezone.localtime()
    site = settings.SITE_URL or Home.current().url
    if now.hour < FROM_HOUR or not site or not mail.is_set_up():
        return
    for user in _not_yet_considered(now.date()):
        if not _claim(user, now.date()):
            continue
        memberships = user.memberships.filter(active=True).select_related("project")
        parts = [_part(Actor.person(member)) for member in memberships]
        if projects := [part for part in parts if part["waiting"] or part["holds"]]:
            context = {"site": site.rstrip("/"), "projects": projects}
            mail.send(user.email, SUBJECT, "administration/digest.txt", context)


def _not_yet_considered(today: date) -> QuerySet[User]:
    readers = User.objects.filter(is_active=True, wants_digest=True).exclude(email="")
    return readers.exclude(digest_day__gte=today)


@action
def _claim(user: User, today: date) -> bool:
    """Committed before sending, so that neither another worker nor a crash sends it twice."""
    return bool(_not_yet_considered(today).filter(pk=user.pk).update(digest_day=today))


def _part(actor: Actor) -> dict[str, Any]:
    causes = Counter(hold.cause for hold in holds(actor) if actor.may(hold.lifted_by))
    return {
        "slug": actor.project.slug,
        "home": url_for(actor, "home"),
        "waiting": [(each, url_for(actor, each.url_name)) for each in waiting_for(actor)],
        "holds": sorted(causes.items()),
    }
