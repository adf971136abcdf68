"""Gives each screen the nearest thing to an address."""

from visionqa.engine.controls.actions import Action, Verb
from visionqa.engine.controls.tree import Observation
from visionqa.engine.controls.words import fold


class Places:
    """Many apps have one activity, so a title is part of the address, unless it names a row of a list."""

    def __init__(self) -> None:
        self._routes: dict[tuple[str, str], str] = {}  # settled at first sight, so that an address never changes
        self._route = ""
        self._layout: frozenset[str] = frozenset()

    def address(self, activity: str, seen: Observation, action: Action | None) -> str:
        if seen.modal:
            return activity
        layout = frozenset(element.shape for element in seen.elements)
        is_next_item = not self._route and layout == self._layout
        if action and action.verb is Verb.SCROLL:  # another heading may have come to the top
            route = self._route
        elif is_next_item or (action and action.element and action.element.listed):
            route = ""
        else:
            route = fold(seen.title[:60]).replace(" ", "-")
        self._route, self._layout = self._routes.setdefault((activity, seen.title), route), layout
        return f"{activity}#/{self._route}" if self._route else activity
