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
            name="BandedUpTo",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="accounts.project",
                    ),
                ),
                ("record_id", models.BigIntegerField(default=0)),
            ],
        ),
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
                ("plain_key", models.TextField(null=True)),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("matter", "Matter"),
                            ("client", "Client"),
                            ("family", "Document family"),
                            ("proceeding", "Proceeding"),
                            ("time-block", "Time block"),
                        ],
                        default="matter",
                    ),
                ),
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
                ("purged", models.BooleanField(default=False)),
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
                ("version", models.PositiveIntegerField(default=1)),
                ("text", models.TextField()),
                ("title", models.TextField(blank=True)),
                ("doc_type", models.TextField(blank=True)),
                ("jurisdiction", models.TextField(blank=True)),
                ("date", models.DateField(null=True)),
                ("source", models.TextField(blank=True)),
                ("metadata", models.JSONField(default=dict)),
                ("synthetic", models.BooleanField(default=False)),
                ("page_starts", models.JSONField(null=True)),
                ("scanned_pages", models.JSONField(null=True)),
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
                (
                    "supersedes",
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
            name="Original",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("salt", models.UUIDField(default=uuid.uuid4)),
                ("name", models.TextField()),
                ("media_type", models.TextField()),
                ("size", models.PositiveBigIntegerField()),
                ("sha256", models.TextField()),
                ("scanned_boxes", models.JSONField(default=list)),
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
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="original",
                        to="records.record",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Sealing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("salt", models.UUIDField(default=uuid.uuid4)),
                ("share", models.FloatField()),
                ("seed", models.BigIntegerField()),
                ("attestation", models.TextField(blank=True)),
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
        migrations.AddField(
            model_name="matter",
            name="sealing",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="records.sealing",
            ),
        ),
        migrations.CreateModel(
            name="Tie",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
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
        migrations.CreateModel(
            name="Band",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "value",
                        "record_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("value", models.BigIntegerField()),
                ("record_id", models.BigIntegerField()),
                (
                    "matter",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="records.matter",
                    ),
                ),
            ],
            options={
                "constraints": [
                    metis_review.database.sealing.HiddenWhenSealed(name="records_band_sealing")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                fields=["project", "id"], include=("matter", "synthetic"), name="records_in_order"
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(("synthetic", True)),
                fields=["project", "id"],
                include=("matter",),
                name="synthetic_records",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["matter"], name="records_by_matter"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(("supersedes__isnull", False)),
                fields=["supersedes"],
                name="newer_records",
            ),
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
                fields=("project", "key", "version"), name="one_record_per_version"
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
            model_name="original",
            constraint=metis_review.database.sealing.HiddenWhenSealed(
                name="records_original_sealing"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="original",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="1632ce770fd4a11f2d01aa42c034d20071466b15",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_b7894",
                    table="records_original",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="sealing",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="344c8ff1082c9aec6cbf3039629d1d5b1c8b4c33",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_f718f",
                    table="records_sealing",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="matter",
            index=models.Index(
                condition=models.Q(("partition", "sealed")), fields=["id"], name="sealed_matter_ids"
            ),
        ),
        migrations.AddIndex(
            model_name="matter",
            index=models.Index(fields=["project", "partition", "key"], name="matters_by_partition"),
        ),
        migrations.AddIndex(
            model_name="matter",
            index=models.Index(
                condition=models.Q(("plain_key__isnull", False)),
                fields=["project", "plain_key"],
                name="matters_by_plain_key",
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
        pgtrigger.migrations.AddTrigger(
            model_name="matter",
            trigger=pgtrigger.compiler.Trigger(
                name="seen_is_never_sealed",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (NOT (OLD.\"partition\" = 'sealed') AND NEW.\"partition\" = 'sealed')",
                    func="RAISE EXCEPTION 'a matter that developers could see cannot be sealed';",
                    hash="d93d067719c110ebc2f5562bedef8acb42d40563",
                    operation="UPDATE",
                    pgid="pgtrigger_seen_is_never_sealed_a728f",
                    table="records_matter",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="tie",
            index=models.Index(fields=["project", "name"], name="ties_by_name"),
        ),
        migrations.AddConstraint(
            model_name="tie",
            constraint=metis_review.database.sealing.HiddenWhenSealed(name="records_tie_sealing"),
        ),
        migrations.AddConstraint(
            model_name="tie",
            constraint=models.UniqueConstraint(fields=("matter", "name"), name="one_tie_per_name"),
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
