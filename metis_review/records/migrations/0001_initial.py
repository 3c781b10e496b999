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
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Matter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                (
                    "partition",
                    models.TextField(
                        choices=[
                            ("development", "Development"),
                            ("sealed", "Sealed"),
                            ("production", "Production"),
                        ]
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
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("salt", models.UUIDField(default=uuid.uuid4)),
                ("key", models.TextField()),
                ("text", models.TextField()),
                ("title", models.TextField(blank=True)),
                ("doc_type", models.TextField(blank=True)),
                ("jurisdiction", models.TextField(blank=True)),
                ("date", models.DateField(null=True)),
                ("source", models.TextField(blank=True)),
                ("metadata", models.JSONField(default=dict)),
                ("synthetic", models.BooleanField(default=False)),
                ("fingerprint", models.UUIDField()),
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
                    "stands_for",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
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
            name="Wall",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                (
                    "matter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.matter",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.membership",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WallChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("salt", models.UUIDField(default=uuid.uuid4)),
                ("lifted", models.BooleanField()),
                ("reason", models.TextField()),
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
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.membership",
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
            },
        ),
        migrations.AddIndex(
            model_name="matter",
            index=models.Index(
                condition=models.Q(("partition", "sealed")), fields=["id"], name="sealed_matter_ids"
            ),
        ),
        migrations.AddConstraint(
            model_name="matter",
            constraint=metis_review.database.sealing.HidesSealedMatters(
                name="records_matter_sealing"
            ),
        ),
        migrations.AddConstraint(
            model_name="matter",
            constraint=models.UniqueConstraint(
                fields=("project", "key"), name="one_matter_per_key"
            ),
        ),
        migrations.AddConstraint(
            model_name="matter",
            constraint=models.CheckConstraint(
                condition=models.Q(("partition__in", ["development", "sealed", "production"])),
                name="known_partition",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["project", "id"], name="records_in_order"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(("synthetic", True)),
                fields=["project"],
                name="synthetic_records",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["matter"], name="records_by_matter"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["fingerprint"], name="records_by_fingerprint"),
        ),
        migrations.AddConstraint(
            model_name="record",
            constraint=metis_review.database.sealing.HiddenWhenSealed(
                name="records_record_sealing"
            ),
        ),
        migrations.AddConstraint(
            model_name="record",
            constraint=models.UniqueConstraint(
                fields=("project", "key"), name="one_record_per_key"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="record",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="c679e864f667ca43647e3fbd08eba036f078d3c2",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_99c16",
                    table="records_record",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="wall",
            constraint=models.UniqueConstraint(fields=("member", "matter"), name="one_wall_each"),
        ),
        migrations.AddConstraint(
            model_name="wallchange",
            constraint=metis_review.database.sealing.HiddenWhenSealed(
                name="records_wallchange_sealing"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="wallchange",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="4cb82398a0aa81c6fdc7dbe70d5761497d360fbb",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_d6732",
                    table="records_wallchange",
                    when="BEFORE",
                ),
            ),
        ),
    ]
