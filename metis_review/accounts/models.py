from functools import cached_property
from typing import Any

import pydantic
from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone

from metis_review.database.rows import QuicklyMade
from metis_review.ledger.models import Attested, InsertOnly
from metis_review.rules.authority import Grant, Person, Role
from metis_review.rules.policy import Policy

MATRIX = pydantic.TypeAdapter(tuple[Grant, ...])


class User(AbstractUser):
    is_demo = models.BooleanField(default=False)
    wants_digest = models.BooleanField(default=True)
    digest_day = models.DateField(null=True, blank=True)  # the last day on which one was considered

    class Meta:
        # The sign-in form ignores letter case.
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="one_account_per_name",
                violation_error_message="That name is taken.",
            )
        ]

    @property
    def may_enter(self) -> bool:
        return self.is_active and not (self.is_demo and settings.BEYOND_LOOPBACK)


class Project(QuicklyMade):
    slug = models.SlugField(unique=True)
    name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)


class Version(Attested):
    """One version of something that a project has one of. The highest number is in force."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    content = models.JSONField()
    reason = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+", null=True)

    class Meta(Attested.Meta):
        abstract = True
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="%(class)s_numbered_once")
        ]


class AuthorityVersion(Version):
    @cached_property
    def grants(self) -> tuple[Grant, ...]:
        return MATRIX.validate_python(self.content)


class PolicyVersion(Version):
    @cached_property
    def policy(self) -> Policy:
        return Policy.model_validate(self.content)


class Membership(QuicklyMade):
    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    roles: "ArrayField[Any, list[str]]" = ArrayField(models.TextField())
    active = models.BooleanField(default=True)
    deactivated_at = models.DateTimeField(null=True)  # the last time; older tokens stay dead
    weekly_minutes = models.PositiveIntegerField(default=0)
    in_trial = models.BooleanField(default=False)  # so recused from its matters

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "user"], name="one_membership_each"),
            models.CheckConstraint(
                condition=Q(roles__contained_by=[role.value for role in Role]), name="known_roles"
            ),
            models.CheckConstraint(
                condition=~Q(roles__contains=[Role.CUSTODIAN.value, Role.DEVELOPER.value]),
                name="custodian_is_no_developer",
            ),
        ]

    @property
    def person(self) -> Person:
        return Person(self.user_id, self.roles)


class Reading(InsertOnly):
    """Records whose words were fetched for someone. It holds ids alone, so it outlasts a purge."""

    project_id = models.BigIntegerField()
    user_id = models.BigIntegerField(null=True)  # none for the command line
    by_token = models.BooleanField()
    at = models.DateTimeField(default=timezone.now)
    how = models.TextField()
    record_ids: "ArrayField[Any, list[int]]" = ArrayField(models.BigIntegerField())

    class Meta(InsertOnly.Meta):
        indexes = [
            models.Index(fields=["project_id", "at"], name="readings_in_order"),
            models.Index(fields=["project_id", "user_id", "at"], name="readings_by_person"),
            GinIndex(fields=["record_ids"], name="readings_by_record", gin_pending_list_limit=256),
        ]


class Invitation(models.Model):
    """Whoever holds its link may join once. Only a digest of the link's token is kept."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    token_digest = models.TextField(unique=True)
    invitee = models.TextField()  # as the admin knows them; they choose their own username
    email = models.EmailField(blank=True)
    roles: "ArrayField[Any, list[str]]" = ArrayField(models.TextField())
    invited_by = models.ForeignKey(Membership, models.PROTECT, related_name="+", db_index=False)
    expires_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)  # accepted or revoked; the ledger says which
