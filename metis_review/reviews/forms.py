"""The answer form. The desk's templates draw it, and it is read here."""

import re
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.datastructures import MultiValueDict

from metis_review.errors import BadInputError
from metis_review.pages.forms import day, prose
from metis_review.reviews.models import Judgment, Question
from metis_review.reviews.statements import Findings, Statement
from metis_review.rules.settlement import Response
from pipeline.contracts import Span
from pipeline.rubric import Field, FieldType

Typed = dict[str, list[str]]  # a form's content, as a draft stores it

OWN_VALUE = ":value"
LONGEST_SECONDS = 3600
SPAN = re.compile(r"(\d{1,9})-(\d{1,9})")


def response_key(response: Response) -> str:
    return f":{response}"


class Several(forms.MultipleChoiceField):
    def valid_value(self, value: Any) -> bool:
        return "\0" not in value


class JudgmentForm(forms.Form):
    answer = forms.CharField(error_messages={"required": "Choose an answer first."})
    value = prose("", required=False)
    also = Several(required=False)
    span = Several(required=False)
    found_nothing = forms.BooleanField(required=False)
    note = prose("", required=False)
    change_reason = prose("", required=False)
    seconds = forms.IntegerField(min_value=0, required=False)

    rejected_interpretation = prose("", required=False)
    prohibited_inference = prose("", required=False)
    unresolved_facts = prose("", required=False)
    follow_up_tests = prose("", required=False)
    jurisdiction = forms.CharField(required=False, max_length=200)
    applies_from = day()
    applies_until = day()
    expires_on = day()
    tags = Several(required=False)

    def __init__(self, typed: Typed) -> None:
        # Most fields are left empty, and none is altered. So only those in use are read, uncopied.
        shared, self.base_fields = self.base_fields, {}  # type: ignore[misc]
        super().__init__(MultiValueDict(typed))
        self.fields = {
            name: field
            for name, field in shared.items()
            if field.required or any(typed.get(name, ()))
        }

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("expires_on") and given["expires_on"] <= timezone.localdate():
            raise forms.ValidationError("A decision must expire after today.")
        first, last = given.get("applies_from"), given.get("applies_until")
        if first and last and last < first:
            raise forms.ValidationError("The dates that it applies to end before they start.")


def statement_from(typed: Typed, field: Field) -> Statement:
    form = JudgmentForm(typed)
    if not form.is_valid():
        raise BadInputError(" ".join(str(e) for errors in form.errors.values() for e in errors))
    given = form.cleaned_data
    response = next((r for r in Response if response_key(r) == given["answer"]), Response.ANSWER)
    own = [given["answer"]]
    if given["answer"] == OWN_VALUE:
        written = given.get("value", "")
        own = [written] if field.type == FieldType.ANSWER else written.splitlines()
    return Statement(
        values=tuple(value for value in (*own, *given.get("also", ())) if value.strip()),
        response=response,
        spans=spans_in(typed),
        found_nothing=given.get("found_nothing", False),
        note=given.get("note", ""),
        change_reason=given.get("change_reason", ""),
        findings=Findings.model_validate(given),
        active_seconds=min(given.get("seconds") or 0, LONGEST_SECONDS),
    )


def spans_in(typed: Typed) -> tuple[Span, ...]:
    matches = (SPAN.fullmatch(each) for each in typed.get("span", []))
    return tuple(Span(int(match[1]), int(match[2])) for match in matches if match)


def typed_in(data: MultiValueDict[str, str], prefix: str = "") -> Typed:
    return {
        name: [value.replace("\0", "") for value in values]
        for name in JudgmentForm.base_fields
        if (values := data.getlist(prefix + name))
    }


def number_in(data: MultiValueDict[str, str], name: str) -> int:
    """Zero if there is none."""
    given = data.get(name, "")
    return int(given) if given.isdecimal() and len(given) < 18 else 0


def prefilled(question: Question) -> Typed:
    """What a decision's record says unless a reviewer changes it."""
    return {"jurisdiction": [question.record.jurisdiction], "tags": question.tags}


def typed_from(judgment: Judgment, field: Field) -> Typed:
    """The form as it would stand if this judgment had just been typed into it."""
    typed: Typed = {"note": [judgment.note]}
    if judgment.response != Response.ANSWER:
        typed["answer"] = [response_key(Response(judgment.response))]
    elif field.is_choice or judgment.values == [field.abstention]:
        typed |= {"answer": judgment.values[:1], "also": judgment.values[1:]}
    elif field.type == FieldType.ANSWER:
        typed |= {"answer": [OWN_VALUE], "value": judgment.values[:1], "also": judgment.values[1:]}
    else:
        typed |= {"answer": [OWN_VALUE], "value": ["\n".join(judgment.values)]}
    typed["span"] = [f"{each['start']}-{each['end']}" for each in judgment.evidence]
    typed["found_nothing"] = ["on"] * judgment.found_nothing
    for name, value in judgment.findings.items():
        typed[name] = value if isinstance(value, list) else [value]
    return typed
