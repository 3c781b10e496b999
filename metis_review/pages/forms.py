from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import pydantic
from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Q
from django.forms.renderers import TemplatesSetting
from django.utils import timezone

from metis_review.errors import BadInputError
from metis_review.formats.problems import describe


class Renderer(TemplatesSetting):
    form_template_name = "pages/form.html"
    field_template_name = "pages/field.html"


class Form(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    def offer(self, name: str, choices: Any) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices

    def accepted(self) -> dict[str, Any]:
        """For a small form that shares its page: a mistake is told in a message."""
        if not self.is_valid():
            problems = (f"{field.label}: {error}" for field in self for error in field.errors)
            raise BadInputError(" ".join([*problems, *map(str, self.non_field_errors())]))
        return self.cleaned_data


class VersionFilters(Form):
    q = forms.CharField(label="Words in the reason", required=False)


@contextmanager
def errors_on(form: forms.BaseForm) -> Iterator[None]:
    """An action's refusal inside the block is shown on the form, with what was typed."""
    try:
        yield
    except BadInputError as error:
        form.add_error(None, str(error))
    except pydantic.ValidationError as error:
        form.add_error(None, describe(error))


@contextmanager
def on_disk(upload: UploadedFile) -> Iterator[Path]:
    with NamedTemporaryFile() as copy:
        copy.writelines(upload.chunks())
        copy.flush()
        yield Path(copy.name)


def filters(form: forms.BaseForm) -> dict[str, Any]:
    """A list's filters, without those that are empty or make no sense."""
    form.is_valid()
    return {name: value for name, value in form.cleaned_data.items() if value}


def on_days(column: str, chosen: dict[str, Any]) -> Q:
    """From the start of the filters' `since` to the end of their `until`."""
    zone, within = timezone.get_current_timezone(), Q()
    for name, lookup, at in (("since", "gte", time.min), ("until", "lte", time.max)):
        if name in chosen:
            within &= Q(**{f"{column}__{lookup}": datetime.combine(chosen[name], at, zone)})
    return within


def prose(label: str, *, rows: int = 3, required: bool = True, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows})
    return forms.CharField(
        label=label, widget=widget, required=required, max_length=10_000, **options
    )


def day(label: str = "", **options: Any) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    return forms.DateField(
        label=label, widget=widget, required=False, input_formats=["%Y-%m-%d"], **options
    )
