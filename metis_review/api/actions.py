import secrets
from collections.abc import Collection
from datetime import timedelta

from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.api import limits
from metis_review.api.models import SCOPES, Token
from metis_review.errors import BadInputError
from metis_review.ledger.digests import digest
from metis_review.ledger.recording import action, record
from metis_review.rules.authority import Action

PREFIX = "metis_"  # so that a scanner can find a token that was committed by mistake


@action
def make_token(actor: Actor, name: str, scopes: Collection[Action], days: int) -> tuple[Token, str]:
    """Also returns the secret, which cannot be had again."""
    if not scopes:
        raise BadInputError("Choose at least one thing that the token may do.")
    if not 1 <= days <= limits.TOKEN_DAYS:
        raise BadInputError(f"A token lasts from 1 to {limits.TOKEN_DAYS} days.")
    for scope in scopes:
        if scope not in SCOPES:
            raise BadInputError(f"No token may {scope.phrase}.")
        actor.require(scope)
    secret = PREFIX + secrets.token_urlsafe()
    token = Token.objects.create(
        member=actor.reviewer,
        name=name,
        secret_digest=digest(secret),
        ending=secret[-4:],
        scopes=[scope.value for scope in SCOPES if scope in scopes],
        expires_at=timezone.now() + timedelta(days=days),
    )
    record(actor, "token.made", token, (), days=days, **dict.fromkeys(token.scopes, True))
    return token, secret


@action
def revoke_token(actor: Actor, token: Token) -> None:
    if token.member_id != actor.reviewer.pk:
        actor.require(Action.MANAGE_PEOPLE)
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        record(actor, "token.revoked", token)


@action
def note_use(actor: Actor, token: Token) -> None:
    """Once a day, so that the ledger also shows a program that only reads."""
    today = timezone.localdate()
    if Token.objects.filter(pk=token.pk).exclude(last_used_on=today).update(last_used_on=today):
        record(actor, "token.used", token)
