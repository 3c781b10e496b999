import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("records", "Records"),
                            ("labels", "Labels"),
                            ("outputs", "Outputs"),
                            ("ratings", "Ratings"),
                            ("results", "Other tools' results"),
                        ]
                    ),
                ),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("receiving", "Not fully sent"),
                            ("surveying", "Looking at the files"),
                            ("ready", "Waiting for you"),
                            ("importing", "Importing"),
                            ("done", "Imported"),
                            ("failed", "Could not be read"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="receiving",
                    ),
                ),
                ("name", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "partition",
                    models.TextField(
                        choices=[
                            ("development", "Development"),
                            ("sealed", "Sealed"),
                            ("production", "Production"),
                        ],
                        default="development",
                    ),
                ),
                ("sealing", models.JSONField(null=True)),
                ("sheet", models.TextField(blank=True)),
                ("contents", models.JSONField(default=dict)),
                ("choices", models.JSONField(default=dict)),
                ("problem", models.TextField(blank=True)),
                ("report", models.JSONField(default=dict)),
                (
                    "author",
                    models.ForeignKey(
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
        ),
        migrations.CreateModel(
            name="UploadedFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("path", models.TextField()),
                ("size", models.PositiveBigIntegerField()),
                ("stored_as", models.TextField()),
                (
                    "upload",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="intake.upload",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("upload", "number"), name="one_file_per_number")
                ],
            },
        ),
    ]
