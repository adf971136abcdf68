import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("projects", "0002_submission")]

    operations = [
        migrations.CreateModel(
            name="Logo",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="logo",
                        serialize=False,
                        to="projects.project",
                    ),
                ),
                ("url", models.TextField()),
            ],
        )
    ]
