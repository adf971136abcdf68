from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reports", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="webhook",
            name="name",
            field=models.CharField(blank=True, max_length=100),
        ),
    ]
