from pathlib import Path

import click

from visionqa.cli import startup, upkeep
from visionqa.cli.upkeep import counted


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Delete all that this install holds, if it is not empty.")
def command(file: Path, replace: bool) -> None:
    """Load a backup from FILE. Stop the server and workers first."""
    startup.set_up(pages=True)  # every app's tables are made anew
    from django.conf import settings

    from visionqa.data import restore, retention

    with upkeep.reporting("Nothing was changed."):
        restored = restore.load(file, replace=replace)
    manifest = restored.manifest
    runs, images = counted(manifest.rows["runs.run"], "run"), counted(manifest.images, "screenshot")
    click.echo(f"Restored {runs} and {images}, as of {manifest.created_at:%d %b %Y, %H:%M} UTC.")
    if restored.cancelled:
        click.echo(f"Cancelled {counted(restored.cancelled, 'run')} that had not finished by then.")
    if old := retention.due().count():
        click.echo(
            f"The server will remove the screenshots of {counted(old, 'run')} older than "
            f"{counted(settings.RETENTION_DAYS, 'day')}. Unset VISIONQA_RETENTION_DAYS to keep them."
        )
    if restored.has_same_key:
        click.echo("The encryption key is the one that the backup was made with, so stored credentials work.")
    else:
        click.echo(
            "Warning: this install's encryption key is not the one that the backup was made with. Passwords, API keys "
            "and share links work, but site credentials, model keys and webhooks cannot be read. Before you start "
            f"the server, put the old key in {upkeep.key_place()}; there is no need to restore again. "
            "If it is lost, enter those again.",
            err=True,
        )
