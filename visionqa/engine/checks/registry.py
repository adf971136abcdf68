"""Finds the checks."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from visionqa.engine import checks
from visionqa.engine.checks.base import Check


@cache
def all_checks() -> tuple[Check, ...]:
    modules = [import_module(f"{checks.__name__}.{module.name}") for module in iter_modules(checks.__path__)]
    found = [value for module in modules for value in vars(module).values() if isinstance(value, Check)]
    return tuple(sorted(found, key=lambda check: (check.order, check.name)))


def concealing_checks() -> set[str]:
    """The names of those whose defects may keep another check's from being reported."""
    return {name for check in all_checks() for name in (*check.symptom_of, *[check.name] * check.conceals)}
