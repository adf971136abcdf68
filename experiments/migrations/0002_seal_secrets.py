from django.apps.registry import Apps
from django.db import migrations

from experiments.editing.sealing import seal
from experiments.spec.secrets import REFERENCE
from visionqa.projects.sealed import Sealed, UnreadableSecret


def seal_secrets(apps: Apps, schema_editor: object) -> None:
    apps.get_model("experiments.Preview").objects.all().delete()
    experiments = apps.get_model("experiments.Experiment").objects
    for pk, options, access in list(experiments.values_list("pk", "options", "access")):
        # Until now, a step typed ${NAME} as it stood.
        names = REFERENCE.findall(" ".join(step["text"] for step in options.get("steps", [])))
        try:
            if names:
                literal = {name: f"${{{name}}}" for name in names}
                experiments.filter(pk=pk).update(access=Sealed.of(access.open() | {"secrets": literal}))
        except UnreadableSecret:
            pass
        seal(apps, pk)


class Migration(migrations.Migration):
    dependencies = [("experiments", "0001_initial"), ("defects", "0001_initial"), ("reports", "0001_initial")]

    operations = [migrations.RunPython(seal_secrets, migrations.RunPython.noop)]
