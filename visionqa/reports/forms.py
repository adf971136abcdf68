import unicodedata
from typing import Any

from django import forms

from visionqa.reports.shares import USUAL_DAYS
from visionqa.runs.kinds import SignOff

REORDERING = {"LRE", "RLE", "LRO", "RLO", "LRI", "RLI", "FSI"}  # would scramble the words after a name


class ShareForm(forms.Form):
    label = forms.CharField(label="Who is it for?", max_length=100, required=False)
    days = forms.TypedChoiceField(
        label="Expires",
        choices=[(1, "In a day"), (7, "In a week"), (USUAL_DAYS, f"In {USUAL_DAYS} days"), ("", "Never")],
        initial=USUAL_DAYS,
        coerce=int,
        empty_value=None,
        required=False,
    )
    can_sign_off = forms.BooleanField(label="Its holder may approve or ask for changes", required=False)


class SignOffForm(forms.Form):
    part = forms.TypedMultipleChoiceField(
        choices=[(position, position) for position in range(1000)],
        coerce=int,
        error_messages={"required": "Tick the versions that your decision is about."},
    )
    name = forms.CharField(
        label="Your name",
        max_length=80,
        widget=forms.TextInput({"autocomplete": "name"}),
        error_messages={"required": "Enter your name."},
    )
    decision = forms.ChoiceField(choices={"approve": "Approve", "changes": "Ask for changes"})
    text = forms.CharField(
        label="Comment, or what should change", max_length=2000, required=False, widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, data: Any = None) -> None:
        """A browser counts a line break as one character, and sends it as two."""
        if data is not None:
            data = data.copy()
            data["text"] = data.get("text", "").replace("\r\n", "\n")
        super().__init__(data)

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        is_hidden = (
            unicodedata.category(each) == "Cc" or unicodedata.bidirectional(each) in REORDERING for each in name
        )
        if any(is_hidden) or not any(map(str.isalnum, name)):
            raise forms.ValidationError("Write it in letters, with no control characters.")
        return name

    def clean_text(self) -> str:
        if self.cleaned_data.get("decision") == "changes" and not self.cleaned_data["text"]:
            raise forms.ValidationError("Say what should change.")
        return str(self.cleaned_data["text"])

    def given(self) -> list[SignOff]:
        typed = self.cleaned_data
        said = typed["name"], typed["decision"] == "approve", typed["text"]
        return [SignOff(part, *said) for part in dict.fromkeys(typed["part"])]


class WebhookForm(forms.Form):
    name = forms.CharField(max_length=100, required=False, help_text="To tell it from the others, such as #qa-alerts.")
    url = forms.CharField(
        label="Address",
        max_length=2000,
        help_text="A Slack incoming webhook, or an address of your own that takes a POST of JSON.",
    )
