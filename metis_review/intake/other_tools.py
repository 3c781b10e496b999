"""An upload of another tool's results: what it holds, how it fits the rubric, and its import."""

from contextlib import closing
from typing import Any, NamedTuple

from django import forms
from more_itertools import duplicates_everseen

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.formats.previews import Survey
from metis_review.formats.tools.fields import Fit
from metis_review.formats.tools.previews import Column, Preview
from metis_review.formats.tools.reading import read_results
from metis_review.formats.tools.results import Results
from metis_review.intake import files
from metis_review.intake.destination import PURPOSES
from metis_review.intake.models import Upload
from metis_review.intake.progress import Tracker
from metis_review.pages.forms import Form
from metis_review.records.models import Partition
from metis_review.rubrics.queries import current_rubric
from metis_review.workflows.other_tools import ResultsReport, import_results


class Chooser(NamedTuple):
    column: Column
    field: forms.BoundField
    labels: dict[str, forms.BoundField]  # by the file's value


class ResultsForm(Form):
    candidate = forms.CharField(
        label="Name for this version of the agent", max_length=100, required=False
    )
    partition = forms.ChoiceField(label="What are these records for?", choices=PURPOSES)

    def __init__(self, data: Any, actor: Actor, upload: Upload) -> None:
        super().__init__(data, initial=upload.choices.get("typed", {}))
        self.preview = Preview.model_validate(upload.contents["results"])
        fields = current_rubric(actor).rubric.fields
        names = [("", "Leave it out"), *((each.id, each.name) for each in fields)]
        labels = [("", "As it is"), *{(x, x): 0 for each in fields for x in each.labels}]
        self.choosers = [
            Chooser(
                column,
                self._select(f"field_{at}", f"Field for {column.name}", names, column.field),
                {
                    value: self._select(f"label_{at}_{number}", value, labels)
                    for number, value in enumerate(column.values if labels[1:] else ())
                },
            )
            for at, column in enumerate(self.preview.columns)
        ]

    def _select(self, key: str, label: str, choices: Any, initial: str = "") -> forms.BoundField:
        self.fields[key] = forms.ChoiceField(
            label=label, choices=choices, initial=initial, required=False
        )
        return self[key]

    def clean(self) -> None:
        chosen = self._fit().fields.values()
        if self.choosers and not chosen:
            self.add_error(None, "Choose a field for at least one column.")
        if any(duplicates_everseen(chosen)):
            self.add_error(None, "Two columns are for the same field. Leave one out.")

    def choices(self) -> dict[str, Any]:
        return {"fit": vars(self._fit()), "typed": self.cleaned_data}

    def _fit(self) -> Fit:
        given = {key: value for key, value in self.cleaned_data.items() if value}
        used = {each.column.name: each for each in self.choosers if each.field.name in given}
        return Fit(
            {name: given[each.field.name] for name, each in used.items()},
            {
                name: {value: given[x.name] for value, x in each.labels.items() if x.name in given}
                for name, each in used.items()
            },
        )


def survey_results(upload: Upload) -> dict[str, Any]:
    rubric = current_rubric(Actor.person(upload.author)).rubric
    preview = Preview.of(_read(upload), rubric)
    lines = preview.records + preview.answers + preview.labels
    return Survey(lines=lines).model_dump(mode="json") | {"results": preview.model_dump()}


def store_results(actor: Actor, upload: Upload) -> ResultsReport:
    tracker, fit, typed = Tracker(upload), Fit(**upload.choices["fit"]), upload.choices["typed"]
    partition = Partition(typed["partition"])
    report = import_results(actor, _read(upload), fit, typed["candidate"], partition, tracker.count)
    tracker.finish()
    return report


def _read(upload: Upload) -> Results:
    if upload.files.count() > 1:
        raise BadInputError("Send one file at a time, as each has columns of its own.")
    with closing(files.members(upload)) as members:
        for member in members:
            return read_results(member.fetch(), member.name)
    raise BadInputError("There is nothing to import in it. Choose another file.")
