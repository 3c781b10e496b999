from collections.abc import Iterable
from typing import Any

import pydantic
from django import forms
from django.conf import settings

from metis_review.pages.forms import Form
from metis_review.rubrics.drafts import FieldDraft, RubricDraft, RuleDraft, Withheld
from metis_review.rubrics.wording import rubric_from
from pipeline.rubric import FieldType, Rubric
from pipeline.tags import DEFAULT_SEVERITY, Severity

TYPE_NAMES = {
    "claim": "A claim, supported or contradicted",
    FieldType.LABEL: "A question with labels",
    FieldType.DATE: "A date",
    FieldType.PARTY: "A party",
    FieldType.AMOUNT: "An amount",
    FieldType.TEXT: "A short text",
    FieldType.TOOL: "A choice of tool",
    FieldType.ACTIONS: "A sequence of actions",
    FieldType.ANSWER: "A whole answer in prose",
}


class RubricForm(Form):
    """Include `rubrics/_editor.html` with it as `editor`. A valid one has `rubric`.

    The whole draft travels in one input, so that neither the page nor the request grows by a
    dozen inputs for each field. `in_use` keeps fields from being removed and rules from being
    renamed.
    """

    draft = forms.CharField(widget=forms.HiddenInput, required=False)

    types = TYPE_NAMES
    severities = list(Severity)
    rubric: Rubric

    def __init__(
        self,
        data: Any = None,
        rubric: Rubric | None = None,
        *,
        withheld: Withheld = (),
        in_use: bool = False,
        tags: Iterable[str] = DEFAULT_SEVERITY,
        **options: Any,
    ) -> None:
        super().__init__(data, **options)
        self._before, self._withheld, self._tags = rubric, withheld, tags
        self._draft = RubricDraft.of(rubric, withheld, fixed=in_use) if rubric else RubricDraft()

    def clean(self) -> None:
        try:
            self._draft = RubricDraft.model_validate_json(self.cleaned_data.get("draft", ""))
        except pydantic.ValidationError:
            raise forms.ValidationError("The rubric did not arrive whole. Try again.") from None
        rubric = rubric_from(self._draft, self._before, self._withheld)
        if rubric is None:
            raise forms.ValidationError("The rubric is not complete yet. See the notes below.")
        self.rubric = rubric

    def state(self) -> str:
        """The draft as it was typed, with its errors."""
        self.is_valid()
        return self._draft.model_dump_json()

    def setup(self) -> dict[str, Any]:
        """What the script needs besides the draft."""
        in_use = (tag for rule in self._draft.rules for tag in rule.tags)
        return {
            "blanks": {
                "fields": FieldDraft(key="").model_dump(),
                "rules": RuleDraft(key="").model_dump(),
            },
            "tags": list(dict.fromkeys([*self._tags, *in_use])),
            "types": TYPE_NAMES,
            "largest": settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        }
