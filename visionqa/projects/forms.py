"""Fields that forms share, and the form for a site's credentials."""

import json
from typing import Any

from django import forms
from django.utils.safestring import SafeString


class Line(forms.TextInput):
    """An <input> drops line breaks, so a value that came from a file with some gets a <textarea>."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        if "\n" in str(value).strip():
            return forms.Textarea({**self.attrs, "rows": 2}).render(name, value, attrs, renderer)
        return super().render(name, value, attrs, renderer)


class Text(forms.CharField):
    def to_python(self, value: Any) -> str:
        """Browsers send each line break as two characters."""
        return str(super().to_python(value)).replace("\r\n", "\n")


def text(label: str, help_text: str = "", *, initial: str = "", code: bool = False, **attrs: Any) -> forms.CharField:
    widget = Line(_attrs(code, attrs))
    return Text(label=label, help_text=help_text, initial=initial, required=False, widget=widget)


def lines(label: str, help_text: str = "", *, rows: int = 3, code: bool = True, **attrs: Any) -> forms.CharField:
    widget = forms.Textarea(_attrs(code, {"rows": rows, **attrs}))
    return Text(label=label, help_text=help_text, required=False, widget=widget)


def choice(label: str, **choices: str) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False)


def _attrs(code: bool, attrs: dict[str, Any]) -> dict[str, Any]:
    return {"class": "code", "spellcheck": "false", "autocapitalize": "off", **attrs} if code else attrs


class AccessForm(forms.Form):
    """Stored credentials are never sent back to the browser, so an empty field leaves them as they are."""

    username = text("Basic auth username", autocomplete="off")
    password = forms.CharField(
        label="Basic auth password",
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )
    headers = lines("Headers", "One a line", rows=2, placeholder="X-Preview-Token: abc123")
    cookies = lines("Cookies", "One a line, or separated by semicolons", rows=2, placeholder="session=abc123")
    storage_state = lines("Saved browser state", "The JSON that Playwright's storage_state writes", rows=2)
    remove = forms.BooleanField(label="Remove the stored credentials", required=False)

    def values(self) -> dict[str, Any]:
        """What was typed, with the keys of the engine's `Access`."""
        return {name: value for name, value in self.cleaned_data.items() if value and name != "remove"}

    def clean_headers(self) -> dict[str, str]:
        return pairs(self.cleaned_data["headers"].splitlines(), ":", "header as Name: value")

    def clean_cookies(self) -> dict[str, str]:
        typed = self.cleaned_data["cookies"].removeprefix("Cookie:")
        return pairs(typed.replace(";", "\n").splitlines(), "=", "cookie as name=value")

    def clean_storage_state(self) -> Any:
        try:
            return json.loads(self.cleaned_data["storage_state"].lstrip("\ufeff") or "null")
        except (ValueError, RecursionError) as error:
            raise forms.ValidationError(f"The saved browser state is not valid JSON: {error}") from None


def pairs(entries: list[str], separator: str, shape: str) -> dict[str, str]:
    parts = [entry.partition(separator) for entry in entries if entry.strip()]
    if not all(found for _, found, _ in parts):
        raise forms.ValidationError(f"Write each {shape}")
    return {name.strip(): value.strip() for name, _, value in parts}
