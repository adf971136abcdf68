from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("experiments", "0003_answers_and_reverts")]

    operations = [migrations.DeleteModel(name="Preview")]
