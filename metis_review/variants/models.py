from typing import Any

import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils.functional import cached_property

from metis_review.accounts.models import AuthorityVersion, Project, User
from metis_review.database.sealing import HiddenWhenSealed
from metis_review.ledger.models import Attested
from metis_review.records.models import OTHER_PARENTS, InMatter, Record
from pipeline.variants.catalog import TRANSFORMATIONS
from pipeline.variants.contracts import Effect, Validity
from pipeline.variants.diffs import Piece, hunks


class Variant(InMatter, Attested):
    """How a synthetic record came to be. Its matter is its root, so it shares seal and walls."""

    record = models.OneToOneField(Record, models.PROTECT, related_name="+")
    parent = models.ForeignKey(Record, models.PROTECT, related_name="+")
    fields: "ArrayField[Any, list[str]]" = ArrayField(models.TextField())
    # Each is "transformation@version". A variant that a person wrote has none, and an author.
    steps: "ArrayField[Any, list[str]]" = ArrayField(models.TextField(), default=list)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, db_index=False)
    tags: "ArrayField[Any, list[str]]" = ArrayField(models.TextField(), default=list)
    effect = models.TextField()
    validity = models.TextField()
    note = models.TextField(blank=True)  # what its author tests, or why it is in doubt
    # What was known of the parent when it was made.
    inherited: "ArrayField[Any, list[str]]" = ArrayField(models.TextField(), default=list)
    decisive = models.JSONField(default=list)

    class Meta(Attested.Meta):
        constraints = [
            HiddenWhenSealed(),
            models.CheckConstraint(
                condition=Q(effect__in=[each.value for each in Effect])
                & Q(validity__in=[each.value for each in Validity]),
                name="known_effect_and_validity",
            ),
        ]
        indexes = [models.Index(fields=["project", "id"], name="variants_in_order")]
        triggers = [
            *Attested.Meta.triggers,
            pgtrigger.Trigger(
                name="stays_with_its_parent",
                when=pgtrigger.Before,
                operation=pgtrigger.Insert,
                func=f"""
                IF NOT EXISTS (
                    SELECT FROM records_record AS child, records_record AS parent, records_matter
                    WHERE child.id = NEW.record_id AND child.synthetic
                    AND parent.id = NEW.parent_id AND parent.id < child.id
                    AND child.matter_id = NEW.matter_id AND parent.matter_id = NEW.matter_id
                    AND records_matter.id = NEW.matter_id AND partition <> 'sealed'
                    AND NOT EXISTS (
                        SELECT jsonb_array_elements_text(child.metadata -> '{OTHER_PARENTS}')
                        EXCEPT SELECT key FROM records_record WHERE matter_id = NEW.matter_id
                        AND child.metadata ? '{OTHER_PARENTS}'
                    )
                ) THEN
                    RAISE EXCEPTION 'A variant lies in the matter of its parent, never sealed';
                END IF;
                RETURN NEW;
                """,
            ),
        ]

    @property
    def field(self) -> str:
        """A generated variant tests one field. One written by hand may test more."""
        return self.fields[0]

    @property
    def transformations(self) -> list[str]:
        return [step.partition("@")[0] for step in self.steps]

    @property
    def name(self) -> str:
        names = [TRANSFORMATIONS[each].name for each in self.transformations]
        return " + ".join(names) or "Edited by hand"

    @property
    def is_control(self) -> bool:
        return self.transformations == ["control"]

    @property
    def contract(self) -> str:
        return Effect(self.effect).contract.value

    @property
    def promise(self) -> str:
        return Effect(self.effect).promise

    @cached_property
    def hunks(self) -> list[list[Piece]]:
        return hunks(self.parent.text, self.record.text)


class Approval(Attested):
    """An attorney's word on one version of a transformation. The newest is in force."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    step = models.TextField()
    approved = models.BooleanField()  # False withdraws it
    reason = models.TextField(blank=True)
    attorney = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    authority = models.ForeignKey(
        AuthorityVersion, models.PROTECT, related_name="+", db_index=False
    )
    simulated = models.BooleanField(default=False)
