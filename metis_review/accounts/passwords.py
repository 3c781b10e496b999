"""The words that someone who knows the firm would try first."""

import re
from collections.abc import Iterator

from django.conf import settings
from django.contrib.auth.password_validation import CommonPasswordValidator
from django.core.exceptions import ValidationError

from metis_review.accounts.models import User
from metis_review.rules.authority import Role

OUR_WORDS = ("metis", "review", "password", *Role)
SHORTEST_WORD = 3
LEAST_LEFT = 8
LOOKALIKES = str.maketrans("013457@$!l", "oieastasii")


class ContextWordsValidator:
    """Such words count for nothing. What is left without them must do as a password."""

    def __init__(self) -> None:
        self._common = CommonPasswordValidator()

    def validate(self, password: str, user: User | None = None) -> None:
        if not settings.BEYOND_LOOPBACK:
            return
        left, found = password.lower(), []
        for word in sorted(set(_context_words(user)), key=lambda word: (-len(word), word)):
            while (at := left.translate(LOOKALIKES).find(word.translate(LOOKALIKES))) >= 0:
                left = left[:at] + left[at + len(word) :]
                found.append(word)
        if found and (len(left) < LEAST_LEFT or left.strip() in self._common.passwords):
            raise ValidationError(
                f"This password leans on “{found[0]}”, which anyone who knows you or this server "
                "would try. Use a few unrelated words.",
                code="password_from_context",
            )

    def get_help_text(self) -> str:
        return "Your password can't lean on your name, your firm's or this product's."


def _context_words(user: User | None) -> Iterator[str]:
    addresses = [*settings.ALLOWED_HOSTS, user.email if user else ""]
    names = [*OUR_WORDS, *settings.FIRM_WORDS, user.username if user else ""]
    for name in (*names, *(address.rsplit(".", 1)[0] for address in addresses)):
        yield from re.findall(rf"[^\W\d_]{{{SHORTEST_WORD},}}", name.lower())
