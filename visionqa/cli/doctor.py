import os
import sys
from collections.abc import Callable

import click

from visionqa.cli import running, startup


class Fault(Exception):
    """Runs cannot work until this is mended. The message says how."""


class Lack(Exception):
    """Runs work without this part, and do less. The message says how to get it."""


@click.command("doctor")
@click.option("--android", is_flag=True, help="Also open a session on a device, which ends any that is open there.")
def command(android: bool) -> None:
    """Say whether each part works, and how to mend it. Exits with 1 if one that runs need is broken."""
    parts: dict[str, Callable[[], str]] = {
        "Browser": _browser,
        "WebKit": lambda: _other_engine("webkit"),
        "Firefox": lambda: _other_engine("firefox"),
        "Database": _database,
        "Broker": _broker,
        "Model": _model,
        "OCR": _ocr,
        "Android": lambda: _android(android),
    }
    is_broken = False
    for name, examine in parts.items():
        try:
            state, colour, text = "ok", "green", examine()
        except Lack as lack:
            state, colour, text = "off", "yellow", str(lack)
        except Fault as fault:
            state, colour, text, is_broken = "broken", "red", str(fault), True
        click.echo(f"{name:<9}{click.style(f'{state:<7}', fg=colour, bold=True)}{running.printable(text)}")
    sys.exit(int(is_broken))


def _browser() -> str:
    from visionqa.engine.browser import engines
    from visionqa.engine.errors import BrowserError

    try:
        return engines.run(engines.get().describe())
    except BrowserError as error:
        raise Fault(str(error)) from error


def _other_engine(name: str) -> str:
    from visionqa.engine.browser import engines
    from visionqa.engine.errors import BrowserError

    try:
        return engines.run(engines.get(name).describe())
    except BrowserError as error:
        raise Lack(f"{error} Only experiments that list it under `browsers` need it.") from error


def _database() -> str:
    try:
        startup.set_up()
    except click.ClickException as error:
        raise Fault(error.message) from error
    from django.db import connection

    return f"{connection.display_name}, {connection.settings_dict['NAME']}"


def _broker() -> str:
    if not os.environ.get("REDIS_URL"):
        return "In memory, inside `visionqa serve`"
    try:
        startup.set_up()
    except click.ClickException:
        raise Lack("Not tried, since the database or a setting is broken.") from None
    from visionqa.runs import broker, status

    if fault := broker.fault():
        raise Fault(f"{fault} Start Redis, or mend REDIS_URL.")
    if not (slots := status.current().slots):
        raise Fault("Redis answers, but no worker is running. Start `visionqa worker`.")
    return f"Redis answers, and the workers can do {slots} jobs at once"


def _model() -> str:
    try:
        startup.set_up()
    except click.ClickException:
        raise Lack("Not tried, since its settings are in the database.") from None
    from visionqa.engine.llm import ModelError
    from visionqa.projects import accounts, model_choice

    project = accounts.first_project()
    try:
        if model_choice.settings_for(project) is None:
            raise Lack(
                "Runs only measure. To judge goals and write code, choose a model in the dashboard's settings "
                "or set VISIONQA_MODEL_API_KEY."
            )
        return model_choice.try_out(project)
    except ModelError as error:
        raise Fault(str(error)) from error


def _ocr() -> str:
    from visionqa.engine import ocr

    try:
        ocr.load()
    except ocr.OcrUnavailable as error:
        raise Lack(f"{error} Crawls go on without it; experiments do not use it.") from error
    return "PaddleOCR is loaded"


def _android(open_session: bool) -> str:
    from crawls.drivers.android.doctor import examine
    from crawls.explore.ports import CrawlError

    try:
        return examine(open_session=open_session)
    except CrawlError as error:
        raise Lack(f"{error} Only Android crawls need it.") from error
