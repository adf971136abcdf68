"""Puts a crawl together from its spec. This is the one place that knows which driver each kind of app needs."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import closing

from crawls.drivers.web.driver import WebDriver
from crawls.explore.explorer import Brief, Explorer
from crawls.explore.ports import Change, Driver, Ending, Recorder
from crawls.explore.secrets import Secrets
from crawls.games.session import Session
from crawls.spec import CrawlSpec, Kind
from crawls.vision.advisor import Advisor
from crawls.vision.sight import Eyes, reader
from visionqa.engine.controls.addresses import Scope
from visionqa.engine.controls.forms import Persona
from visionqa.engine.controls.safety import Safety
from visionqa.engine.llm import Model


def _web(spec: CrawlSpec, brief_secrets: Secrets, recorder: Recorder) -> Driver:
    return WebDriver(
        spec.target,
        _scope(spec),
        spec,
        spec.viewport,
        password=brief_secrets.password,
        allowed_requests=spec.allow_requests,
        cancelled=recorder.cancelled,
    )


def _android(spec: CrawlSpec, brief_secrets: Secrets, recorder: Recorder) -> Driver:
    from crawls.drivers.android.driver import AndroidDriver  # Selenium is slow to import

    return AndroidDriver(spec.target, spec, brief_secrets, recorder, patience=spec.max_seconds)


DRIVERS: dict[Kind, Callable[[CrawlSpec, Secrets, Recorder], Driver]] = {"web": _web, "android": _android}


def crawl(spec: CrawlSpec, recorder: Recorder, model: Model | None = None, remembered: Sequence[Change] = ()) -> Ending:
    """With the changes that an interrupted crawl's checkpoints held, it goes on from the last of them."""
    hidden = _secrets(spec)
    if spec.kind == "game":
        return Session(spec, recorder, hidden, model).run()
    if remembered:
        spec = spec.model_copy(update={"reset_data": False})
    with closing(DRIVERS[spec.kind](spec, hidden, recorder)) as driver:
        safety = Safety(
            _scope(spec),
            guarded=driver.guards_writes,
            has_credentials=bool(spec.password and (spec.username or not spec.allow_signup)),
            submit_forms=spec.submit_forms,
            allow_signup=spec.allow_signup,
        )
        persona = Persona(spec.signup_email, spec.signup_name) if spec.allow_signup else None
        brief = Brief(safety, hidden, persona, spec.max_steps, spec.max_seconds, remembered, spec.sweep)
        vision = Advisor(model, Eyes(spec.image, reader(recorder.cancelled))) if model else None
        return Explorer(driver, brief, recorder, vision).run()


def _scope(spec: CrawlSpec) -> Scope:
    return Scope(spec.target, spec.include, spec.exclude)


def _secrets(spec: CrawlSpec) -> Secrets:
    access = spec.access
    saved = [str(cookie.get("value", "")) for cookie in (access.storage_state or {}).get("cookies", [])]
    password = spec.password or (f"Vq1!{secrets.token_hex(8)}" if spec.allow_signup else "")
    return Secrets(
        spec.username, password, [access.password, *access.headers.values(), *access.cookies.values(), *saved]
    )
