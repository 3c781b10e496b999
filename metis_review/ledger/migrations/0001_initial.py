import django.contrib.postgres.indexes
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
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
    ]
