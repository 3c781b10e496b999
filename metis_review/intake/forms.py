"""What is asked once the files have been looked at."""

from typing import Any

from django import forms

from metis_review.accounts.actor import Actor
from metis_review.formats.previews import Preview, guess_columns
from metis_review.gold.models import MadeBy
from metis_review.intake.models import Upload
from metis_review.intake.other_tools import ResultsForm
from metis_review.pages.forms import Form
from metis_review.records.grouping import AS_GIVEN, EACH_RECORD, TIME_BLOCKS
from metis_review.records.models import Matter
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.runs.models import Candidate

COLUMN = "column:"


class ImportForm(Form):
    """Each subclass names its columns, of which the first `needed` are required."""

    columns: dict[str, str]
    needed: int

    skip_rejected = forms.BooleanField(
        label="Leave out what cannot be imported, and import the rest", required=False
    )

    def __init__(self, data: Any, actor: Actor, upload: Upload) -> None:
        super().__init__(data, initial=upload.choices.get("typed", {}))
        self.actor, self.survey, self.table = actor, upload.survey, upload.survey.table
        self._inputs: dict[str, str] = {}  # our name for the column that each input chooses
        for at, (name, label) in enumerate(self.columns.items()):
            self.add_column(f"column_{name}", name, label, required=at < self.needed)
        self.prepare()

    def prepare(self) -> None:
        """Fits the other inputs to these files and this person."""

    def clean_skip_rejected(self) -> bool:
        """Said now, and not after the rest has been read for an hour."""
        skips: bool = self.cleaned_data["skip_rejected"]
        if self.survey.unreadable and not skips:
            raise forms.ValidationError(
                "Some files cannot be read. Tick this to go on without them."
            )
        return skips

    def add_column(self, key: str, name: str, label: str, *, required: bool = False) -> None:
        if self.table:
            self._inputs[key] = name
            self.fields[key] = forms.ChoiceField(
                label=label,
                choices=[("", "Choose…" if required else "None"), *_named(self.table.headers)],
                initial=self.table.columns.get(name),
                required=required,
            )

    def group(self, prefix: str) -> list[forms.BoundField]:
        return [self[key] for key in self._inputs if key.startswith(prefix)]

    def column_inputs(self) -> list[forms.BoundField]:
        return self.group("column_")

    def mapping(self) -> dict[str, str]:
        """As the readers take it: only what they would not find by themselves."""
        found = self.table.columns if self.table else {}
        chosen = {name: self.cleaned_data[key] for key, name in self._inputs.items()}
        return {
            name: header
            for name, header in chosen.items()
            if (header or name in found) and not header == name == found.get(name)
        }

    def choices(self) -> dict[str, Any]:
        return self.cleaned_data | {"columns": self.mapping(), "typed": self.cleaned_data}


class RecordsForm(ImportForm):
    columns = {
        "id": "Unique id",
        "text": "Full text",
        "title": "Title",
        "doc_type": "Type of document",
        "jurisdiction": "Jurisdiction",
        "date": "Date",
        "source": "Source",
    }
    needed = 2

    by = forms.ChoiceField(label="One matter is", required=False)
    matter_is = forms.ChoiceField(label="Call it a", choices=Matter.Kind.choices)
    tie_by = forms.ChoiceField(
        label="Matters depend on each other if they share",
        required=False,
        help_text="Such as a client. They are then sealed together or not at all.",
    )
    new_version = forms.BooleanField(
        label="Where an id is already here with other content, add a new version", required=False
    )

    def prepare(self) -> None:
        table, subfolders = self.table, self.survey.subfolders
        headers = table.headers if table else []
        ways = [(AS_GIVEN, f"Each subfolder ({subfolders:,} found)")] if subfolders else []
        # With nothing else to go by, this keeps a message with its attachments.
        is_grouped = subfolders or (table and (table.is_json or "matter" in table.columns))
        ways += [(EACH_RECORD if is_grouped else AS_GIVEN, "Each record by itself")]
        ways += [(COLUMN + header, f"All records with the same “{header}”") for header in headers]
        if table or "EMAIL" in self.survey.documents:
            ways += [(block, f"All records dated in one {block}") for block in TIME_BLOCKS]
        if table and table.is_json and not subfolders and "matter" not in table.columns:
            ways.insert(0, (AS_GIVEN, "As each line says, or else the record by itself"))
        self.offer("by", ways)
        self.offer("tie_by", [("", "Nothing that I know of"), *_named(headers)])
        if table:
            self._guess(table)

    def _guess(self, table: Preview) -> None:
        longest = table.headers[table.lengths.index(max(table.lengths))]
        self.fields["column_id"].initial = table.columns.get("id", table.headers[0])
        self.fields["column_text"].initial = table.columns.get("text", longest)
        if "matter" in table.columns:
            self.fields["by"].initial = COLUMN + table.columns["matter"]

    def choices(self) -> dict[str, Any]:
        chosen = super().choices()
        if chosen["by"].startswith(COLUMN):
            chosen["columns"]["matter"], chosen["by"] = chosen["by"].removeprefix(COLUMN), AS_GIVEN
        # A mapped column is known by our name from then on.
        ours = {header: name for name, header in chosen["columns"].items() if header}
        return chosen | {"tie_by": ours.get(chosen["tie_by"], chosen["tie_by"])}


