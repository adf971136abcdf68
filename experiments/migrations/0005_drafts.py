from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0004_previews_are_runs"),
    ]

    operations = [
        migrations.AddField(
            model_name="experiment",
            name="draft",
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.AddField(
            model_name="experimentrun",
            name="left_out",
            field=models.JSONField(blank=True, default=list),
        ),
    ]
