"""The forms of the settings and account pages."""

from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User

from visionqa.engine.llm import PROVIDERS
from visionqa.projects import logos
from visionqa.projects.models import Project, Role


class ProjectForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Project
        fields = ["name"]


class LogoForm(forms.Form):
    logo = forms.FileField(help_text="PNG, JPEG, WebP, GIF or SVG", widget=forms.FileInput({"accept": "image/*"}))

    def clean_logo(self) -> str:
        return logos.as_url(self.cleaned_data["logo"].read(logos.MOST_BYTES + 1))


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)), initial=Role.EDITOR)


class InvitationForm(RoleForm):
    name = forms.CharField(label="For whom", max_length=100)
    field_order = ["name"]


class KeyForm(RoleForm):
    name = forms.CharField(label="What it is for", max_length=100, widget=forms.TextInput({"placeholder": "CI"}))
    field_order = ["name"]


class ModelForm(forms.Form):
    provider = forms.ChoiceField(
        choices=[*((name, each.label) for name, each in PROVIDERS.items()), ("", "Another OpenAI-compatible server")],
        required=False,
    )
    api_key = forms.CharField(
        label="API key",
        help_text="Stored encrypted, and never shown again",
        max_length=2000,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )
    remove_key = forms.BooleanField(label="Remove the stored key", required=False)
    base_url = forms.CharField(label="Address", max_length=500, required=False)
    model = forms.CharField(help_text="Judges, writes and repairs. It must take images", max_length=200, required=False)
    crawl_model = forms.CharField(
        label="Model for crawls", help_text="A cheaper one will do", max_length=200, required=False
    )


class SignUpForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username", "email"]
        labels = {"email": "Email address (optional)"}
        help_texts = {"username": "", "email": "Used only to reset your password"}


class EmailForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["email"]
        help_texts = {"email": "Used only to reset your password"}
