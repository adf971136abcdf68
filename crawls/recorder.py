"""Saves what the explorer tells, a whole step at a time, and announces it to whoever is watching."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from typing import Any

from django.db.models import F

from crawls import pictures
from crawls.explore import ports
from crawls.explore.effects import Outcome
from crawls.models import Crawl
from visionqa.projects.sealed import Sealed
from visionqa.runs import files
from visionqa.runs.ledger import RunLedger
from visionqa.runs.work import Work


class RowRecorder:
    def __init__(self, work: Work, crawl: Crawl, ledger: RunLedger) -> None:
        self._work, self._crawl, self._ledger = work, crawl, ledger
        self._unsaved: list[Callable[[], object]] = []  # rows only: their images are stored at once, with no lock held

    def cancelled(self) -> bool:
        return self._work.cancelled()

    def remembered(self) -> list[ports.Change]:
        return [change for row in self._crawl.checkpoints.all() for change in row.memory.open()["changes"]]

    def record(self, record: ports.Record) -> None:
        match record:
            case ports.ScreenRecord():
                fields = asdict(record)
                png = fields.pop("screenshot")
                fields |= {"image": self._store(png), "thumbnail": self._store(png and pictures.thumbnail(png))}
                self._unsaved.append(partial(self._screen, fields))
            case ports.StepRecord():
                fields = asdict(record)
                if record.film:
                    fields["film"]["pictures"] = list(map(self._store, record.film.pictures))
                self._unsaved.append(partial(self._step, fields))
            case ports.Finding():
                crop, window = pictures.crop(record.screenshot, record.defect.box) if record.screenshot else (None, ())
                fields = {"image": self._store(record.screenshot), "crop": self._store(crop), "window": list(window)}
                self._unsaved.append(partial(self._finding, record, fields))
            case ports.Consultation():
                self._unsaved.append(partial(self._consultation, asdict(record) | {"image": self._store(record.image)}))
            case ports.Withheld():
                self._unsaved.append(partial(self._crawl.withheld.create, **asdict(record)))
            case ports.SweptScreen():
                self._unsaved.append(partial(self._crawl.screens.filter(number=record.number).update, swept=True))
            case ports.Remark() if record.text not in self._crawl.remarks:
                self._remark(record.text)
            case ports.Asking():
                self._ledger.step = record.step
            case ports.Checkpoint():
                with self._saving():
                    if record.changes:
                        self._crawl.checkpoints.create(memory=Sealed.of({"changes": record.changes}))

    def end(self, ending: ports.Ending) -> None:
        crawl = self._crawl
        with self._saving():
            crawl.stop_reason, crawl.error, crawl.game = ending.stop_reason, ending.error, ending.game
            crawl.unreached = list(map(asdict, ending.unreached))
            crawl.samples, crawl.is_locked_out = list(map(asdict, ending.samples)), ending.is_locked_out
            crawl.save(update_fields=["stop_reason", "error", "game", "unreached", "samples", "is_locked_out"])
            for number, route in ending.routes.items():
                crawl.screens.filter(number=number).update(route=route)

    @contextmanager
    def _saving(self) -> Iterator[None]:
        with self._work.saving():
            while self._unsaved:
                self._unsaved.pop(0)()
            yield

    def _screen(self, fields: dict[str, Any]) -> None:
        screen = self._crawl.screens.create(**fields)
        self._work.emit("screen", f"Found screen {screen.number}: {screen}")

    def _step(self, fields: dict[str, Any]) -> None:
        step = self._crawl.steps.create(**fields)
        if step.outcome == Outcome.KNOWN_SCREEN:
            self._crawl.screens.filter(number=step.landed or 0).update(visits=F("visits") + 1)
        self._work.emit("step", f"Step {step.number}: {step} ({step.outcome_text.lower()})")

    def _finding(self, record: ports.Finding, images: dict[str, Any]) -> None:
        screen, data = self._crawl.screens.get(number=record.screen), record.defect.model_dump(mode="json")
        self._crawl.findings.create(screen=screen, data=data, steps=record.steps, **images)
        self._work.emit("defect", f"Defect on screen {record.screen}: {record.defect.description}")

    def _consultation(self, fields: dict[str, Any]) -> None:
        asked = self._crawl.consultations.create(**fields)
        self._work.emit("model", f"Asked the model about screen {asked.screen}: confidence {asked.confidence}")

    def _remark(self, text: str) -> None:
        """At once, since it may say why nothing else is happening."""
        with self._work.saving():
            self._crawl.remarks.append(text)
            self._crawl.save(update_fields=["remarks"])
            self._work.emit("remark", text)

    def _store(self, image: bytes | None) -> str:
        return files.save_image(self._work.run, image) if image else ""
