import django.contrib.postgres.fields
import django.contrib.postgres.indexes
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Progress",
            fields=[
                ("project_id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("record_id", models.BigIntegerField(default=0)),
                ("decision_id", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="DecisionEntry",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("project_id", models.BigIntegerField()),
                (
                    "keys",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["keys"], name="decisionentry_by_key"
                    ),
                    models.Index(fields=["project_id", "id"], name="decisionentry_in_order"),
                ],
            },
        ),
        migrations.CreateModel(
            name="RecordEntry",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("project_id", models.BigIntegerField()),
                (
                    "keys",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["keys"], name="recordentry_by_key"
                    ),
                    models.Index(fields=["project_id", "id"], name="recordentry_in_order"),
                ],
            },
        ),
    ]
