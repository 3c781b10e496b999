"""Where someone is signed in. allauth notes a session once, as it begins."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from allauth.usersessions.internal.flows.sessions import clear_expired
from allauth.usersessions.models import UserSession
from django.conf import settings
from django.contrib.sessions.models import Session

from metis_review.accounts.events import log_event
from metis_review.accounts.models import User
from metis_review.accounts.sessions import SessionStore
from metis_review.ledger.recording import action


@dataclass(frozen=True)
class SignedIn:
    pk: int
    browser: str
    address: str
    since: datetime
    last_active: datetime
    is_current: bool


def sessions_of(user: User) -> list[SignedIn]:
    """This one first. Activity is read off the idle timeout, so no request has to note it."""
    live = {each.session_key: each for each in UserSession.objects.purge_and_list(user)}
    idle = timedelta(seconds=settings.SESSION_COOKIE_AGE)
    found = [
        SignedIn(
            pk=live[key].pk,
            browser=_browser(live[key].user_agent),
            address=live[key].ip,
            since=live[key].created_at,
            last_active=expires_at - idle,
            is_current=live[key].is_current(),
        )
        for key, expires_at in Session.objects.filter(pk__in=live).values_list("pk", "expire_date")
    ]
    return sorted(found, key=lambda each: (each.is_current, each.last_active), reverse=True)


@action
def end_sessions(sessions: Iterable[UserSession]) -> int:
    ended = list(sessions)
    for session in ended:
        session.end()
    for account_id in {session.user_id for session in ended}:
        log_event("sessions ended", account_id)
    return len(ended)


def clear_ended_sessions() -> None:
    SessionStore.clear_expired()
    clear_expired()


def _browser(user_agent: str) -> str:
    from ua_parser import parse

    parsed = parse(user_agent)
    name = parsed.user_agent.family if parsed.user_agent else "An unknown browser"
    return f"{name} on {parsed.os.family}" if parsed.os else name
