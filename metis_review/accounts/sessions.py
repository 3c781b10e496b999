"""Django's own sessions and allauth's own sign-in, read through prepared queries."""

import time
from datetime import datetime, timedelta
from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.conf import settings
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.db.models.functions import Now
from more_itertools import only

from metis_review.accounts.models import User
from metis_review.database.prepared import prepared

RENEW_AFTER = timedelta(minutes=1)


@prepared
def _live_session(*, key: str | None) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=Now())


@prepared
def _user(*, user_id: int) -> QuerySet[User]:
    return User.objects.filter(pk=user_id)


class SessionStore(db.SessionStore):
    """A session ends when it has been idle for too long, and in any case after a working day."""

    _expires_at: datetime | None = None

    def _get_session_from_db(self) -> Session | None:
        found = only(_live_session(key=self.session_key))
        if found is None:
            self._session_key = None
        else:
            self._expires_at = found.expire_date
        return found

    def encode(self, session_dict: dict[str, Any]) -> str:
        return super().encode({"began": time.time()} | session_dict)

    def load(self) -> dict[str, Any]:
        content = super().load()
        if content and time.time() - content.get("began", 0) > settings.LONGEST_SESSION_SECONDS:
            self._session_key = None
            return {}
        return content

    def note_activity(self) -> None:
        """Writes at most once a minute."""
        if self._expires_at and (later := self.get_expiry_date()) > self._expires_at + RENEW_AFTER:
            Session.objects.filter(session_key=self.session_key).update(expire_date=later)


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        return only(user for user in _user(user_id=user_id) if user.may_enter)
