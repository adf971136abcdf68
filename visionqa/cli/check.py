import gc
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from visionqa.cli import running, startup

if TYPE_CHECKING:
    from experiments.qa.results import Outcome
    from visionqa.runs.models import Run

COLOURS = {"PASS": "green", "NEEDS_REVIEW": "blue", "ERROR": "magenta", "MAJOR_DEFECT": "yellow"}


@click.command("check")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON document.")
@click.option("--no-model", is_flag=True, help="Only measure: ask no model.")
@click.option("--no-fix", is_flag=True, help="Check the code as it is, and repair nothing.")
@click.option("--strict", is_flag=True, help="Exit with 1 on NEEDS_REVIEW too.")
@click.option("--report", type=running.OutputPath(), help="Write a self-contained HTML report.")
@click.option("--junit", type=running.OutputPath(), help="Write JUnit XML.")
def command(
    file: Path, as_json: bool, no_model: bool, no_fix: bool, strict: bool, report: Path | None, junit: Path | None
) -> None:
    """Check the variations of an experiment file, and repair them.

    Exits with 0 for no defects, 1 for defects in the code as submitted, 2 for bad input and 3 if it could not check.
    """
    gc.set_threshold(50_000)  # imports and snapshots make many objects and little garbage
    from visionqa.engine.browser import engines

    engines.warm_up()  # it starts while everything else is imported
    from experiments.spec import SpecError, load_file

    try:
        spec = load_file(file)
    except SpecError as error:
        raise startup.BadInput(str(error)) from None

    startup.set_up()
    from experiments.editing import services
    from experiments.qa.results import exit_code
    from experiments.running import kind
    from visionqa.projects import accounts

    try:
        tell = partial(click.echo, err=True)
        run = services.start_inline(accounts.first_project(), spec, use_model=not no_model, fix=not no_fix, tell=tell)
    except SpecError as error:
        raise startup.BadInput(str(error)) from None
    run = running.follow(run)
    outcomes = kind.outcomes(run)
    if as_json:
        running.print_json(run)
    else:
        _print_summary(run, outcomes)
    if report:
        running.write_report(run, report)
    if junit:
        from experiments.sharing.junit import render

        running.write(junit, render(run, strict))
    gc.freeze()  # spares the collection at exit
    sys.exit(running.INTERRUPTED if run.cancel_requested else exit_code(outcomes.values(), strict=strict))


def _print_summary(run: "Run", outcomes: dict[str, "Outcome"]) -> None:
    from experiments.sharing import summary
    from visionqa.runs.templatetags.runs import dollars

    for name, outcome in outcomes.items():
        click.secho(f"\n{running.printable(name)}: ", bold=True, nl=False)
        click.secho(summary.headline(outcome), fg=COLOURS.get(outcome.status, "red"), bold=True)
        for line in summary.details(outcome):
            click.echo(f"  {running.printable(line)}")
    click.echo(f"\nModel cost {dollars(run.cost_usd)}. In the dashboard, this run is at {run.get_absolute_url()}")
