from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from metis_review.accounts.actor import Actor
from metis_review.api.models import Token
from metis_review.errors import NotAllowedError
from metis_review.ledger.digests import digest
from metis_review.ledger.models import ActorKind
from metis_review.ledger.recording import Fact
from metis_review.rules.authority import Action, Grant, Scope


class BadTokenError(Exception):
    """The caller is nobody. The message says why."""


@dataclass(frozen=True, kw_only=True)
class Caller(Actor):
    """A member acting through a token: it may do what both its scopes and the matrix allow."""

    token: Token

    @cached_property
    def holder(self) -> Actor:
        return Actor.person(self.token.member)

    @cached_property
    def grants(self) -> list[Grant]:
        return [grant for grant in self.holder.grants if grant.action in self.token.scopes]

    @property
    def judges(self) -> bool:
        """No token can judge, but what it reads reaches a person who may."""
        return self.holder.judges

    @property
    def means(self) -> dict[str, Fact]:
        return {"token": self.token.pk}

    def require(self, action: Action, scope: Scope | None = None) -> Grant:
        grant = self.holder.require(action, scope)
        if action not in self.token.scopes:
            raise NotAllowedError(
                f"This token may not {action.phrase}. Make one with the scope “{action}”."
            )
        return grant


def access_by_token(secret: str) -> Caller:
    tokens = Token.objects.select_related("member__project", "member__user")
    token = tokens.filter(secret_digest=digest(secret)).first()
    if token is None:
        raise BadTokenError("This token is not known. Check that all of it was copied.")
    if token.revoked_at:
        raise BadTokenError("This token was revoked. Make a new one.")
    if token.expired:
        raise BadTokenError(f"This token expired on {token.expires_at:%Y-%m-%d}. Make a new one.")
    if not (token.member.active and token.member.user.may_enter):
        raise BadTokenError("This token's owner is no longer active in the project.")
    if token.member.deactivated_at and token.member.deactivated_at > token.created_at:
        raise BadTokenError("This token ended when its owner was deactivated. Make a new one.")
    return Caller(token.member.project, ActorKind.PERSON, token.member, token=token)


def managed_tokens(actor: Actor) -> QuerySet[Token]:
    """A person's own; for an admin, everyone's."""
    if actor.may(Action.MANAGE_PEOPLE):
        return Token.objects.filter(member__project=actor.project)
    return Token.objects.filter(member=actor.reviewer)
