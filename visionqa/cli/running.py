"""What `check` and `crawl` share: doing a run here with a progress display, and writing what it found."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from visionqa.cli.startup import NO_ROOM, BadInput, CouldNotCheck, full_disk, interrupt_on_signals

if TYPE_CHECKING:
    from visionqa.projects.models import Project
    from visionqa.runs.models import Run

INTERRUPTED = 130

project_option = click.option("--project", metavar="NAME", help="The project that keeps the run. Default: the first.")


class Interrupted(click.ClickException):
    exit_code = INTERRUPTED


class OutputPath(click.Path):
    """Refused before the run if it cannot be written, so that no run is wasted."""

    def __init__(self, is_folder: bool = False) -> None:
        super().__init__(file_okay=not is_folder, dir_okay=is_folder, writable=True, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(os.fsdecode(super().convert(value, param, ctx)))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            if error.errno in NO_ROOM:
                raise
            self.fail(f"the folder {path.parent} cannot be made: {error.strerror}", param, ctx)
        if not path.exists() and not os.access(path.parent, os.W_OK):
            self.fail(f"the folder {path.parent} is not writable", param, ctx)
        return path


def project(name: str | None) -> "Project":
    """An empty install, such as a CI job's, takes any name. Elsewhere a slip must not make a project with no budget."""
    from visionqa.projects import accounts
    from visionqa.projects.models import Project

    if name is None:
        return accounts.first_project()
    name, projects = " ".join(printable(name).split()), list(Project.objects.order_by("pk"))
    if not 0 < len(name) <= (Project._meta.get_field("name").max_length or 0):
        raise BadInput("--project: the name is empty or too long.")
    if not projects:
        return accounts.change_project(accounts.first_project(), name=name)
    alike = [each for each in projects if " ".join(each.name.split()).casefold() == name.casefold()]
    found = [each for each in alike if each.name == name] or alike
    if len(found) > 1:
        raise BadInput(f"--project: {len(found)} projects are called {name}. Rename one under Settings.")
    if not found:
        names = printable(", ".join(each.name for each in projects))
        raise BadInput(f"--project: there is no project called {name}. There are: {names}")
    return found[0]


def follow(run: "Run", label: str = "", cancelled: Callable[[], bool] = lambda: False) -> "Run":
    """Does an inline run and returns it closed. Progress goes to standard error, each line after `label`."""
    from visionqa.engine import guard
    from visionqa.runs import inline

    guard.configure(is_command=True)
    interrupt_on_signals()  # a CI job that is stopped cancels its run
    with progress() as show:
        run = inline.finish(run, lambda event: show(event["kind"], label + event["message"]), cancelled)
    if run.status == "ERROR" and (cause := full_disk()):
        click.echo(cause, err=True)
    return run


def prefix(name: str, runs: int) -> str:
    """For a run's lines of progress, where there are other runs."""
    return f"{name} · " * (runs > 1)


@contextmanager
def progress() -> Iterator[Callable[[str, str], None]]:
    """Gives a function that shows an event, by its kind and its message."""
    if not sys.stderr.isatty():
        yield lambda _, message: tell(message)
        return

    from rich.console import Console
    from rich.text import Text

    console = Console(stderr=True)
    with console.status("Starting") as spinner:

        def show(kind: str, message: str) -> None:
            line = Text(printable(message))
            spinner.update(line)
            if kind not in ("step", "closed"):
                console.print(line, style="dim")

        yield show


def tell(message: str) -> None:
    click.echo(printable(message), err=True)


def printable(text: str) -> str:
    """Text from a page or a model must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def print_json(run: "Run") -> None:
    from visionqa.runs import kinds

    click.echo(json.dumps(kinds.result(run), indent=2))


def write_report(run: "Run", path: Path) -> None:
    from visionqa.runs import report

    write(path, report.render(run).encode())


def write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        failure = CouldNotCheck if error.errno in NO_ROOM else BadInput
        raise failure(f"{path} cannot be written: {error.strerror}") from error
