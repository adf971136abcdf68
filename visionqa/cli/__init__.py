"""The `visionqa` command. Each subcommand is a module with a `command`, imported only when it is asked for."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from visionqa.cli import startup

COMMANDS = [
    "serve",
    "check",
    "crawl",
    "mcp",
    "comment",
    "login-link",
    "reset-link",
    "apikey",
    "doctor",
    "worker",
    "scheduler",
    "status",
    "backup",
    "restore",
    "prune",
]


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = f"{__name__}.{cmd_name.replace('-', '_')}"
        if cmd_name not in COMMANDS or not find_spec(module):
            return None
        command: click.Command = import_module(module).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        with startup.reporting_faults():
            return super().invoke(ctx)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="visionqa")
def main() -> None:
    """Checks and repairs A/B variations, and crawls apps for defects."""
