import gc
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from visionqa.cli import running, startup

if TYPE_CHECKING:
    from experiments.gate.checked import Checked, Options
    from visionqa.cli.local import Local
    from visionqa.cli.remote import Remote

COLOURS = {"PASS": "green", "NEEDS_REVIEW": "blue", "ERROR": "magenta", "MAJOR_DEFECT": "yellow"}


@click.command("check")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--server", metavar="URL", help="Check on a team's server, with the key in VISIONQA_API_KEY.")
@running.project_option
@click.option("--only", multiple=True, metavar="VARIATION", help="Check only this variation. May be repeated.")
@click.option("--watch", is_flag=True, help="Check again at each save of the files, until Ctrl-C.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON document.")
@click.option("--no-model", is_flag=True, help="Only measure: ask no model.")
@click.option("--no-fix", is_flag=True, help="Check the code as it is, and repair nothing.")
@click.option("--strict", is_flag=True, help="Exit with 1 on NEEDS_REVIEW too.")
@click.option("--report", type=running.OutputPath(), help="Write a self-contained HTML report.")
@click.option("--junit", type=running.OutputPath(), help="Write JUnit XML.")
@click.option("--markdown", type=running.OutputPath(), help="Write a summary for a pull request's comment.")
@click.option("--screenshots", type=running.OutputPath(is_folder=True), help="Write the pictures, before and after.")
def command(
    paths: Sequence[Path],
    server: str | None,
    project: str | None,
    only: Sequence[str],
    watch: bool,
    as_json: bool,
    no_model: bool,
    no_fix: bool,
    strict: bool,
    report: Path | None,
    junit: Path | None,
    markdown: Path | None,
    screenshots: Path | None,
) -> None:
    """Check the variations of experiment files, or of folders of them, and repair them.

    Exits with 0 for no defects, 1 for defects in the code as submitted, 2 for bad input and 3 if it could not check.
    """
    if watch and server is not None:
        raise startup.BadInput("--watch keeps a browser warm on this machine, so it cannot be used with --server.")
    gc.set_threshold(50_000)  # imports and snapshots make many objects and little garbage
    if server is None:
        from visionqa.engine.browser import engines

        engines.warm_up()  # it starts while everything else is imported
    from experiments.gate import checked, files
    from experiments.spec import SpecError
    from visionqa.runs import revision

    output = _Output(files.is_many(paths), strict, as_json, report, junit, markdown, screenshots)
    with _failure_in(markdown), startup.reporting_faults():
        try:
            found = files.read(paths, only, running.tell)
            if watch:
                _watch(_local(project), paths, checked.Options(not no_model, not no_fix, only), output)
            place = _local(project) if server is None else _remote(server, project)
            options = checked.Options(not no_model, not no_fix, revision=revision.from_environment(os.environ))
            runs = place.check(found, options)
        except SpecError as error:
            raise startup.BadInput(str(error)) from None
        except KeyboardInterrupt:  # between two runs
            raise running.Interrupted("The check was cancelled.") from None
        output.save_screenshots(runs, place)
    output.write(runs, place)
    gc.freeze()  # spares the collection at exit
    sys.exit(checked.exit_code(runs, strict))


@dataclass
class _Output:
    is_many: bool
    strict: bool
    as_json: bool
    report: Path | None
    junit: Path | None
    markdown: Path | None
    screenshots: Path | None

    def save_screenshots(self, runs: Sequence["Checked"], place: "Local | Remote") -> None:
        from experiments.gate.screenshots import save

        if self.screenshots:
            save(runs, self.screenshots, place.image)

    def write(self, runs: Sequence["Checked"], place: "Local | Remote", indent: int | None = 2) -> None:
        from experiments.gate import binder, checked, comment

        if self.as_json:
            click.echo(json.dumps(checked.together(runs) if self.is_many else runs[0].result, indent=indent))
        else:
            _print_summary(runs, self.is_many)
        if self.markdown:
            running.write(self.markdown, comment.render(runs, self.strict).encode())
        if self.junit:
            from experiments.gate.junit import render

            running.write(self.junit, render(runs, self.strict))
        if self.report:
            page = binder.bind((run, place.report(run)) for run in runs) if len(runs) > 1 else place.report(runs[0])
            running.write(self.report, page.encode())


def _watch(place: "Local", paths: Sequence[Path], options: "Options", output: _Output) -> NoReturn:
    from visionqa.cli.watching import Watch

    def show(runs: Sequence["Checked"]) -> None:
        output.save_screenshots(runs, place)
        output.write(runs, place, indent=None)

    is_whole = bool(output.as_json or output.report or output.junit or output.markdown)
    try:
        Watch(place, paths, options, is_whole=is_whole, prints_json=output.as_json).run(show)
    except KeyboardInterrupt:
        sys.exit(running.INTERRUPTED)


def _local(project: str | None) -> "Local":
    startup.set_up()
    from visionqa.cli.local import Local

    return Local(project)


def _remote(server: str, project: str | None) -> "Remote":
    from visionqa.cli.remote import Remote

    return Remote(server, project)


@contextmanager
def _failure_in(markdown: Path | None) -> Iterator[None]:
    from experiments.gate import comment

    try:
        yield
    except click.ClickException as error:
        if markdown:
            running.write(markdown, comment.failure(error.message).encode(errors="replace"))
        raise


def _print_summary(runs: Sequence["Checked"], is_many: bool) -> None:
    from experiments.gate import comment

    for run in runs:
        if is_many:
            click.secho(f"\n# {running.printable(run.name)}", bold=True)
        for variation, result in zip(run.variations, run.result["variations"], strict=True):
            click.secho(f"\n{running.printable(variation.name)}: ", bold=True, nl=False)
            click.secho(running.printable(variation.headline), fg=COLOURS.get(variation.status, "red"), bold=True)
            pictures = [f"Pictures: {Path(pair['after']).parent}" for pair in result.get("screenshots", [])[:1]]
            for line in variation.details + pictures:
                click.echo(f"  {running.printable(line)}")
        click.echo("\n" + running.printable(f"Model cost {run.cost}. In the dashboard, this run is at {run.url}"))
    if is_many:
        click.secho(f"\nVariations: {comment.tally(runs)}", bold=True)
