"""An app in memory, with no addresses and no guard on writes, as a native app is."""

import io
from dataclasses import dataclass, field

from PIL import Image

from crawls.explore.effects import Effect
from crawls.explore.explorer import Brief, Explorer
from crawls.explore.secrets import Secrets
from crawls.vision.advisor import Advisor
from crawls.vision.screenshot import ImageSettings
from crawls.vision.sight import Eyes
from tests.crawls.support import Log, client
from visionqa.engine.controls.actions import Verb
from visionqa.engine.controls.addresses import Scope
from visionqa.engine.controls.safety import Safety
from visionqa.engine.controls.tree import Element, Observation, Role
from visionqa.engine.geometry import Box

WIDTH, HEIGHT, ROW = 400, 800, 40


@dataclass
class Widget:
    """`then` is the name of the screen that a click opens, or a function of the app."""

    label: str
    then: object = None
    type: Role = Role.BUTTON
    traits: dict = field(default_factory=dict)


def text_field(label, **traits):
    return Widget(label, None, Role.FIELD, traits)


CANVAS = Widget("", None, Role.CANVAS)


class FakeApp:
    addressable = False
    guards_writes = False
    keeps_session = False

    def __init__(self, density=1, secure=(), **screens):
        self.screens, self.density, self.secure = screens, density, secure
        self.stack, self.values, self.actions = [], {}, []

    def perform(self, action):
        self.actions.append(action)
        if action.verb is Verb.RESTART:
            self.stack = [next(iter(self.screens))]
        elif action.verb is Verb.BACK:
            self.stack = self.stack[:-1]
        elif action.verb is Verb.TYPE:
            self.values[action.element.description] = action.text
        elif action.verb is Verb.CLICK and action.element:
            then = self.screens[self.stack[-1]][int(action.element.id[1:])].then
            then = then(self) if callable(then) else then
            if isinstance(then, Effect):
                return then
            self.stack += [then] if then else []
        return Effect()

    def observe(self):
        name = self.stack[-1] if self.stack else "launcher"
        rows = [self._element(name, *numbered) for numbered in enumerate(self.screens.get(name, []))]
        root = Element("root", Role.GROUP, Box(0, 0, WIDTH, HEIGHT), children=rows)
        return Observation(
            f"app/{name}", name, root, WIDTH, HEIGHT, secure=name in self.secure, away=name not in self.screens
        )

    def screenshot(self):
        if self.stack and self.stack[-1] in self.secure:
            return None
        png = io.BytesIO()
        Image.new("RGB", (WIDTH * self.density, HEIGHT * self.density), "white").save(png, "PNG")
        return png.getvalue()

    def audit(self):
        return [], None

    def clicked(self):
        return [action.target for action in self.actions if action.verb is Verb.CLICK]

    def _element(self, screen, index, widget):
        is_field = widget.type is Role.FIELD
        value = self.values.get(widget.label, "")
        return Element(
            f"e{index}",
            widget.type,
            Box(0, index * ROW, WIDTH, ROW),
            text="" if is_field else widget.label,
            description=widget.label if is_field else "",
            value="•••" if value and widget.traits.get("password") else value,
            clickable=widget.type in (Role.BUTTON, Role.FIELD),
            shape=f"{screen}>{widget.type}",
            **widget.traits,
        )


def explore(
    app, provider=None, *, lines=(), image=None, password="", model=None, log=None, submit_forms=False, **limits
):
    log = log or Log()
    safety = Safety(Scope("app/"), guarded=False, has_credentials=bool(password), submit_forms=submit_forms)
    model = model or (provider and client(provider))
    vision = model and Advisor(model, Eyes(image or ImageSettings(), lambda _: list(lines)))
    log.ending = Explorer(app, Brief(safety, Secrets("tester", password), **limits), log, vision).run()
    return log
