"""A form made from `Policy`, so that a new setting needs no form code."""

from typing import Any

import pydantic
from django import forms
from more_itertools import flatten

from metis_review.accounts.models import PolicyVersion
from metis_review.pages.forms import Form, prose
from metis_review.rules.policy import Policy

Sections = dict[str, tuple[str, ...]]

PROVIDERS: Sections = {
    "Where records may go": ("allowed_destinations", "allowed_keys", "model_prices"),
    "Rewording sentences for variants": ("rewording_model", "rewording_budget"),
}
_TOPICS: Sections = {
    "Sharing out the review time": (
        *("audit_share", "history_share", "unfamiliar_share", "candidate_under_review"),
    ),
    "Escalations": (
        *("escalations_at_once", "most_required_questions", "repeats", "family_size"),
        *("family_roots", "roots_to_widen", "slice_affected", "slice_comparison"),
        *("escalation_attempts", "escalation_dollars"),
    ),
    "Releases": ("sealed_share", "webhook_url"),
}
_PLACED = {"failure_tags", *flatten((_TOPICS | PROVIDERS).values())}  # tags have their own page
STEERING: Sections = {
    "Questions and decisions": tuple(name for name in Policy.model_fields if name not in _PLACED),
    **_TOPICS,
}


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

    def __init__(self, data: Any, version: PolicyVersion, sections: Sections) -> None:
        """What these sections leave out stays as it is."""
        self._now, self._sections = version.policy.model_dump(mode="json"), sections
        super().__init__(data, initial=self._now | {"based_on": version.number})
        schemas = Policy.model_json_schema()["properties"]
        self.fields |= {name: _field(schemas[name]) for name in flatten(sections.values())}

    def sections(self) -> dict[str, list[forms.BoundField]]:
        return {title: [self[name] for name in names] for title, names in self._sections.items()}

    def clean(self) -> None:
        if self.errors:
            return
        try:
            given = {name: self.cleaned_data.get(name, now) for name, now in self._now.items()}
            self.policy = Policy(**given)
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