class AnswersForm(ImportForm):
    """Labels and outputs: a row for each case, or a column for each field."""

    needed = 1

    layout = forms.ChoiceField(
        label="How is the table laid out?",
        widget=forms.RadioSelect,
        choices=[
            ("cases", "One row for each case: a record, a field and its answer"),
            ("fields", "One row for each record, with a column for each field"),
        ],
    )

    def prepare(self) -> None:
        assert self.table
        fields = current_rubric(self.actor).rubric.fields
        guessed = guess_columns(self.table, fields)
        for name, header in guessed.items():
            self.fields[f"column_{name}"].initial = header
        if self.table.is_json:
            del self.fields["layout"]
            return
        names_fields = "field" in self.table.columns | guessed
        self.fields["layout"].initial = "cases" if names_fields else "fields"
        for at, field in enumerate(fields):
            self.add_column(f"field_{at}", field.id, field.name)

    def field_inputs(self) -> list[forms.BoundField]:
        return self.group("field_")

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("layout") == "fields":
            if not any(given.get(each.name) for each in self.field_inputs()):
                self.add_error("layout", "Choose the column of at least one field.")
            unused = [key for key in self._inputs if key.startswith("column_")][1:]
        else:
            if not given.get("column_field"):
                self.add_error("column_field", "Choose the column that names the field.")
            unused = [each.name for each in self.field_inputs()]
        given.update(dict.fromkeys(unused, ""))


class LabelsForm(AnswersForm):
    columns = {
        "record": "Record's id",
        "field": "Field",
        "label": "Label",
        "allowed": "Other defensible labels",
        "evidence": "Evidence",
        "rationale": "Reasons",
    }

    made_by = forms.ChoiceField(label="Who made these labels?", widget=forms.RadioSelect)
    source = forms.CharField(
        label="Where are they from?",
        max_length=500,
        help_text="Shown with each label. For example: “Due diligence review, March 2026”.",
    )
    new_version = forms.BooleanField(
        label="Where a case already has another label, supersede it", required=False
    )

    def prepare(self) -> None:
        super().prepare()
        makers = {
            Action.IMPORT_LABELS: (MadeBy.PEOPLE, "People: they become gold, marked as imported"),
            Action.RUN: (MadeBy.MODEL, "A model: they serve for comparison, and never as gold"),
        }
        self.offer("made_by", [maker for needs, maker in makers.items() if self.actor.may(needs)])


class OutputsForm(AnswersForm):
    columns = {
        "record": "Record's id",
        "field": "Field",
        "label": "Answer",
        "evidence": "Evidence",
        "rationale": "Reasons",
        "outcome": "Outcome, such as timed out",
    }

    candidate = forms.CharField(
        label="Which version of the agent gave these answers?",
        max_length=100,
        help_text="A short name, such as agent-1.4. A new name registers a candidate.",
    )


class RatingsForm(ImportForm):
    columns = {
        "record": "Record's id",
        "field": "Field",
        "verdict": "Verdict",
        "criterion": "Criterion",
        "reason": "Reason",
        "evidence": "Evidence",
        "probability": "Probability",
    }
    needed = 3

    candidate = forms.ChoiceField(label="Whose answers were rated?")
    judge = forms.CharField(
        label="Which judge rated them?", max_length=100, help_text="A new name registers a judge."
    )

    def prepare(self) -> None:
        candidates = Candidate.objects.filter(project=self.actor.project).order_by("-id")
        self.offer("candidate", _named(list(candidates.values_list("name", flat=True))))


FORMS: dict[str, type[ImportForm | ResultsForm]] = {
    Upload.Kind.RESULTS: ResultsForm,
    Upload.Kind.RECORDS: RecordsForm,
    Upload.Kind.LABELS: LabelsForm,
    Upload.Kind.OUTPUTS: OutputsForm,
    Upload.Kind.RATINGS: RatingsForm,
}


def _named(names: list[str]) -> list[tuple[str, str]]:
    return [(name, name) for name in dict.fromkeys(names)]
