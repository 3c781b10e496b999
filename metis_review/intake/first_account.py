"""The one account that nobody invites. Its address shows that you can run `metis up` here."""

from django.utils.crypto import constant_time_compare, salted_hmac

from metis_review.accounts.actions import store_account
from metis_review.accounts.models import User
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action

NO_PROJECT = 0
CLOSED = (
    "This address is not valid, or the first account has been made. "
    "Sign in, or ask an admin to invite you."
)


def invitation_path() -> str | None:
    """Spelt out, since `reverse` would make `metis up` import every view."""
    return None if User.objects.exists() else f"/start/{_token()}/"


def is_open(token: str) -> bool:
    return constant_time_compare(token, _token()) and not User.objects.exists()


@action
def make_first_account(token: str, user: User, password: str) -> None:
    """There is no ledger yet. That of their first project begins with them."""
    locks.take(locks.Lock.SETTINGS, NO_PROJECT)
    if not is_open(token):
        raise BadInputError(CLOSED)
    user.is_staff = True
    store_account(user, password)


def _token() -> str:
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]
