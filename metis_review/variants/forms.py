from collections.abc import Iterable, Sequence
from typing import Any

from django import forms

from metis_review.errors import BadInputError
from metis_review.pages.forms import Form, prose
from metis_review.records.models import Record
from metis_review.search.forms import SearchForm
from metis_review.variants.actions import ONE_MATTER
from metis_review.variants.editing import LONGEST_EDITABLE, HandEdit
from pipeline.rubric import Rubric
from pipeline.variants.catalog import TRANSFORMATIONS
from pipeline.variants.contracts import Effect, Validity

BY_HAND = "hand"
ANY = ("", "Any")


class VariantFilters(SearchForm):
    facet_names = ()

    made_by = forms.ChoiceField(
        label="Made by",
        required=False,
        choices=[ANY, *((t.id, t.name) for t in TRANSFORMATIONS.values()), (BY_HAND, "Hand")],
    )
    field = forms.ChoiceField(label="Question", required=False)
    tag = forms.ChoiceField(required=False)
    validity = forms.ChoiceField(required=False, choices=[ANY, *((v.value, v) for v in Validity)])

    def __init__(self, data: Any, rubric: Rubric, tags: Iterable[str]) -> None:
        super().__init__(data)
        self.fields["q"].label = "Words in the real record"
        self.offer("tag", [ANY, *((tag, tag) for tag in tags)])
        self.offer("field", [ANY, *((field.id, field.name) for field in rubric.fields)])


class RulingForm(Form):
    reason = prose("Reason", rows=2, required=False)


class JoinForm(Form):
    join = forms.TypedMultipleChoiceField(
        label="Add to the end of the text",
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, records: Iterable[Record]) -> None:
        super().__init__(data)
        self.records = {each.pk: each for each in records}
        self.offer("join", [(pk, each.name) for pk, each in self.records.items()])

    def chosen(self) -> list[Record]:
        if not self.is_valid():
            raise BadInputError(ONE_MATTER)
        return [each for pk, each in self.records.items() if pk in self.cleaned_data["join"]]


class EditForm(Form):
    text = forms.CharField(
        label="The record's text",
        strip=False,
        max_length=2 * LONGEST_EDITABLE,
        widget=forms.Textarea({"rows": 30, "class": "serif"}),
    )
    note = prose("What does the edit test?", help_text="Reviewers read it after they have locked.")
    questions = forms.MultipleChoiceField(
        label="Questions that it tests",
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one."},
    )
    effect = forms.ChoiceField(
        label="What should happen to the answer?",
        widget=forms.RadioSelect,
        choices=[(effect.value, effect.promise) for effect in Effect],
        initial=Effect.UNKNOWN.value,
    )
    tags = forms.MultipleChoiceField(
        label="Failures that it looks for",
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "ticks"}),
    )
    impossible = forms.BooleanField(
        label="It is impossible on purpose (a test of invalid input)", required=False
    )

    def __init__(self, data: Any, rubric: Rubric, tags: Iterable[str], **options: Any) -> None:
        super().__init__(data, **options)
        self.offer("tags", [(tag, tag) for tag in tags])
        self.offer("questions", [(field.id, field.name) for field in rubric.fields])

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if not text.strip():
            raise forms.ValidationError("A test case needs some text.")
        return text

    def edit(self, others: Sequence[Record]) -> HandEdit:
        given = self.cleaned_data
        return HandEdit(
            text=given["text"],
            fields=given["questions"],
            note=given["note"],
            effect=Effect(given["effect"]),
            tags=given["tags"],
            impossible=given["impossible"],
            others=others,
        )
