"""Fills in a form as a visitor could, and corrects what the page finds fault with."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from visionqa.engine.capture.visit import Visit
from visionqa.engine.controls.actions import Verb as Use
from visionqa.engine.controls.forms import amended, other_value, use
from visionqa.engine.controls.tree import Element, Role
from visionqa.engine.errors import Declined
from visionqa.engine.geometry import Box
from visionqa.engine.measure.conduct import Field
from visionqa.engine.page.probe import Json

FILLING_ROUNDS = 3  # an answer may bring out further fields


class Pen:
    def __init__(self, visit: Visit, aim: Callable[[int], Awaitable[tuple[float, float]]]) -> None:
        self.probe, self.hands, self._aim = visit.probe, visit.tab.page.hands, aim
        self.fields: list[Field] = []  # of the form that was last filled in
        self._holder = 0

    async def fill(self, key: int) -> None:
        self._holder = key
        done: set[int | str] = set()
        for _ in range(FILLING_ROUNDS):
            found = await self.probe.fields(key)
            done |= {one["group"] for one in found if one["group"] and one["part"].get("checked")}
            if not (wanted := [one for one in found if _is_usable(one) and (one["group"] or one["key"]) not in done]):
                break
            for one in wanted:
                if (one["group"] or one["key"]) not in done:
                    done.add(one["group"] or one["key"])
                    await self._answer(one, is_alone=one["key"] == key)
        self.fields = list(map(_field, await self.probe.fields(key)))

    async def spoil(self, key: int) -> None:
        """One field gets too little, and the others nothing."""
        for number, one in enumerate(filter(_takes_text, await self.probe.fields(key))):
            await self._write(one, "" if number else "x")

    async def faulted(self) -> tuple[set[int], list[int]]:
        """The keys of the fields that the page complains of: those that hold our text, and those that do not show."""
        found = [one for one in await self.probe.fields(self._holder) if one["is_faulted"]] if self.fields else []
        ours = {one["key"] for one in found if one["sends"] and _takes_text(one)}
        return ours, [one["key"] for one in found if not (one["shows"] or one["sends"])]

    async def correct(self, keys: set[int], refusals: int) -> bool:
        """Whether there was anything else to try. A password that is typed twice changes twice."""
        found = list(filter(_takes_text, await self.probe.fields(self._holder)))
        passwords = {one["key"] for one in found if _element(one).password}
        wanted = keys | passwords if keys & passwords else keys
        texts = [(one, other_value(_element(one), refusals)) for one in found if one["key"] in wanted]
        for one, text in texts:
            if text:
                await self._write(one, await self.probe.acceptable(one["key"], text))
        await self.probe.blur()
        self.fields = list(map(_field, await self.probe.fields(self._holder)))
        return any(text for _, text in texts)

    async def _answer(self, found: Json, *, is_alone: bool) -> None:
        element = _element(found)
        action = use(element)
        if element.type is Role.TOGGLE:
            if not element.checked:
                with suppress(Declined):
                    await self.hands.click(*await self._aim(found["key"]))
        elif element.type is Role.FIELD and element.value:
            # Left as it is, a field to which the page no longer listens would seem to work.
            await self._write(found, await self.probe.acceptable(found["key"], amended(found["sends"])))
        elif action.verb is not Use.CLICK and (is_alone or not element.value):
            await self._write(found, await self.probe.acceptable(found["key"], action.text))

    async def _write(self, found: Json, text: str) -> None:
        with suppress(Declined):  # the form then says itself whether it can do without
            await self.hands.fill(f"__visionqa.keyed({found['key']})", text)


def _is_usable(found: Json) -> bool:
    return bool(found["shows"] and found["part"]["enabled"])


def _takes_text(found: Json) -> bool:
    return _is_usable(found) and found["part"]["type"] == Role.FIELD


def _element(found: Json) -> Element:
    part = {name: value for name, value in found["part"].items() if value is not None}
    return Element(**part | {"id": "", "type": Role(part["type"]), "bounds": Box(0, 0, 0, 0)})


def _field(found: Json) -> Field:
    return Field(key=found["key"], name=found["name"], value=found["sends"], shows=found["shows"])
