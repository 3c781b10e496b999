from django.db import migrations, models
from django.db.models.functions import Now


class Migration(migrations.Migration):
    initial = True

    dependencies = [("database", "0001_roles")]

    operations = [
        migrations.CreateModel(
            name="OwedWork",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("project_id", models.BigIntegerField()),
                ("kind", models.TextField()),
                ("ids", models.JSONField(default=dict)),
                ("background", models.BooleanField(default=False)),
                ("due_at", models.DateTimeField(db_default=Now())),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("failed", models.BooleanField(default=False)),
                ("error", models.TextField(blank=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["project_id", "failed", "kind"], name="work_by_project"),
                    models.Index(
                        condition=models.Q(("failed", False)),
                        fields=["background", "id"],
                        name="work_to_sweep",
                    ),
                ],
            },
        ),
    ]
