import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
import pgtrigger.compiler
import pgtrigger.migrations
from django.conf import settings
from django.db import migrations, models

import metis_review.database.sealing


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("decisions", "0001_initial"),
        ("records", "0001_initial"),
        ("rubrics", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="LabelImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("salt", models.UUIDField(default=uuid.uuid4)),
                ("made_by", models.TextField(choices=[("people", "People"), ("model", "Model")])),
                ("source", models.TextField()),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.project",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="GoldVersion",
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
                ("number", models.PositiveIntegerField()),
                ("reason", models.TextField(blank=True)),
                ("metadata", models.JSONField(default=dict)),
                (
                    "decision",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="gold",
                        to="decisions.decision",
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
                        to="gold.goldversion",
                    ),
                ),
                (
                    "imported",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="gold.labelimport",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ModelLabel",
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
                    "allowed",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                ("evidence", models.JSONField(default=list)),
                ("rationale", models.TextField(blank=True)),
                ("metadata", models.JSONField(default=dict)),
                (
                    "imported",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="gold.labelimport",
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
                    "record",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Recheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("salt", models.UUIDField(default=uuid.uuid4)),
                ("rule", models.TextField(blank=True)),
                (
                    "fields",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                (
                    "answers",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                ("words", models.TextField(blank=True)),
                ("last_version_id", models.BigIntegerField()),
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
                    "rubric",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="rubrics.rubricversion",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("salt", models.UUIDField(default=uuid.uuid4)),
                ("number", models.PositiveIntegerField()),
                ("name", models.TextField()),
                ("reason", models.TextField(blank=True)),
                ("last_version_id", models.BigIntegerField()),
                ("day", models.DateField()),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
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
                    "rubric",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="rubrics.rubricversion",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="labelimport",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="c8a1d9e4955fa34a9085b1765d425058e04f4c9f",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_104b8",
                    table="gold_labelimport",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="goldversion",
            index=models.Index(fields=["project", "field", "id"], name="gold_by_field"),
        ),
        migrations.AddIndex(
            model_name="goldversion",
            index=models.Index(fields=["project", "id"], name="gold_in_order"),
        ),
        migrations.AddIndex(
            model_name="goldversion",
            index=models.Index(
                condition=models.Q(("expires_on__isnull", False)),
                fields=["expires_on"],
                name="gold_by_expiry",
            ),
        ),
        migrations.AddIndex(
            model_name="goldversion",
            index=models.Index(
                models.F("project"),
                models.F("field"),
                models.F("allowed__0"),
                models.F("id"),
                name="gold_by_first_answer",
            ),
        ),
        migrations.AddIndex(
            model_name="goldversion",
            index=models.Index(
                condition=models.Q(("allowed__len__gt", 1)),
                fields=["project", "id"],
                name="gold_with_several",
            ),
        ),
        migrations.AddIndex(
            model_name="goldversion",
            index=models.Index(
                condition=models.Q(("number__gt", 1)), fields=["project", "id"], name="revised_gold"
            ),
        ),
        migrations.AddIndex(
            model_name="goldversion",
            index=models.Index(
                condition=models.Q(("decision__isnull", False)),
                fields=["project", "id"],
                name="decided_gold",
            ),
        ),
        migrations.AddIndex(
            model_name="goldversion",
            index=models.Index(
                condition=models.Q(("standing", "answered"), _negated=True),
                fields=["project", "id"],
                name="unanswered_gold",
            ),
        ),
        migrations.AddConstraint(
            model_name="goldversion",
            constraint=metis_review.database.sealing.HiddenWhenSealed(
                name="gold_goldversion_sealing"
            ),
        ),
        migrations.AddConstraint(
            model_name="goldversion",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("allowed__len__gt", 0), ("standing", "answered")),
                    models.Q(("allowed__len", 0), ("standing__in", ["unresolved", "quarantined"])),
                    _connector="OR",
                ),
                name="only_an_answered_goldversion_allows_values",
            ),
        ),
        migrations.AddConstraint(
            model_name="goldversion",
            constraint=models.UniqueConstraint(
                fields=("record", "field", "number"),
                include=("id", "project", "matter", "standing", "expires_on"),
                name="numbered_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="goldversion",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("number", 1), ("supersedes__isnull", True)),
                    models.Q(
                        ("number__gt", 1),
                        ("supersedes__isnull", False),
                        models.Q(("reason", ""), _negated=True),
                    ),
                    _connector="OR",
                ),
                name="a_later_version_says_what_it_supersedes_and_why",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="goldversion",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="761fe6d7a0c59d1e16de172a93738e14282b3af8",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_fd0c3",
                    table="gold_goldversion",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="goldversion",
            trigger=pgtrigger.compiler.Trigger(
                name="comes_from_people",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n                IF NOT EXISTS (\n                    SELECT FROM gold_labelimport WHERE id = NEW.imported_id AND made_by = 'people'\n                ) AND NOT EXISTS (\n                    SELECT FROM decisions_decision AS decision\n                    JOIN reviews_judgment AS judgment ON judgment.id = decision.decided_by_id\n                    WHERE decision.id = NEW.decision_id AND judgment.stage = 'final'\n                    AND (judgment.record_id, judgment.field, judgment.values)\n                        = (NEW.record_id, NEW.field, NEW.allowed)\n                ) THEN\n                    RAISE EXCEPTION 'Gold comes only from people';\n                END IF;\n                RETURN NEW;\n                ",
                    hash="4b10580cd2edee8f84a349d7f9b2876e02ace891",
                    operation="INSERT",
                    pgid="pgtrigger_comes_from_people_f82a9",
                    table="gold_goldversion",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="modellabel",
            index=models.Index(fields=["record", "field"], name="model_labels_by_case"),
        ),
        migrations.AddIndex(
            model_name="modellabel",
            index=models.Index(fields=["project", "id"], name="model_labels_in_order"),
        ),
        migrations.AddConstraint(
            model_name="modellabel",
            constraint=metis_review.database.sealing.HiddenWhenSealed(
                name="gold_modellabel_sealing"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="modellabel",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="e619993ac4f98988891362b68b836d3f2b15b286",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_51507",
                    table="gold_modellabel",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="recheck",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="5a96e833b7613dde507e395c8a58393ac4b43d97",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_6d2de",
                    table="gold_recheck",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="snapshot",
            constraint=models.UniqueConstraint(
                fields=("project", "number"), name="snapshot_numbered_once"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="snapshot",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="7c317c118942a5f3da9d0640fc2410aae84e8a39",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_14acb",
                    table="gold_snapshot",
                    when="BEFORE",
                ),
            ),
        ),
    ]
