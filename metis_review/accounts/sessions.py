"""Django's own sessions and allauth's own sign-in, read through prepared queries."""

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.db.models.functions import Now
from more_itertools import only

from metis_review.accounts.models import User
from metis_review.database.prepared import prepared


@prepared
def _live_session(*, key: str | None) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=Now())


@prepared
def _active_user(*, user_id: int) -> QuerySet[User]:
    return User.objects.filter(pk=user_id, is_active=True)


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        found = only(_live_session(key=self.session_key))
        if found is None:
            self._session_key = None
        return found


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        return only(_active_user(user_id=user_id))
