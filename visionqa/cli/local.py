"""Checking in this process, with its own browser and data folder. Import it only after `startup.set_up()`."""

from collections.abc import Callable, Sequence

from django.conf import settings

from experiments.gate import reporting, starting
from experiments.gate.checked import Checked, Options
from experiments.gate.files import File
from experiments.spec import SpecError
from visionqa.cli import running
from visionqa.cli.startup import BadInput
from visionqa.runs import files as stored
from visionqa.runs.models import Run


class Local:
    def __init__(self, project: str | None) -> None:
        self._project = running.project(project)

    def check(self, files: Sequence[File], options: Options) -> list[Checked]:
        for file in files:
            try:
                starting.vet(self._project, file.spec, options._replace(only=file.only))
            except SpecError as error:
                raise BadInput(f"{file.path}: " * (len(files) > 1) + str(error)) from None
        runs = []
        for file in files:
            run = starting.start(self._project, file.spec, options._replace(only=file.only), tell=running.tell)
            run = running.follow(run, running.prefix(file.spec.name, len(files)))
            if run.is_open:  # cancelled, and a job has yet to notice
                raise running.Interrupted("The check was cancelled.")
            runs.append(_checked(run))
            if run.cancel_requested:
                break
        return runs

    def check_draft(self, file: File, options: Options, draft: str, is_outdated: Callable[[], bool]) -> Checked | None:
        """None if it became outdated on the way, and was given up."""
        run = starting.start(self._project, file.spec, options._replace(only=file.only), draft=draft)
        run = running.follow(run, cancelled=is_outdated)
        if run.cancel_requested and (run.is_open or not is_outdated()):
            raise KeyboardInterrupt
        return None if run.cancel_requested else _checked(run)

    def report(self, run: Checked) -> str:
        from visionqa.runs import report

        return report.render(Run.objects.get(pk=run.result["id"]))

    def image(self, run: Checked, name: str) -> bytes:
        return stored.read_image(name)


def _checked(run: Run) -> Checked:
    return reporting.checked(run, settings.PUBLIC_URL + run.get_absolute_url())
