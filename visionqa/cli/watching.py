"""`check --watch`: a round of checking for each save. Import it only after `startup.set_up()`."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

import click

from experiments.gate import files, rounds
from experiments.gate.checked import Checked, Options
from experiments.running import controls
from experiments.spec import SpecError
from visionqa.cli import running, startup
from visionqa.cli.local import Local

DRAFT = "`check --watch`"


class Watch:
    def __init__(
        self, place: Local, paths: Sequence[Path], options: Options, *, is_whole: bool, prints_json: bool
    ) -> None:
        """With `is_whole` each round checks every variation, as an output that is written anew must hold them all."""
        self._place, self._paths, self._options, self._is_whole = place, paths, options, is_whole
        self._prints_json = prints_json
        self._checked: list[files.File] = []
        self._results: dict[tuple[str, str], rounds.Result] = {}

    def run(self, show: Callable[[list[Checked]], None]) -> NoReturn:
        """Ends only by KeyboardInterrupt or a fault, or by bad input in its first round."""
        controls.stay_warm()
        startup.interrupt_on_signals()
        startup.prune_drafts()
        running.tell("Each round is a draft: it changes no stored experiment and no defect history.")
        is_first = True
        while True:
            saves, started = rounds.Saves(self._paths), time.monotonic()
            try:
                if runs := self._round(saves):
                    show(runs)
                    self._tell_news(runs)
                    running.tell(f"Checked in {time.monotonic() - started:.1f} s.")
                    controls.load_ahead()
            except (SpecError, startup.BadInput) as error:
                if is_first:
                    raise
                for line in f"Error: {error}".splitlines():
                    running.tell(line)
            if not saves.happened():
                running.tell("Watching for a save. Ctrl-C ends.")
            saves.wait()
            is_first = False

    def _round(self, saves: rounds.Saves) -> list[Checked]:
        """Empty if a newer save has overtaken it."""
        found = files.read(self._paths, self._options.only, running.tell)
        runs = []
        for file in found if self._is_whole else rounds.edited(found, self._checked):
            if not (run := self._place.check_draft(file, self._options, DRAFT, saves.happened)):
                return []
            runs.append(run)
        self._checked = found
        return runs

    def _tell_news(self, runs: list[Checked]) -> None:
        for run in runs:
            for result in run.result["variations"]:
                key = run.name, result["name"]
                if before := self._results.get(key):
                    title = running.printable(f"{result['name']}, since the last round:")
                    click.secho(f"\n{title}", bold=True, err=self._prints_json)
                    for line in rounds.news(result, before):
                        click.echo(f"  {running.printable(line)}", err=self._prints_json)
                self._results[key] = result
