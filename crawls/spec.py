"""What a user asks of a crawl. The page, the command and the API all build one of these."""

import hashlib
import re
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote, urlsplit

from pydantic import (
    AliasChoices,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from crawls.drivers.android.options import AndroidOptions, read_app
from crawls.vision.screenshot import ImageSettings
from visionqa.engine.browser.options import BrowserOptions
from visionqa.engine.browser.values import read_url, read_viewport
from visionqa.engine.viewports import NAMED_VIEWPORTS, Viewport

Kind = Literal["web", "game", "android"]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300, pattern=r"^[^\x00-\x1f]*$")]
Patterns = Annotated[list[Annotated[Line, Field(min_length=1)]], Field(max_length=100)]

SECRET_FIELDS = {"username", "password", "access"}
GAME_STEPS, MOST_GAME_STEPS = 60, 100
CAUSES = {
    "missing": "must not be empty",
    "string_too_short": "must not be empty",
    "string_too_long": "must have at most {max_length:,} characters",
    "string_pattern_mismatch": "must be one line of plain text",
    "too_long": "must have at most {max_length} entries",
    "int_parsing": "must be a whole number",
    "int_parsing_size": "is too large",
    "int_from_float": "must be a whole number",
    "float_parsing": "must be a number, such as 0.5",
    "bool_parsing": "must be yes or no",
    "greater_than": "must be more than {gt:,g}",
    "greater_than_equal": "must be at least {ge:,g}",
    "less_than_equal": "must be at most {le:,g}",
    "extra_forbidden": "is not a setting",
}
FORMATS = {"locale": "a language tag, such as en-US or de", "image.background": "a colour, such as #ffffff"}


class CrawlSpec(BrowserOptions, AndroidOptions):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, hide_input_in_errors=True)

    target: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)] = Field(
        validation_alias=AliasChoices("target", "url"), description="The app's address"
    )
    kind: Kind = "web"
    viewport: Annotated[Viewport, BeforeValidator(read_viewport)] = NAMED_VIEWPORTS["desktop"]
    locale: str = Field("en-US", pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}$")
    include: Patterns = Field([], description="If given, only addresses that match are explored")
    exclude: Patterns = []

    username: Line = Field("", description="Of a test account, for the app's own sign-in form")
    password: str = Field("", max_length=1000, repr=False)
    sweep: bool = Field(True, description="Measure each kind of screen from phone to desktop width")
    submit_forms: bool = False
    allow_requests: Patterns = Field([], description="Addresses whose requests are never held back")
    allow_signup: bool = False
    signup_email: Line = ""
    signup_name: Line = ""

    controls: Line = Field("", description="A hint about a game's controls, such as: J and L move, Space fires")

    max_steps: int = Field(500, ge=1, le=20_000, description=f"For a game, the default is {GAME_STEPS}")
    max_seconds: float = Field(900, gt=0, le=24 * 3600)
    budget_usd: float = Field(0.25, ge=0, le=1000)
    use_model: bool = True
    image: ImageSettings = ImageSettings()

    @model_validator(mode="after")
    def _complete(self) -> Self:
        self._read_address()
        if self.kind != "android" and (self.appium_url or self.device or self.reset_data):
            raise ValueError("kind: an Appium server, a device and wiping data are only for android")
        if self.kind == "android" and (self.include or self.exclude or self.allow_requests):
            raise ValueError("kind: an Android app has no addresses to include, exclude or allow")
        self._check_game()
        if self.username and not self.password:
            raise ValueError("password: a test account needs one")
        if self.allow_signup and not re.fullmatch(r"[^@\s]+@[^@\s]+", self.signup_email):
            raise ValueError("signup_email: signing up needs a test email address")
        if self.allow_signup and not self.signup_name:
            raise ValueError("signup_name: signing up needs a test name")
        state = self.access.storage_state
        parts = [] if state is None else [state[part] for part in ("cookies", "origins") if part in state] or [None]
        if not all(isinstance(part, list) and all(isinstance(entry, dict) for entry in part) for part in parts):
            raise ValueError("storage_state: must have the lists `cookies` and `origins`, as Playwright saves them")
        return self

    def _check_game(self) -> None:
        if self.kind != "game":
            if self.controls:
                raise ValueError("controls: a hint is only for the kind game")
            return
        if "max_steps" not in self.model_fields_set:
            self.max_steps = GAME_STEPS
        if self.max_steps > MOST_GAME_STEPS:
            raise ValueError(f"max_steps: a game gets at most {MOST_GAME_STEPS} actions")
        if self.username:
            raise ValueError("username: a game's sign-in form is not filled in; give a saved browser state instead")

    def _read_address(self) -> None:
        """Credentials written into the address are basic auth, and are kept with the other secrets."""
        try:
            if self.kind == "android":
                self.target = read_app(self.target)
                return
            parts = urlsplit(read_url(self.target))
        except ValueError as error:
            raise ValueError(f"target: {error}") from None
        if parts.username:
            basic = {"username": unquote(parts.username), "password": unquote(parts.password or "")}
            self.access = self.access.model_copy(update=basic)
        self.target = parts._replace(netloc=parts.netloc.rpartition("@")[2].lower(), path=parts.path or "/").geturl()

    def public(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude=SECRET_FIELDS)

    def secret(self) -> dict[str, Any]:
        return self.model_dump(mode="json", include=SECRET_FIELDS, exclude_defaults=True)

    @property
    def visitor(self) -> str:
        """The same for crawls with one account and the same sorts of credentials. Empty with none."""
        sorts = sorted(self.secret().get("access", {}))
        return hashlib.sha256(repr((self.username, sorts)).encode()).hexdigest()[:16] if self.secret() else ""


def problems(error: ValidationError) -> list[tuple[str, str]]:
    """Each field that is wrong, with the cause."""
    found = []
    for detail in error.errors():
        field, cause = ".".join(map(str, detail["loc"])), detail["msg"].removeprefix("Value error, ")
        if detail["type"] == "string_pattern_mismatch" and field in FORMATS:
            cause = f"must be {FORMATS[field]}"
        elif detail["type"] in CAUSES:
            cause = CAUSES[detail["type"]].format(**detail.get("ctx", {}))
        if not field:
            field, _, cause = cause.partition(": ")
        found.append((field, cause.replace("Input should", "must")))
    return found
