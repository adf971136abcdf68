import asyncio

import click

from visionqa.cli import running, startup


@click.command("mcp")
@running.project_option
def command(project: str | None) -> None:
    """Serve a coding agent, over the Model Context Protocol on standard input and output."""
    from visionqa.engine.browser import engines

    engines.warm_up()
    startup.set_up()
    from experiments.agent.server import serve
    from experiments.running import controls

    startup.prune_drafts()
    controls.stay_warm()
    # Unlike `check`, this leaves the address guard whole: the addresses come from an agent, which a page can mislead.
    asyncio.run(serve(running.project(project)))
