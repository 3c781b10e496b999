import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

import metis_review.database.sealing


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("records", "0001_initial"),
        ("runs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Reordering",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stale", models.BooleanField(default=True)),
                ("gold_id", models.BigIntegerField(default=0)),
                ("reached_id", models.BigIntegerField(default=0)),
                ("candidate", models.TextField(blank=True)),
                ("lessons", models.PositiveIntegerField(default=0)),
                ("at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Priority",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("field", models.TextField()),
                ("answer", models.TextField()),
                ("label", models.TextField()),
                ("clues", models.JSONField()),
                ("seen_at", models.DateTimeField()),
                ("lot", models.FloatField(null=True)),
                ("index", models.IntegerField(null=True)),
                ("place", models.PositiveSmallIntegerField(null=True)),
                ("reasons", models.JSONField(default=list)),
                ("because", models.TextField(blank=True)),
                (
                    "shares",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("placed_at", models.DateTimeField(null=True)),
                (
                    "candidate",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="runs.candidate",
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
                "indexes": [
                    models.Index(
                        condition=models.Q(("index__isnull", False)),
                        fields=["project", "-index", "id"],
                        name="priorities_by_index",
                    ),
                    models.Index(
                        condition=models.Q(("index__isnull", False)),
                        fields=["project", "field", "label", "-index"],
                        name="priorities_by_label",
                    ),
                    models.Index(
                        condition=models.Q(("index__isnull", False)),
                        fields=["project", "lot"],
                        name="priorities_by_lot",
                    ),
                    models.Index(
                        condition=models.Q(("index__isnull", False)),
                        fields=["project", "id"],
                        name="priorities_in_turn",
                    ),
                    models.Index(
                        condition=models.Q(("place__isnull", False)),
                        fields=["project"],
                        name="placed",
                    ),
                ],
                "constraints": [
                    metis_review.database.sealing.HiddenWhenSealed(
                        name="priorities_priority_sealing"
                    ),
                    models.UniqueConstraint(
                        fields=("record", "field"), name="one_priority_per_case"
                    ),
                ],
            },
        ),
    ]
