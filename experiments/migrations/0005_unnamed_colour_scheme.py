from django.apps.registry import Apps
from django.db import migrations


def unname_light(apps: Apps, schema_editor: object) -> None:
    """Until now "light" was stored whether or not anyone chose it. Runs follow, so that their verdicts still hold."""
    experiments = apps.get_model("experiments.Experiment").objects.all()
    runs = apps.get_model("runs.Run").objects.filter(
        pk__in=apps.get_model("experiments.ExperimentRun").objects.values("run")
    )
    for rows, column in ((experiments, "options"), (runs, "spec")):
        for pk in list(rows.filter(**{f"{column}__color_scheme": "light"}).values_list("pk", flat=True)):
            row = rows.filter(pk=pk)
            row.update(**{column: row.values_list(column, flat=True).get() | {"color_scheme": None}})


class Migration(migrations.Migration):
    dependencies = [("experiments", "0004_previews_are_runs")]

    operations = [migrations.RunPython(unname_light, migrations.RunPython.noop)]
