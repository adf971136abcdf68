import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from visionqa.cli import running, startup

if TYPE_CHECKING:
    from crawls.spec import CrawlSpec
    from visionqa.runs.models import Run

MOST_STATE_BYTES = 5_000_000
OPTION_NAMES = {"target": "TARGET", "password": "--password-env", "budget_usd": "--budget", "access": "--storage-state"}


@click.command("crawl")
@click.argument("target")
@click.option("--kind", default="web", show_default=True, help="What TARGET is: web, game or android.")
@running.project_option
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON document.")
@click.option("--report", type=running.OutputPath(), help="Write a self-contained HTML report.")
@click.option("--username", help="Of a test account, for the app's own sign-in form.")
@click.option("--password-env", metavar="VAR", help="The environment variable that holds its password.")
@click.option(
    "--storage-state",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A browser state saved by Playwright.",
)
@click.option("--include", multiple=True, metavar="PATTERN", help="Explore only addresses that match.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Never open addresses that match.")
@click.option("--submit-forms", is_flag=True, help="Send ordinary forms, which may change data.")
@click.option(
    "--allow-request", "allow_requests", multiple=True, metavar="PATTERN", help="Never hold back requests that match."
)
@click.option("--allow-signup", is_flag=True, help="Sign up, as --signup-email and --signup-name.")
@click.option("--signup-email", help="The address to sign up with.")
@click.option("--signup-name", help="The name to sign up with.")
@click.option("--max-steps", type=int, help="Default: 500, or 60 for a game.")
@click.option("--max-seconds", type=float, help="Default: 900.")
@click.option(
    "--budget", "budget_usd", type=float, metavar="USD", help="The most to spend on the model. Default: 0.25."
)
@click.option("--sweep/--no-sweep", default=True, help="Check each kind of screen from phone to desktop width.")
@click.option("--no-model", is_flag=True, help="Use only the rules.")
@click.option("--image", multiple=True, metavar="NAME=VALUE", help="How the model gets screenshots, such as send=no.")
@click.option("--viewport", help="phone, tablet, desktop (the default) or a size such as 1440x900.")
@click.option("--locale", help="Default: en-US.")
@click.option("--third-party", type=click.Choice(["allow", "block"]), help="Requests to other sites. Default: allow.")
@click.option("--controls", metavar="HINT", help='Games: a hint, such as "J and L move, Space fires".')
@click.option("--appium-url", metavar="URL", help="Android: the Appium server. Default: http://127.0.0.1:4723.")
@click.option("--device", metavar="UDID", help="Android: the device. Default: the first.")
@click.option("--reset-data", is_flag=True, help="Android: wipe the app's data first.")
def command(as_json: bool, report: Path | None, project: str | None, **options: Any) -> None:
    """Find the screens of the app at TARGET, and what is broken on them.

    Exits with 0 for no defects, 1 for defects, 2 for bad input and 3 if it could not check.
    A game that is not playable gives 1, and one that is undecided gives 3.
    """
    spec = _spec(options)
    startup.set_up()
    from crawls import services
    from visionqa.runs.revision import from_environment

    run = services.start(running.project(project), spec, inline=True, revision=from_environment(os.environ))
    run = running.follow(run)
    run.crawl.refresh_from_db()
    if as_json:
        running.print_json(run)
    else:
        _print_summary(run)
    if report:
        running.write_report(run, report)
    exit_code = {"PASS": 0, "NEEDS_REVIEW": 0, "ERROR": 3}.get(run.status, 1)
    if exit_code == 0 and run.crawl.game and run.crawl.game["verdict"] == "undecided":
        exit_code = 3
    sys.exit(running.INTERRUPTED if run.cancel_requested else exit_code)


def _spec(options: dict[str, Any]) -> "CrawlSpec":
    from pydantic import ValidationError

    from crawls.spec import CrawlSpec, problems

    options["use_model"] = not options.pop("no_model")
    options["image"] = dict(setting.partition("=")[::2] for setting in options["image"])
    if variable := options.pop("password_env"):
        if not os.environ.get(variable):  # not named, in case the password itself was given by mistake
            raise startup.BadInput("--password-env: give the name of an environment variable that is set")
        options["password"] = os.environ[variable]
    if path := options.pop("storage_state"):
        options["access"] = {"storage_state": _read_state(path)}
    try:
        return CrawlSpec.model_validate({name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        raise startup.BadInput("\n".join(f"{_option(field)}: {cause}" for field, cause in problems(error))) from None


def _option(field: str) -> str:
    name, _, part = field.partition(".")
    return OPTION_NAMES.get(name, f"--{name.replace('_', '-')}") + (f" {part}" if name == "image" else "")


def _read_state(path: Path) -> Any:
    if path.stat().st_size > MOST_STATE_BYTES:
        raise startup.BadInput(f"--storage-state: {path} is larger than the limit of {MOST_STATE_BYTES:,} bytes")
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise startup.BadInput(f"--storage-state: {path} is not valid JSON: {error}") from None


def _print_summary(run: "Run") -> None:
    from crawls import kind, presentation
    from crawls.game_presentation import summary
    from visionqa.runs.templatetags.runs import dollars

    result = kind.result(run)
    counts = ", ".join(f"{name}: {len(result[name])}" for name in ("screens", "steps", "defects", "withheld"))
    game = run.crawl.game
    heading, *lines = summary(game) if game else (counts.capitalize(), presentation.ENDINGS[result["stop_reason"]])
    click.secho(f"\n{heading}", bold=True)
    for line in [run.error] if run.error else [*lines, *presentation.sampling(run.crawl)]:
        click.echo(running.printable(line))
    for defect in result["defects"]:
        click.secho(f"\n{defect['type']}", fg="red" if defect["severity"] == "critical" else "yellow", nl=False)
        click.echo(" (dismissed)" if defect["dismissed"] else "", nl=False)
        click.echo(f" on screen {defect['screen']}: {running.printable(defect['description'])}")
        click.echo(f"  {running.printable(' → '.join(defect['steps']))}")
    click.echo(f"\nModel cost {dollars(run.cost_usd)}. In the dashboard, this run is at {run.get_absolute_url()}")
