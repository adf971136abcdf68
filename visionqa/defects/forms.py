from typing import Any, get_args

from django import forms
from django.http import QueryDict
from pydantic import ValidationError

from visionqa.defects import triage
from visionqa.defects.filters import Filter
from visionqa.defects.models import Target
from visionqa.engine.findings import DefectType
from visionqa.projects import access

ANY = [("", "Any")]


class FilterForm(forms.Form):
    """Draws the fields. `Filter` reads them, as it does for the API, and a part that it cannot read is left out."""

    project = forms.ChoiceField(required=False)
    experiment = forms.ChoiceField(required=False, label="Experiment or app")
    type = forms.ChoiceField(required=False, choices=ANY + [(each.value, each.value) for each in DefectType])
    severity = forms.ChoiceField(required=False, choices=[*ANY, ("critical", "Critical"), ("major", "Major")])
    assignee = forms.ChoiceField(required=False)
    since = forms.DateField(required=False, label="Seen from", widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(required=False, label="Seen until", widget=forms.DateInput({"type": "date"}))

    def __init__(self, actor: access.Actor, query: QueryDict) -> None:
        given, self.problems = query.dict(), {}
        try:
            self.filter = Filter.model_validate(given)
        except ValidationError as error:
            self.problems = {str(each["loc"][0]): each["msg"] for each in error.errors()}
            self.filter = Filter.model_validate({name: given[name] for name in given.keys() - self.problems})
        super().__init__(initial=self.filter.model_dump(mode="json"))

        projects = list(access.projects(actor).values_list("pk", "name"))
        targets = self.filter.within(actor, Target.objects.order_by("name"))
        self.members = list(triage.members(targets.values("project")).values_list("username", flat=True))
        self._offer("project", [("", "Current project"), *projects])
        self._offer("experiment", [*ANY, *targets.values_list("key", "name")])
        self._offer("assignee", ANY + [(name, name) for name in self.members])
        if len(projects) < 2:
            del self.fields["project"]

    @property
    def is_narrowed(self) -> bool:
        return bool(self.filter.model_dump(exclude_defaults=True, exclude={"state"}))

    def _offer(self, name: str, choices: list[Any]) -> None:
        self.fields[name].widget.choices = choices


class IdsField(forms.TypedMultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return value.isdecimal() and len(value) < 19


class TriageForm(forms.Form):
    ids = IdsField(coerce=int, error_messages={"required": "Tick at least one defect first."})
    action = forms.ChoiceField(choices=[(each, each) for each in get_args(triage.Action)])
    reason = forms.CharField(required=False, max_length=triage.LONGEST_REASON)
    assignee = forms.CharField(required=False)
    every_viewport = forms.BooleanField(required=False)
