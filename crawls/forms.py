"""The form that starts a crawl. It only collects; `CrawlSpec` decides what is valid."""

from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.db.models import QuerySet
from pydantic import ValidationError

from crawls import services
from crawls.models import Crawl
from crawls.spec import CrawlSpec, problems
from crawls.vision.screenshot import ImageSettings
from visionqa.engine.browser.values import viewport_text
from visionqa.projects.forms import AccessForm, choice, lines, text
from visionqa.projects.models import Project

LISTS = ("include", "exclude", "allow_requests")
MOVED = "The stored credentials are for another site. Type new ones, or remove them under “Access to the site”."


def _tick(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


class CrawlForm(forms.Form):
    project: "forms.ModelChoiceField[Project]" = forms.ModelChoiceField(None, empty_label=None, required=False)
    kind = choice("What to crawl", web="Web app", game="Browser game", android="Android app")
    target = text(
        "Address",
        "Where the crawl starts. For Android, a package name or an APK's path on the Appium server.",
        placeholder="https://app.example",
    )
    username = text("Username or email", autocomplete="off")
    password = forms.CharField(
        required=False, strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True)
    )

    submit_forms = _tick("Send ordinary forms", "They may change data. Deleting and paying stay withheld.")
    allow_signup = _tick("Sign up if the app asks")
    signup_email = text("Email to sign up with")
    signup_name = text("Name to sign up with")
    include = lines("Only these addresses", "One a line; * stands for anything", rows=2, placeholder="/app/")
    exclude = lines("Never these addresses", "One a line; * stands for anything", rows=2, placeholder="/admin/*")
    allow_requests = lines("Requests that only read", "These are never held back", rows=2, placeholder="/api/search")

    max_steps = text("Most steps", "Default: 500, or 60 for a game", inputmode="numeric")
    max_seconds = text("Most seconds", inputmode="numeric")
    budget_usd = text("Model budget in dollars", inputmode="decimal")
    viewport = text("Viewport", "phone, tablet, desktop or a size such as 1440x900")
    locale = text("Locale")
    third_party = choice("Requests to other sites", allow="Allow", block="Block")
    sweep = _tick("Check each kind of screen from phone to desktop width", "It adds a few seconds a screen.")
    use_model = _tick("Ask the model when the rules are unsure")
    send_image = _tick("Send it the screenshot", "Turn this off for a model that reads only text.")

    controls = text("Controls", "Only if the game does not name them", placeholder="J and L move, Space fires")

    appium_url = text("Appium server", placeholder="http://127.0.0.1:4723")
    device = text("Device", "As adb devices names it. Default: the first.")
    reset_data = _tick("Wipe the app's data first")

    def __init__(self, projects: QuerySet[Project], data: Any = None, earlier: Crawl | None = None) -> None:
        """The options of an `earlier` crawl are offered again, and its credentials are used unless others are typed."""
        like = earlier.run.spec if earlier else None
        self.stored, self.warning = _stored(earlier)
        self._base = CrawlSpec.model_validate(like or {"target": "https://app.example"})
        super().__init__(data, initial=_initial(self._base) | ({} if like else {"target": "", "max_steps": ""}))
        self.fields["project"].queryset = projects  # type: ignore[attr-defined]
        self.has_choice_of_project = projects.count() > 1
        self.access = AccessForm(data, prefix="access")
        self.spec: CrawlSpec

    def clean(self) -> dict[str, Any]:
        typed = {name: value for name, value in self.cleaned_data.items() if value != "" and name != "project"}
        typed |= {name: [line for line in typed.get(name, "").splitlines() if line.strip()] for name in LISTS}
        typed["image"] = ImageSettings(**self._base.image.model_dump() | {"send": typed.pop("send_image")})
        if not self.access.is_valid():
            raise forms.ValidationError("Mend the access to the site.")
        kept = {} if self.access.cleaned_data["remove"] else self.stored
        if typed.get("username", kept.get("username")) != kept.get("username"):
            kept = {"access": kept.get("access", {})}  # another account has another password
        access = kept.get("access", {}) | self.access.values()
        try:
            self.spec = CrawlSpec.model_validate({"target": "", **kept, **typed, "access": access})
            uses_stored = kept.get("access", {}).keys() - self.access.values().keys() or (
                "password" in kept and "password" not in typed
            )
            if uses_stored and _recipient(self.spec) != _recipient(self._base):
                self.add_error("target", MOVED)
        except ValidationError as error:
            for location, cause in problems(error):
                name = location.partition(".")[0]
                known = name in self.fields
                self.add_error(
                    name if known else None, cause[0].upper() + cause[1:] if known else f"{location}: {cause}"
                )
        return self.cleaned_data

    def rules(self) -> list[forms.BoundField]:
        return [self[name] for name in ("signup_email", "signup_name", *LISTS)]

    def options(self) -> list[forms.BoundField]:
        return [self[name] for name in ("max_steps", "max_seconds", "budget_usd", "viewport", "locale", "third_party")]


def _stored(earlier: Crawl | None) -> tuple[dict[str, Any], str]:
    """Its credentials, or why they are not to be had."""
    try:
        return (services.spec_of(earlier).secret() if earlier else {}), ""
    except services.NoCredentials as error:
        return {}, str(error)


def _recipient(spec: CrawlSpec) -> tuple[object, ...]:
    """Who is given the credentials."""
    return spec.kind, spec.appium_url, spec.target if spec.kind == "android" else urlsplit(spec.target)[:2]


def _initial(spec: CrawlSpec) -> dict[str, Any]:
    return spec.public() | {
        **{name: "\n".join(getattr(spec, name)) for name in LISTS},
        "max_seconds": f"{spec.max_seconds:g}",
        "viewport": viewport_text(spec.viewport),
        "send_image": spec.image.send,
    }
