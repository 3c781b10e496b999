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
        ("records", "0001_initial"),
        ("rubrics", "0001_initial"),
        ("runs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Audit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("salt", models.UUIDField(default=uuid.uuid4)),
                ("size", models.PositiveIntegerField()),
                ("by_matter", models.BooleanField(default=False)),
                (
                    "strata",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("", "None: a simple random sample"),
                            ("field", "By field"),
                            ("doc_type", "By document type"),
                            ("jurisdiction", "By jurisdiction"),
                        ],
                    ),
                ),
                ("evenly", models.BooleanField(default=False)),
                ("seed", models.BigIntegerField()),
                ("after_record_id", models.BigIntegerField()),
                ("last_record_id", models.BigIntegerField()),
                (
                    "candidate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="runs.candidate",
                    ),
                ),
                (
                    "policy",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.policyversion",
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
        migrations.CreateModel(
            name="AuditResult",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("salt", models.UUIDField(default=uuid.uuid4)),
                ("content", models.JSONField()),
                (
                    "audit",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="result",
                        to="audits.audit",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="BlindAnswer",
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
                ("response", models.TextField(default="answer")),
                (
                    "values",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("evidence", models.JSONField(default=list)),
                ("note", models.TextField(blank=True)),
                ("simulated", models.BooleanField(default=False)),
                ("active_seconds", models.PositiveIntegerField(default=0)),
                ("hearing", models.PositiveIntegerField()),
                ("source", models.TextField(blank=True)),
                ("is_ruling", models.BooleanField(default=False)),
                ("graded_serious", models.BooleanField(null=True)),
                (
                    "authority",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.authorityversion",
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
                    "reviewer",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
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
        migrations.CreateModel(
            name="DrawnCase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("field", models.TextField()),
                ("stratum", models.TextField(blank=True)),
                ("probability", models.FloatField(default=1)),
                ("passages", models.JSONField(null=True)),
                ("needs_two", models.BooleanField(default=False)),
                ("hearing", models.PositiveIntegerField(default=1)),
                (
                    "state",
                    models.TextField(
                        choices=[("unasked", "Unasked"), ("open", "Open"), ("settled", "Settled")],
                        default="open",
                    ),
                ),
                ("duty", models.TextField(default="verify")),
                ("graded_serious", models.BooleanField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                (
                    "holder",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "label",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.blindanswer",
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
        ),
        migrations.AddField(
            model_name="blindanswer",
            name="drawn",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="answers",
                to="audits.drawncase",
            ),
        ),
        migrations.CreateModel(
            name="Frame",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("salt", models.UUIDField(default=uuid.uuid4)),
                ("size", models.PositiveBigIntegerField()),
                ("strata", models.JSONField()),
                ("cases_digest", models.TextField()),
                ("left_out", models.PositiveIntegerField(default=0)),
                (
                    "audit",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="frame",
                        to="audits.audit",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Labelling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sealed", models.BooleanField(default=False)),
                (
                    "reviewers",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), default=list, size=None
                    ),
                ),
                ("closed", models.BooleanField(default=False)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="drawncase",
            name="labelling",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="cases",
                to="audits.labelling",
            ),
        ),
        migrations.AddField(
            model_name="audit",
            name="labelling",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="audit",
                to="audits.labelling",
            ),
        ),
        migrations.CreateModel(
            name="Unfinished",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("field", models.TextField()),
                ("content", models.JSONField(default=dict)),
                ("typed_at", models.BigIntegerField(default=0)),
                ("postponed_until", models.DateTimeField(null=True)),
                (
                    "drawn",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="audits.drawncase",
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
                    "reviewer",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="auditresult",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="e15512bb7c6c66a5c26593f3ca7ecdf20bdb4015",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_813a0",
                    table="audits_auditresult",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="blindanswer",
            constraint=metis_review.database.sealing.HiddenWhenSealed(
                name="audits_blindanswer_sealing"
            ),
        ),
        migrations.AddConstraint(
            model_name="blindanswer",
            constraint=models.UniqueConstraint(
                fields=("drawn", "hearing", "reviewer", "is_ruling"), name="one_blind_answer_each"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="blindanswer",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="7d11692bf5f5d47adbdb165703a3217a0f60c68f",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_3ee52",
                    table="audits_blindanswer",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="frame",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="6cfcbb7c9245475622351ac51ae0910b50c54a5c",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_60c43",
                    table="audits_frame",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="drawncase",
            index=models.Index(
                condition=models.Q(("state", "open")),
                fields=["labelling", "record"],
                name="to_be_labelled",
            ),
        ),
        migrations.AddConstraint(
            model_name="drawncase",
            constraint=metis_review.database.sealing.HiddenWhenSealed(
                name="audits_drawncase_sealing"
            ),
        ),
        migrations.AddConstraint(
            model_name="drawncase",
            constraint=models.UniqueConstraint(
                fields=("labelling", "record", "field"), name="drawn_once"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="audit",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="51fb22428aad0626244af6651579c77fe0b6067a",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_3b304",
                    table="audits_audit",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="unfinished",
            constraint=metis_review.database.sealing.HiddenWhenSealed(
                name="audits_unfinished_sealing"
            ),
        ),
        migrations.AddConstraint(
            model_name="unfinished",
            constraint=models.UniqueConstraint(
                fields=("drawn", "reviewer"), name="one_unfinished_each"
            ),
        ),
    ]
