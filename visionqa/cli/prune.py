import click

from visionqa.cli import startup, upkeep
from visionqa.cli.upkeep import counted


@click.command("prune")
@click.option("--dry-run", is_flag=True, help="Say what would be removed, and remove nothing.")
def command(dry_run: bool) -> None:
    """Remove old screenshots and other leftovers, as the server does daily."""
    startup.set_up()
    from django.conf import settings

    from visionqa.data import tasks

    with upkeep.reporting("Run this again to finish."):
        pruned = tasks.plan() if dry_run else tasks.prune()
    verb, shots = "Would remove" if dry_run else "Removed", pruned.screenshots
    if settings.RETENTION_DAYS:
        click.echo(
            f"{verb} the screenshots of {counted(shots.runs, 'run')} older than "
            f"{counted(settings.RETENTION_DAYS, 'day')}: {counted(shots.files, 'file')}, {upkeep.size(shots.bytes)}."
        )
    else:
        click.echo("Screenshots are kept. Set VISIONQA_RETENTION_DAYS to remove old ones.")
    for name, count in pruned.leftovers.items():
        if count:
            click.echo(f"{verb} {name}: {count:,}.")
