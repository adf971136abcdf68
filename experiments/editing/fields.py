"""The fields of the experiment form. They only collect text: the spec validates it, as it does a file."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django import forms

from experiments.editing.claims import ClaimsField
from experiments.editing.rows import STEP_PARTS, RowsWidget, StepsField
from experiments.spec import ExperimentSpec
from visionqa.engine.findings import Culprit, Defect
from visionqa.engine.steps import ACTIONS
from visionqa.projects.forms import AccessForm, choice, lines, pairs, text

PLATFORMS = {
    "none": "None",
    "convert": "Convert",
    "optimizely": "Optimizely",
    "vwo": "VWO",
    "abtasty": "AB Tasty",
    "growthbook": "GrowthBook",
}
# Each is folded away until it is used, so that a simple experiment looks simple.
GROUPS = {
    "Steps and more pages": ["steps", "allow_requests", "urls"],
    "Testing platform and shared code": ["platform", "inject", "css", "js", "control_url", "control_cookies"],
    "Analytics": ["analytics", "analytics_urls", "snippet_urls"],
    "Keep watching": ["watch"],
}
ALWAYS_SHOWN = ["project", "name", "url", "viewports", "browsers"]


def source(label: str, language: str) -> forms.CharField:
    field = lines(label, rows=7)
    field.widget.attrs["data-language"] = language
    return field


class CookiesField(forms.CharField):
    def __init__(self, label: str, help_text: str) -> None:
        widget = text(label, code=True, placeholder="name=value; other=value").widget
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)

    def prepare_value(self, value: Any) -> Any:
        return "; ".join(map("=".join, value.items())) if isinstance(value, dict) else value


class Group(NamedTuple):
    title: str
    fields: list[forms.BoundField]
    is_open: bool


class ExperimentForm(forms.Form):
    name = text("Name", placeholder="Pricing page")
    url = text("Page address", placeholder="https://shop.example/pricing")
    viewports = text("Viewports", "phone, tablet, desktop, or sizes such as 1440x900", initial="phone, tablet, desktop")
    browsers = text(
        "Browsers", "chromium, webkit (the engine of Safari) or firefox. Each adds time", placeholder="chromium"
    )

    steps = StepsField(
        label="Steps",
        help_text="Both arms take them. The page is checked as it loads, at each checkpoint and after the last step.",
        required=False,
    )
    allow_requests = lines(
        "Requests that the steps may really send",
        "Starts of paths, one a line. Any other that pays, orders, deletes or sends personal details is held back",
        rows=2,
        placeholder="/api/leads",
    )
    urls = lines("More pages", "One address a line. Each is checked, and the worst wins", rows=2)

    platform = choice("Platform", **PLATFORMS)
    inject = choice(
        "Run the code",
        **{"": "At the start with a platform, else once settled"},
        start="At the start, before the page's scripts",
        settled="Once the page has settled",
    )
    css = source("Shared CSS", "css")
    js = source("Shared JavaScript", "javascript")
    control_url = text("Link that forces the control", "For a test that is already live")
    control_cookies = CookiesField("Cookies that force the control", "They are not kept secret")

    analytics = choice("Analytics beacons", block="Block, so that our visits never count", allow="Allow")
    analytics_urls = lines("Your own analytics", "Parts of their addresses, one a line; * is a wildcard", rows=2)
    snippet_urls = lines("Your own copy of a platform's snippet", "Likewise. Blocked when code is injected", rows=2)

    watch = text(
        "Check again every",
        "Such as 30m, 6h or 1d; empty for never. You are told only when a verdict changes",
        placeholder="6h",
    )

    wait_for = text("Wait for", "A selector that must be visible before anything is measured", code=True)
    ignore = lines("Ignore", "Selectors to leave out of every check, one a line", rows=2)
    third_party = choice("Requests to other hosts", allow="Allow", block="Block")
    consent = choice("Cookie dialogs", hide="Hide in both arms", keep="Keep")
    color_scheme = choice(
        "Colour scheme", **{"": "Light, and dark if the page has it"}, light="Only light", dark="Only dark"
    )
    locale = text("Locale", placeholder="en-US")
    settle_seconds = text("Seconds to settle", "The longest wait for fonts, images and animations", placeholder="5")
    loads_per_host = text("Pages loaded at once", "From one host", placeholder="3")
    budget_usd = text("Budget for a run, in dollars", placeholder="0.50")
    max_iterations = text("Most iterations", placeholder="5")

    @property
    def groups(self) -> list[Group]:
        placed = {*ALWAYS_SHOWN, *(name for names in GROUPS.values() for name in names)}
        rest = [field for field in self if field.name not in placed]
        named = {title: [self[name] for name in names] for title, names in GROUPS.items()}
        return [
            *(Group(title, fields, any(map(_is_used, fields))) for title, fields in named.items()),
            Group("Options", rest, any(field.errors for field in rest)),
        ]


def _is_used(field: forms.BoundField) -> bool:
    return bool(field.errors or (field.value() and field.value() != ExperimentSpec.model_fields[field.name].default))


class ExperimentAccessForm(AccessForm):
    secrets = lines(
        "Secrets",
        "One a line. Write ${SHOP_PASSWORD} for it in a step or an address",
        rows=2,
        placeholder="SHOP_PASSWORD=abc123",
    )

    def clean_secrets(self) -> dict[str, str]:
        return pairs(self.cleaned_data["secrets"].splitlines(), "=", "secret as NAME=value")


class VariationForm(forms.Form):
    causes: Mapping[Culprit, Defect] = {}  # of the latest run's defects, in the code as it is stored

    id = forms.IntegerField(required=False, widget=forms.HiddenInput)
    name = text("Variation name", placeholder="Orange button")
    request = lines("What should it do?", rows=2, code=False, placeholder="Make the Buy button orange")
    css = source("CSS", "css")
    js = source("JavaScript", "javascript")
    url = text("Preview link", "As the platform gives it", placeholder="https://shop.example/pricing?variation=2")
    cookies = CookiesField("Cookies that force it", "They are not kept secret")
    steps = StepsField(
        label="Its own steps",
        widget=RowsWidget("step", STEP_PARTS, actions=ACTIONS, adding="Add its own step"),
        help_text="Optional: taken after the experiment's steps, and not in the control, as for a button that it adds.",
        required=False,
    )
    expect = ClaimsField(
        label="Expect",
        help_text="Optional: the goal as claims that are measured, so that the variation can pass with no model.",
        required=False,
    )
