"""What `check` and `crawl` share: doing a run here with a progress display, and writing what it found."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from visionqa.cli.startup import NO_ROOM, BadInput, CouldNotCheck, full_disk, interrupt_on_signals

if TYPE_CHECKING:
    from visionqa.runs.models import Run

INTERRUPTED = 130


class OutputPath(click.Path):
    """Refused before the run if it cannot be written, so that no run is wasted."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, writable=True, path_type=Path)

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


def follow(run: "Run") -> "Run":
    """Does an inline run and returns it closed. Progress goes to standard error."""
    from visionqa.engine import guard

    guard.configure(is_command=True)
    interrupt_on_signals()  # a CI job that is stopped cancels its run
    run = _finish_with_progress(run)
    if run.status == "ERROR" and (cause := full_disk()):
        click.echo(cause, err=True)
    return run


def _finish_with_progress(run: "Run") -> "Run":
    from visionqa.runs import inline

    if not sys.stderr.isatty():
        return inline.finish(run, lambda event: click.echo(printable(event["message"]), err=True))

    from rich.console import Console
    from rich.text import Text

    console = Console(stderr=True)
    with console.status("Starting") as spinner:

        def show(event: dict[str, Any]) -> None:
            line = Text(printable(event["message"]))
            spinner.update(line)
            if event["kind"] not in ("step", "closed"):
                console.print(line, style="dim")

        return inline.finish(run, show)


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
