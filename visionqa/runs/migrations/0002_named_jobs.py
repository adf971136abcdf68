from django.db import migrations, models
from django.db.migrations.state import StateApps

NAMES = {
    "experiments.tasks.capture": "capture",
    "experiments.tasks.check": "check",
    "crawls.tasks.explore": "explore",
}


def name_jobs(apps: StateApps, schema_editor: object) -> None:
    for path, name in NAMES.items():
        apps.get_model("runs", "Job").objects.filter(task=path).update(task=name)


class Migration(migrations.Migration):
    dependencies = [("runs", "0001_initial")]

    operations = [
        migrations.AddField(model_name="run", name="transient", field=models.BooleanField(default=False)),
        migrations.RunPython(name_jobs),
    ]
