import uuid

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
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Retention",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("kept", "Kept"),
                            ("held", "Held"),
                            ("ordered", "Ordered"),
                            ("erasing", "Erasing"),
                            ("purged", "Purged"),
                        ],
                        default="kept",
                    ),
                ),
                ("keep_until", models.DateField(null=True)),
                ("scrubbed", models.BooleanField(default=False)),
                (
                    "matter",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="retention",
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
            ],
            options={
                "indexes": [
                    models.Index(fields=["project", "state", "keep_until"], name="matters_due")
                ],
                "constraints": [
                    metis_review.database.sealing.HiddenWhenSealed(
                        name="retention_retention_sealing"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="RetentionChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("salt", models.UUIDField(default=uuid.uuid4)),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("date_set", "Date set"),
                            ("held", "Legal hold placed"),
                            ("hold_lifted", "Legal hold lifted"),
                            ("purge_ordered", "Purge ordered"),
                            ("purge_cancelled", "Purge cancelled"),
                            ("purged", "Purged"),
                            ("scrubbed", "Old copies cleared from the database's files"),
                        ]
                    ),
                ),
                ("keep_until", models.DateField(null=True)),
                ("reason", models.TextField(blank=True)),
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
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["matter", "id"], name="retention_history")],
                "constraints": [
                    metis_review.database.sealing.HiddenWhenSealed(
                        name="retention_retentionchange_sealing"
                    )
                ],
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="retentionchange",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="0371093b242f1f467a9b7d7d84dfbc6c9ac0f093",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_3857c",
                    table="retention_retentionchange",
                    when="BEFORE",
                ),
            ),
        ),
    ]
