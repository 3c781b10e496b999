from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from metis_review.accounts.models import Membership
from metis_review.rules.authority import Action

# Judgments, sign-offs and changes to people or policy need a person who has signed in.
SCOPES = (
    Action.READ_RECORDS,
    Action.READ_RESULTS,
    Action.READ_DECISIONS,
    Action.READ_LEDGER,
    Action.IMPORT_RECORDS,
    Action.IMPORT_LABELS,
    Action.RUN,
    Action.ASK,
    Action.SEAL,
)


class Token(models.Model):
    """Lets a program act for one member, within its scopes. Only a digest of the secret is kept."""

    member = models.ForeignKey(Membership, models.PROTECT, related_name="+")
    name = models.TextField()
    secret_digest = models.TextField(unique=True)
    ending = models.TextField()  # of the secret, to tell which token a program holds
    scopes: "ArrayField[Any, list[str]]" = ArrayField(models.TextField())
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)
    last_used_on = models.DateField(null=True)

    @property
    def expired(self) -> bool:
        return self.expires_at <= timezone.now()

    @property
    def phrases(self) -> list[str]:
        return [Action(scope).phrase for scope in self.scopes]
