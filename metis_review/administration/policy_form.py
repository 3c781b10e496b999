"""A form made from `Policy`, so that a new setting needs no form code."""

from typing import Any

import pydantic
from django import forms

from metis_review.pages.forms import Form, prose
from metis_review.rules.policy import Policy


class Lines(forms.CharField):
    """A list, typed one item a line."""

    widget = forms.Textarea({"rows": 3})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(str, value)) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        return list(filter(None, map(str.strip, super().clean(value).splitlines())))


def _field(schema: dict[str, Any]) -> forms.Field:
    kinds = schema.get("anyOf", [schema])
    kind, required = kinds[0], {"type": "null"} not in kinds
    text = {"label": schema.get("title"), "help_text": schema.get("description", "")}
    bounds = {"min_value": kind.get("minimum"), "max_value": kind.get("maximum")}
    match kind.get("type"):
        case "boolean":
            return forms.BooleanField(required=False, **text)
        case "integer":
            return forms.IntegerField(required=required, **bounds, **text)
        case "number":
            return forms.FloatField(required=required, **bounds, **text)
        case "array":
            return Lines(required=False, max_length=10_000, **text)
    return forms.CharField(
        required=False, max_length=1000, empty_value="" if required else None, **text
    )


class PolicyForm(Form):
    reason = prose("Why are you changing it?", rows=2)
    based_on = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        settings = Policy.model_json_schema()["properties"]
        self.fields = {name: _field(schema) for name, schema in settings.items()} | self.fields

    def clean(self) -> None:
        if self.errors:
            return
        try:
            self.policy = Policy(**{name: self.cleaned_data[name] for name in Policy.model_fields})
        except pydantic.ValidationError as error:
            for problem in error.errors():
                name = str(problem["loc"][0]) if problem["loc"] else None
                self.add_error(name, problem["msg"].removeprefix("Value error, "))


def in_words(policy: Policy) -> list[str]:
    return [f"{Policy.model_fields[name].title or name}: {_value(value)}" for name, value in policy]


def _value(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case None | () | "":
            return "none"
        case tuple():
            return ", ".join(map(str, value))
        case float():
            return f"{value:.10g}"
    return str(value)
