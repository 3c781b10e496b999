import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.utils.timezone
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Erasure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("salt", models.UUIDField(default=uuid.uuid4)),
                ("project_id", models.BigIntegerField()),
                ("table", models.TextField()),
                (
                    "row_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None
                    ),
                ),
                ("envelope", models.TextField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ChainCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("project_id", models.BigIntegerField(db_index=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("entries", models.PositiveBigIntegerField(default=0)),
                ("problems", models.JSONField(default=list)),
                ("against", models.JSONField(default=list)),
                ("anchored", models.PositiveBigIntegerField(default=0)),
                ("checkpoint", models.TextField(blank=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("finished_at", None)),
                        fields=("project_id",),
                        name="one_check_at_a_time",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("project_id", models.BigIntegerField()),
                ("sequence", models.PositiveBigIntegerField()),
                ("at", models.DateTimeField()),
                (
                    "actor_kind",
                    models.TextField(
                        choices=[
                            ("person", "Person"),
                            ("operator", "Operator"),
                            ("system", "System"),
                        ]
                    ),
                ),
                ("actor_id", models.BigIntegerField(null=True)),
                ("action", models.TextField()),
                ("subject_type", models.TextField()),
                ("subject_id", models.BigIntegerField()),
                ("facts", models.JSONField(default=dict)),
                ("covers", models.JSONField(default=list)),
                ("previous", models.TextField()),
                ("hash", models.TextField()),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["subject_id", "subject_type"], name="entries_by_subject"),
                    models.Index(
                        fields=["project_id", "action", "sequence"], name="entries_by_action"
                    ),
                    models.Index(
                        fields=["project_id", "actor_id", "sequence"], name="entries_by_actor"
                    ),
                    models.Index(fields=["project_id", "at"], name="entries_by_time"),
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["facts"], name="entries_by_fact", opclasses=["jsonb_path_ops"]
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("project_id", "sequence"), name="one_chain_per_project"
                    )
                ],
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="entry",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="9b793f7393767998962034407e21123a992ea60a",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_c9813",
                    table="ledger_entry",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="erasure",
            index=django.contrib.postgres.indexes.GinIndex(
                fields=["row_ids"], name="erasures_by_row"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="erasure",
            trigger=pgtrigger.compiler.Trigger(
                name="insert_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION '% is insert-only', TG_TABLE_NAME;",
                    hash="6bd69e078d5d3f9073ff11e0bddeeaa07eb1263f",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_insert_only_82faf",
                    table="ledger_erasure",
                    when="BEFORE",
                ),
            ),
        ),
    ]
