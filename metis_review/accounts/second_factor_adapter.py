"""Where second factors here differ from allauth's defaults."""

from base64 import urlsafe_b64encode

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from cryptography.fernet import Fernet
from django.core.exceptions import ValidationError
from django.utils.crypto import salted_hmac

from metis_review.accounts import second_factor
from metis_review.accounts.events import log_event
from metis_review.accounts.models import User


class SecondFactors(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {
        "cannot_delete_authenticator": "You need a second factor. Add another one first.",
        "incorrect_code": "That is not right, or has been used. Try again.",
    }

    def encrypt(self, text: str) -> str:
        """So that a copy of the database alone cannot make anyone's codes."""
        return _cipher().encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        return _cipher().decrypt(encrypted_text).decode()

    def can_delete_authenticator(self, authenticator: Authenticator) -> bool:
        user = authenticator.user
        return second_factor.count(user) > 1 or not second_factor.is_required(user)

    def generate_authenticator_name(self, user: User, kind: str) -> str:
        return f"Passkey {Authenticator.objects.filter(user=user, type=kind).count() + 1}"

    def validation_error(self, code: str, *args: object) -> ValidationError:
        if code == "incorrect_code":
            log_event("wrong second factor", None)
        return super().validation_error(code, *args)  # type: ignore[no-any-return]


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("second factors", "", algorithm="sha256").digest()))
