"""Reading the experiment form and the import form into a spec, and showing its errors where they belong."""

from contextlib import suppress
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from experiments.editing import conflicts, services
from experiments.editing.causes import latest_causes
from experiments.editing.credentials import Tell, origin
from experiments.editing.fields import ExperimentAccessForm, ExperimentForm, VariationForm, source
from experiments.models import Experiment
from experiments.spec import ExperimentSpec, Problem, SpecError, limits, parse_text, parse_values
from experiments.spec.reading import sent_text
from visionqa.engine.browser.values import read_url, read_viewport, viewport_text
from visionqa.projects.models import Project
from visionqa.projects.sealed import Sealed, UnreadableSecret

VariationFormSet = forms.formset_factory(
    VariationForm, extra=0, min_num=1, max_num=limits.VARIATIONS, absolute_max=5 * limits.VARIATIONS, can_delete=True
)


class ExperimentEditor:
    """The page's three forms, as one."""

    def __init__(self, experiment: Experiment, projects: QuerySet[Project], data: QueryDict | None = None) -> None:
        self.experiment = experiment
        self._rows = {row.pk: row for row in experiment.current_variations} if experiment.pk else {}
        self.changes: list[conflicts.Change] = []  # by others, since the form was opened
        self.opened = ""
        if self._rows:
            shown = self._shown()
            self.opened = conflicts.mark(shown)
            if data is not None:
                data = data.copy()
                self.changes = conflicts.merge(data, data.get("opened", ""), shown)
        self.form = ExperimentForm(data, initial=_initial(experiment))
        self.access = ExperimentAccessForm(data, prefix="access")
        initial = [{**row.values(), "id": row.pk} for row in self._rows.values()] if data is None else None
        self.variations = VariationFormSet(data, initial=initial, prefix="variations")
        if self._rows and data is None:
            causes = latest_causes(experiment)
            for form, pk in zip(self.variations, self._rows, strict=False):
                form.causes = causes.get(pk, {})
        if not experiment.pk and len(projects) > 1:
            self.form.fields["project"] = forms.ModelChoiceField(projects, empty_label=None)

    def save(self, tell: Tell) -> Experiment | None:
        """None if there are errors, which are then on the forms, or `changes` that the user has yet to see."""
        spec = self._read(is_draft=False)
        if spec is None or self.changes:
            return None
        return services.save(self.experiment, spec, [form.cleaned_data["id"] for form in self._kept()], tell=tell)

    def draft(self) -> ExperimentSpec | None:
        """What has been typed so far, for a preview, which needs no names or requests."""
        return self._read(is_draft=True)

    @property
    def errors(self) -> list[str]:
        every = (self.form, self.access, *self.variations)
        return [str(message) for form in every for messages in form.errors.values() for message in messages]

    def _shown(self) -> conflicts.Shown:
        variations = {str(pk): VariationForm(initial={**row.values(), "id": pk}) for pk, row in self._rows.items()}
        return {conflicts.EXPERIMENT: ExperimentForm(initial=_initial(self.experiment)), **variations}

    def _kept(self) -> list[VariationForm]:
        return [form for form in self.variations if form.has_changed() and not form.cleaned_data.get("DELETE")]

    def _read(self, *, is_draft: bool) -> ExperimentSpec | None:
        if not all([self.form.is_valid(), self.access.is_valid(), self.variations.is_valid()]):
            return None
        self.experiment.project = self.form.cleaned_data.pop("project", self.experiment.project)
        try:
            return self._spec(is_draft)
        except SpecError as error:
            for problem in error.problems:
                self._show(problem, self._kept() or list(self.variations))
            return None

    def _spec(self, is_draft: bool) -> ExperimentSpec:
        values = {
            **self.experiment.options,
            **self.form.cleaned_data,
            "access": self._stored_access() | self.access.values(),
        }
        variations = [self._variation_values(form) for form in self._kept()]
        if is_draft:
            values["name"] = "Draft"
            variations = [
                {**variation, "name": variation.get("name") or f"Variation {number}", "request": "Draft"}
                for number, variation in enumerate(variations or [{}], 1)
            ]
        spec = parse_values({**values, "variations": variations})
        is_renamed = not is_draft and spec.name != self.experiment.name
        if is_renamed and self.experiment.project.experiments.filter(name=spec.name, draft="").exists():
            raise SpecError(Problem(("name",), "another experiment in this project has this name"))
        if self.access.cleaned_data["remove"]:
            self.experiment.access = Sealed()
        return spec

    def _stored_access(self) -> dict[str, Any]:
        """What an empty field stands for."""
        if self.access.cleaned_data["remove"]:
            return {}
        with suppress(ValueError):  # the spec names the fault
            if origin(read_url(self.form.cleaned_data["url"])) != origin(self.experiment.url):
                return {}
        try:
            return self.experiment.access.open()
        except UnreadableSecret:
            raise SpecError(Problem(("access", "remove"), "they were encrypted with another key")) from None

    def _variation_values(self, form: VariationForm) -> dict[str, Any]:
        row = self._rows.get(form.cleaned_data["id"])
        typed = {name: value for name, value in form.cleaned_data.items() if name not in ("id", "DELETE")}
        return {**(row.options if row else {}), **typed}

    def _show(self, problem: Problem, variations: list[VariationForm]) -> None:
        form: forms.Form = self.form
        location = problem.location
        match location:
            case ("variations", int(index), *rest):
                form, location = variations[index], tuple(rest)
            case ("access", *rest):
                form, location = self.access, tuple(rest)
        if location and location[0] in form.fields:
            field = str(location[0])
            within = [f"entry {part + 1}" if isinstance(part, int) else part for part in location[1:]]
            form.add_error(field, f"{', '.join([str(form[field].label).rstrip('?'), *within])}: {problem.message}")
        else:
            form.add_error(None, str(problem))


def _initial(experiment: Experiment) -> dict[str, Any]:
    if not experiment.pk:
        return {}
    options = experiment.options
    return {
        **options,
        "name": experiment.name,
        "url": experiment.url,
        "viewports": ", ".join(viewport_text(read_viewport(each)) for each in options["viewports"]),
        "browsers": ", ".join(options.get("browsers", ())),
        **{
            name: "\n".join(each.replace("\n", " ") for each in options.get(name, ()))
            for name in ("ignore", "urls", "analytics_urls", "snippet_urls", "allow_requests")
        },
    }


class ImportForm(forms.Form):
    file = forms.FileField(label="Experiment file", help_text="YAML or JSON", required=False)
    text = source("Or paste it", "yaml")
    copied_from = forms.CharField(required=False, widget=forms.HiddenInput)  # the file whose text is in `text`
    replace = forms.BooleanField(label="Replace the experiment of the same name, and keep its history", required=False)

    def save(self, project: Project, tell: Tell) -> Experiment | None:
        """None if there are errors, which are then on the form."""
        if not self.is_valid():
            return None
        file, pasted = self.cleaned_data["file"], self.cleaned_data["text"]
        try:
            if not (file or pasted) or (file and pasted and not self.cleaned_data["copied_from"]):
                raise SpecError(Problem((), "Either choose a file or paste one"))
            if file:
                # A page cannot choose a file, so after an error its text comes back in the editor.
                text = sent_text(file.read(limits.FILE_BYTES + 1))
                self.data = {"text": text, "copied_from": file.name, "replace": self.cleaned_data["replace"]}
            spec = parse_text(self.data["text"])
            return services.import_spec(project, spec, replace=self.cleaned_data["replace"], tell=tell)
        except SpecError as error:
            self.add_error(None, forms.ValidationError([str(problem) for problem in error.problems]))
            return None
