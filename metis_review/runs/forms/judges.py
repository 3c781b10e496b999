"""One form for each kind of judge."""

from django import forms

from metis_review.pages.forms import prose
from metis_review.runs.forms.machines import (
    MachineForm,
    Replaying,
    WithModel,
    concurrency_field,
    number_field,
)
from metis_review.runs.models import Judge
from pipeline.judges.model import CRITERIA


class ClaudeJudge(WithModel):
    kind = Judge
    backend = "anthropic"
    title = "Claude"
    about = "It rates each answer on your criteria, and never learns whose answer it is."

    criteria = prose(
        "Criteria",
        rows=4,
        initial="\n".join(f"{name}: {text}" for name, text in CRITERIA.items()),
        help_text="One a line: a short name, a colon, and what must be true.",
    )
    max_tokens = number_field("Longest reply, in tokens", 8192, 1, 128_000)
    concurrency = concurrency_field(8)

    def clean_criteria(self) -> dict[str, str]:
        criteria = {}
        for line in filter(str.strip, self.cleaned_data["criteria"].splitlines()):
            name, _, text = (part.strip() for part in line.partition(":"))
            if not text or name in criteria:
                raise forms.ValidationError(
                    f"“{line}” needs a name of its own, a colon and a test."
                )
            criteria[name] = text
        return criteria


class LocalJudge(MachineForm):
    kind = Judge
    backend = "local"
    title = "On this machine"
    about = "It needs no key: it looks for negation, allegation and “no evidence” in the wording."


class RecordedJudge(Replaying):
    kind = Judge


JUDGE_FORMS: list[type[MachineForm]] = [ClaudeJudge, LocalJudge, RecordedJudge]
