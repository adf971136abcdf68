"""A variation's coverage in few words: each control once, and what was left untried by its reason."""

from collections.abc import Sized
from dataclasses import dataclass, field

from visionqa.engine.findings import Coverage
from visionqa.engine.viewports import browser_names, in_browser

MOST_NAMED = 5  # in one line of a terminal


@dataclass
class Control:
    name: str
    selector: str
    like_it: int = 0
    outcomes: dict[str, list[str]] = field(default_factory=dict)  # each with its viewports

    @property
    def outcome(self) -> str:
        """Viewports are named only where they differ."""
        if len(self.outcomes) == 1:
            return next(iter(self.outcomes))
        return " | ".join(f"{outcome} [{', '.join(viewports)}]" for outcome, viewports in self.outcomes.items())


@dataclass
class Tried:
    coverage: Coverage

    @property
    def controls(self) -> list[Control]:
        merged: dict[tuple[str, str], Control] = {}
        for used in self.coverage.controls:
            control = merged.setdefault((used.name, used.selector), Control(used.name, used.selector))
            control.like_it = max(control.like_it, used.like_it)
            viewports = control.outcomes.setdefault(used.outcome, [])
            if (place := in_browser(used.viewport, used.browser)) not in viewports:
                viewports.append(place)
        return list(merged.values())

    @property
    def untried(self) -> dict[str, list[str]]:
        reasons: dict[str, list[str]] = {}
        for each in dict.fromkeys(self.coverage.untried):
            reasons.setdefault(each.reason, []).append(each.what)
        return reasons

    @property
    def total(self) -> str:
        """Empty where nothing was recorded, as in the results of an earlier release."""
        found = self.coverage
        parts: dict[str, Sized] = {
            "control": self.controls,
            "state": found.states,
            "frame": found.frames,
            "width": found.widths,
        }
        return ", ".join(counted(len(part), noun) for noun, part in parts.items() if part)

    def lines(self) -> list[str]:
        left = [f"Not tried: {_some(things)}: {reason}." for reason, things in self.untried.items()]
        browsers = self.coverage.browsers
        where = f", in {browser_names(browsers)}" * (browsers != ["chromium"])
        return [f"Tried: {self.total}{where}."] * bool(self.total) + left


def counted(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"


def _some(things: list[str]) -> str:
    return "; ".join(things[:MOST_NAMED]) + f" and {len(things) - MOST_NAMED} more" * (len(things) > MOST_NAMED)
