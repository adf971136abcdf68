from django.apps import AppConfig
from django.db.models.signals import post_delete


class DefectsConfig(AppConfig):
    name = "visionqa.defects"

    def ready(self) -> None:
        from visionqa.defects import recording, triage
        from visionqa.runs import deleting, lifecycle

        lifecycle.run_closed.connect(recording.on_run_closed)
        lifecycle.swept.connect(recording.retry_due)
        deleting.deleting.connect(recording.forget)
        post_delete.connect(triage.on_member_removed, sender="projects.Membership")
