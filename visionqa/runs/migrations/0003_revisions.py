from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0002_named_jobs"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="branch",
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AddField(
            model_name="run",
            name="commit",
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AddField(
            model_name="run",
            name="is_draft",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="run",
            name="pull_request",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
    ]
