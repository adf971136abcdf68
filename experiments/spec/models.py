"""The experiment, validated."""

import re
import unicodedata
from collections import Counter
from typing import Annotated, Any, Self
from urllib.parse import unquote, urlsplit

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

from experiments.spec import limits
from experiments.spec.forcing import TOKEN, Cookies, OtherUrl
from experiments.spec.pasted import unwrap
from experiments.spec.secrets import NAME, refuse_in_host
from visionqa.engine.browser.options import Access
from visionqa.engine.browser.values import read_browser, read_url, read_viewport
from visionqa.engine.characters import UNSTORABLE
from visionqa.engine.steps import Step, checkpoint_names
from visionqa.engine.trial import Claim, Code, Site, Treatment
from visionqa.engine.viewports import BROWSERS, NAMED_VIEWPORTS, Browser, Viewport
from visionqa.schedule import Schedule

_LOCALE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", re.IGNORECASE)


def _read_name(text: str) -> str:
    """History is kept by name, so two names that look the same must be the same."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not name or any(unicodedata.category(character) == "Cc" for character in name):
        raise ValueError("contains a control character")
    return name


Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_CHARACTERS), AfterValidator(_read_name)]
Pattern = Annotated[str, Field(min_length=3, max_length=limits.URL_CHARACTERS)]
Source = Annotated[str, Field(max_length=limits.CODE_CHARACTERS)]


def _filled(values: Any) -> Any:
    """A key left empty is a key left out."""
    if not isinstance(values, dict):
        return values
    return {key: value for key, value in values.items() if value is not None and value != ""}


def _is_storable(value: Any) -> bool:
    """PostgreSQL and UTF-8 refuse these characters, and JSON lets them in."""
    if isinstance(value, BaseModel | dict):
        value = list(dict(value).items())
    if isinstance(value, list | tuple):
        return all(map(_is_storable, value))
    return not (isinstance(value, str) and UNSTORABLE.search(value))


def _measurable(claim: Claim) -> Claim:
    said = claim.model_dump(exclude_defaults=True, exclude={"selector", "event", "times", "viewports", "checkpoint"})
    if claim.event:
        if said or claim.selector:
            raise ValueError("is about both an event and an element. Write a claim for each")
        return claim.model_copy(update={"event": claim.event.strip()})
    if claim.times is not None:
        raise ValueError("has times but no event. For a number of elements, use count")
    if not claim.selector.strip():
        raise ValueError("its selector is empty")
    if not said:
        raise ValueError("says nothing to check. Add style, text or visible, or in_view, count, order or attribute")
    if claim.says_gone and (claim.visible or claim.in_view or claim.count or claim.order or claim.attribute):
        raise ValueError("says both that the element is gone and that it is there")
    if claim.order and (len(claim.order) < 2 or not all(map(str.strip, claim.order))):
        raise ValueError("its order needs two or more texts, such as [Pro, Starter]")
    if empty := [name for name, value in claim.style.items() if not value.strip()]:
        raise ValueError(f"its style gives no value for {empty[0]}")
    return claim


def _host_written_out(step: Step) -> Step:
    if step.action == "goto":
        refuse_in_host(step.target)
    return step


Steps = list[Annotated[Step, AfterValidator(_host_written_out)]]


class AccessSpec(Access):
    secrets: dict[str, str] = Field({}, repr=False)  # what each ${NAME} in an address or a step stands for


class _Written(BaseModel):
    model_config = ConfigDict(
        extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True, hide_input_in_errors=True
    )

    @model_validator(mode="before")
    @classmethod
    def _without_empty_keys(cls, values: Any) -> Any:
        return _filled(values)

    @field_validator("*")
    @classmethod
    def _storable(cls, value: Any) -> Any:
        if not _is_storable(value):
            raise ValueError("contains a NUL character or half of a Unicode character")
        return value


class _WithCode(_Written):
    css: Source = ""
    js: Source = ""

    @field_validator("css", "js")
    @classmethod
    def _can_be_unwrapped(cls, source: str) -> str:
        unwrap(source, "")  # here, its error names the field
        return source

    @model_validator(mode="after")
    def _unwrapped(self) -> Self:
        code = unwrap(self.css, self.js)
        self.css, self.js = code.css, code.js
        return self


class VariationSpec(_WithCode):
    name: Name
    request: str = Field(min_length=1, max_length=limits.REQUEST_CHARACTERS)
    expect: list[Annotated[Claim, AfterValidator(_measurable)]] = Field([], max_length=limits.CLAIMS)
    steps: Steps = Field([], max_length=limits.STEPS)
    url: OtherUrl = ""
    cookies: Cookies = Field({}, validation_alias=AliasChoices("cookies", "cookie"))

    @field_validator("expect", mode="before")
    @classmethod
    def _one_or_many(cls, claims: Any) -> Any:
        return [claims] if isinstance(claims, dict) else claims

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.is_preview and (self.css or self.js):
            raise ValueError(
                "has both code and a url or cookies. A preview is checked as it ships, so give one or the other"
            )
        return self

    @property
    def is_preview(self) -> bool:
        return bool(self.url or self.cookies)

    @property
    def code(self) -> Code | None:
        """None if the model is to write it."""
        return Code(css=self.css, js=self.js) if self.css or self.js or self.is_preview else None

    def treatment(self, code: Code) -> Treatment:
        return Treatment(
            code=code, expect=self.expect, steps=self.steps, request=self.request, url=self.url, cookies=self.cookies
        )


class ExperimentSpec(_WithCode, Site):
    name: Name
    url: Annotated[
        str, Field(max_length=limits.URL_CHARACTERS), AfterValidator(refuse_in_host), AfterValidator(read_url)
    ]
    access: AccessSpec = AccessSpec()
    viewports: list[Annotated[Viewport, BeforeValidator(read_viewport)]] = Field(
        list(NAMED_VIEWPORTS.values()), min_length=1, max_length=limits.VIEWPORTS
    )
    browsers: list[Annotated[Browser, BeforeValidator(read_browser)]] = Field(["chromium"], min_length=1)
    urls: list[OtherUrl] = Field([], max_length=limits.PAGES)
    steps: Steps = Field([], max_length=limits.STEPS)
    allow_requests: list[Annotated[str, Field(min_length=1, max_length=limits.URL_CHARACTERS)]] = Field(
        [], max_length=limits.PATTERNS
    )
    control_url: OtherUrl = ""
    control_cookies: Cookies = {}
    analytics_urls: list[Pattern] = Field([], max_length=limits.PATTERNS)
    snippet_urls: list[Pattern] = Field([], max_length=limits.PATTERNS)
    budget_usd: float = Field(0.5, ge=0, le=1000, allow_inf_nan=False)
    max_iterations: int = Field(5, ge=1, le=limits.ITERATIONS)
    watch: Schedule = ""
    variations: list[VariationSpec] = Field(min_length=1, max_length=limits.VARIATIONS)

    @property
    def arms(self) -> dict[str, bool]:
        """Which kinds of variation the control is captured for."""
        kinds = {variation.is_preview for variation in self.variations}
        return {"injected": False in kinds, "previews": True in kinds}

    def site(self) -> Site:
        return Site(**{name: getattr(self, name) for name in Site.model_fields})

    @model_validator(mode="before")
    @classmethod
    def _first_page_as_url(cls, values: Any) -> Any:
        """Several pages may be listed under `url`, or under `urls` alone."""
        if not isinstance(values, dict):
            return values
        if isinstance(first := values.get("url"), list) and first and not values.get("urls"):
            return {**values, "url": first[0], "urls": first[1:]}
        if not first and isinstance(others := values.get("urls"), list) and others:
            return {**values, "url": others[0], "urls": others[1:]}
        return values

    @field_validator("third_party", "color_scheme", "consent", "inject", "analytics", mode="before")
    @classmethod
    def _any_case(cls, word: Any) -> Any:
        return word.strip().lower() if isinstance(word, str) else word

    @field_validator("platform", mode="before")
    @classmethod
    def _as_vendors_write_it(cls, name: Any) -> Any:
        return re.sub(r"[\s/_-]|\.com$", "", name.lower()) if isinstance(name, str) else name

    @field_validator("budget_usd", mode="before")
    @classmethod
    def _dollars(cls, amount: Any) -> Any:
        return amount.strip().removeprefix("$") if isinstance(amount, str) else amount

    @field_validator("locale")
    @classmethod
    def _language_tag(cls, locale: str) -> str:
        locale = locale.replace("_", "-")
        if not _LOCALE.fullmatch(locale):
            raise ValueError("must be a language tag, such as en-US or de")
        return locale

    @field_validator("browsers")
    @classmethod
    def _each_engine_once(cls, browsers: list[Browser]) -> list[Browser]:
        return sorted(set(browsers), key=list(BROWSERS).index)

    @field_validator("viewports", "browsers", mode="before")
    @classmethod
    def _listed(cls, value: Any) -> Any:
        return [part for part in re.split(r"[,;\n]", value) if part.strip()] if isinstance(value, str) else value

    @field_validator("viewports")
    @classmethod
    def _each_size_once(cls, viewports: list[Viewport]) -> list[Viewport]:
        viewports = list(dict.fromkeys(viewports))
        size, count = Counter(map(str, viewports)).most_common(1)[0]
        if count > 1:
            raise ValueError(f"{size} is listed for two kinds of device. Keep one")
        return viewports

    @field_validator("ignore", "urls", "analytics_urls", "snippet_urls", "allow_requests", mode="before")
    @classmethod
    def _one_a_line(cls, value: Any) -> Any:
        return [line for line in value.splitlines() if line.strip()] if isinstance(value, str) else value

    @field_validator("access", mode="before")
    @classmethod
    def _access_without_empty_keys(cls, access: Any) -> Any:
        return _filled(access)

    @field_validator("access")
    @classmethod
    def _sendable(cls, access: AccessSpec) -> AccessSpec:
        if not all(map(NAME.fullmatch, access.secrets)):
            raise ValueError("the name of a secret may have only letters, digits and _, as in SHOP_PASSWORD")
        if access.password and not access.username:
            raise ValueError("has a password but no username")
        for kind, pairs in (("header", access.headers), ("cookie", access.cookies)):
            for name, value in pairs.items():
                if not TOKEN.fullmatch(name):
                    raise ValueError(f"the name of a {kind} has a space or a character that HTTP does not allow")
                if re.search(r"[\r\n\0]", value):
                    raise ValueError(f"the {kind} {name} has a line break in its value")
        return access

    @field_validator("variations")
    @classmethod
    def _distinct_names(cls, variations: list[VariationSpec]) -> list[VariationSpec]:
        names = [variation.name.casefold() for variation in variations]
        for variation in variations:
            if names.count(variation.name.casefold()) > 1:
                raise ValueError(f"two variations have the name {variation.name!r}. Each needs a name of its own")
        return variations

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.inject == ("settled" if self.platform == "none" else "start"):
            self.inject = None  # the default, which goes on following the platform
        for variation in self.variations:
            checkpoints = checkpoint_names(self.steps, variation.steps)
            if len(set(checkpoints)) < len(checkpoints):
                raise ValueError("steps: two checkpoints have the same name")
            views = len(self.pages) * len(self.viewports) * len(self.browsers) * (len(checkpoints) + 1)
            if views > limits.VIEWS:
                parts = f"pages, viewports{', browsers' * (len(self.browsers) > 1)} and checkpoints"
                raise ValueError(f"{parts} come to {views} views, and the limit is {limits.VIEWS}")
            for claim in variation.expect:
                if not any(map(claim.is_for, self.viewports)):
                    names = ", ".join(claim.viewports)
                    raise ValueError(f"expect: {variation.name} has a claim for {names}, which `viewports` lacks")
            if unknown := {claim.checkpoint for claim in variation.expect} - {"", *checkpoints}:
                raise ValueError(f"expect: {variation.name} names the checkpoint {unknown.pop()!r}, which no step has")
        for forcing in filter(None, [self.control_url, *(variation.url for variation in self.variations)]):
            if len(self.pages) > 1 and urlsplit(forcing)[:3] != urlsplit(self.url)[:3]:
                raise ValueError(f"url: with several pages, {forcing} may only add a query to the first page's address")
        return self

    @model_validator(mode="after")
    def _no_password_in_url(self) -> Self:
        """The address is shown in reports, so its credentials move to `access`."""
        parts = urlsplit(self.url)
        if parts.username is not None:
            self.url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
            credentials = {"username": unquote(parts.username), "password": unquote(parts.password or "")}
            self.access = self.access.model_copy(update=credentials)
        return self
