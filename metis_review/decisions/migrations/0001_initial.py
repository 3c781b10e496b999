import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import metis_review.database.sealing


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("records", "0001_initial"),
        ("reviews", "0001_initial"),
        ("rubrics", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("salt", models.UUIDField(default=uuid.uuid4)),
                ("field", models.TextField()),
                (
                    "standing",
                    models.TextField(
                        choices=[
                            ("answered", "Answered"),
                            ("unresolved", "Left unresolved"),
                            ("quarantined", "Quarantined as a defective test"),
                        ],
                        default="answered",
                    ),
                ),
                (
                    "allowed",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("evidence", models.JSONField(default=list)),
                ("found_nothing", models.BooleanField(default=False)),
                ("rationale", models.TextField(blank=True)),
                ("jurisdiction", models.TextField(blank=True)),
                ("applies_from", models.DateField(null=True)),
                ("applies_until", models.DateField(null=True)),
                ("expires_on", models.DateField(null=True)),
                ("simulated", models.BooleanField(default=False)),
                (
                    "judgment_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None
                    ),
                ),
                (
                    "basis",
                    models.TextField(
                        choices=[
                            ("single", "One reviewer decided."),
                            ("agreed", "Independent reviewers agreed."),
                            ("adjudicated", "An adjudicator decided."),
                            (
                                "adjudicated_by_party",
                                "The adjudicator also gave one of the judgments, as nobody else could adjudicate.",
                            ),
                        ]
                    ),
                ),
                ("rejected_interpretation", models.TextField(blank=True)),
                ("prohibited_inference", models.TextField(blank=True)),
                ("unresolved_facts", models.TextField(blank=True)),
                ("follow_up_tests", models.TextField(blank=True)),
                (
                    "rules",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("severity", models.TextField()),
                ("found_defect", models.BooleanField()),
                (
                    "decided_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="reviews.judgment",
                    ),
                ),
                (
                    "matter",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.matter",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.project",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="reviews.question",
                    ),
                ),
                (
                    "record",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                    ),
                ),
                (
                    "rubric",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="rubrics.rubricversion",
                    ),
                ),
                (
                    "supersedes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="successor",
                        to="decisions.decision",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["record", "field"], name="decisions_by_case"),
                    models.Index(fields=["project", "id"], name="decisions_in_order"),
                    models.Index(
                        condition=models.Q(("follow_up_tests", ""), _negated=True),
                        fields=["project", "id"],
                        name="with_follow_ups",
                    ),
                ],
                "constraints": [
                    metis_review.database.sealing.HiddenWhenSealed(
                        name="decisions_decision_sealing"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("allowed__len__gt", 0), ("standing", "answered")),
                            models.Q(
                                ("allowed__len", 0), ("standing__in", ["unresolved", "quarantined"])
                            ),
                            _connector="OR",
                        ),
                        name="only_an_answered_decision_allows_values",
                    ),
                ],
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="decision",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="8a7eb1fb6b0263e04b15fdd3c73bf644bca562e1",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_4621b",
                    table="decisions_decision",
                    when="BEFORE",
                ),
            ),
        ),
    ]
