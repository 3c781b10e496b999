from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse

from metis_review.accounts.actor import Actor
from metis_review.admission import forms
from metis_review.admission.access import access_admission, access_batch
from metis_review.admission.actions import exchanging
from metis_review.admission.views.batch import back_to
from metis_review.formats.lines import L, LabelLine, Lines, OutputLine
from metis_review.formats.reading import read_lines
from metis_review.formats.writing import write
from metis_review.pages.downloads import download
from metis_review.pages.forms import on_disk
from metis_review.pages.gate import page
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action


@page(Action.SEAL, methods=("POST",))
def inputs(request: HttpRequest, actor: Actor, batch_id: int) -> StreamingHttpResponse:
    admission = access_admission(actor, batch_id)
    rows = exchanging.export_inputs(actor, admission)
    return download(write(rows, (), "jsonl"), f"sealed-batch-{admission.batch.number}.jsonl")


@page(Action.SEAL, methods=("POST",))
def answers(request: HttpRequest, actor: Actor, batch_id: int) -> HttpResponse:
    admission = access_admission(actor, batch_id)
    versions = {version.pk: version for version in admission.versions}
    form = forms.AnswersForm(request.POST, request.FILES)
    form.offer("version", [(pk, version.name) for pk, version in versions.items()])
    given = form.accepted()
    with _lines_in(actor, given["file"], OutputLine) as lines:
        report = exchanging.import_answers(actor, admission, versions[given["version"]], lines)
    said = f"{report.added:,} answers added, {report.unchanged:,} already here."
    return back_to(request, actor, batch_id, said)


@page(Action.SEAL, methods=("POST",))
def labels(request: HttpRequest, actor: Actor, batch_id: int) -> HttpResponse:
    batch = access_batch(actor, batch_id)
    given = forms.LabelsForm(request.POST, request.FILES).accepted()
    with _lines_in(actor, given["file"], LabelLine) as lines:
        report = exchanging.import_labels(actor, batch, lines, given["source"])
    said = f"{report.added:,} labels added, {report.unchanged:,} already here."
    return back_to(request, actor, batch_id, said)


@contextmanager
def _lines_in(actor: Actor, upload: UploadedFile, line_type: type[L]) -> Iterator[Lines[L]]:
    """It is read in the request, so that no sealed label is left in storage or in a job."""
    with on_disk(upload) as path:
        fields = current_rubric(actor).rubric.fields
        yield read_lines(path, line_type, name=upload.name or "", fields=fields)
