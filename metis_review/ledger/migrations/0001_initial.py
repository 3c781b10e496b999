import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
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
                    models.Index(fields=["subject_id", "subject_type"], name="entries_by_subject")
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
