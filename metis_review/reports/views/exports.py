from django import forms
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.formats.writing import Format
from metis_review.pages.downloads import FORMATS, table_download
from metis_review.pages.forms import Form
from metis_review.pages.gate import page
from metis_review.reports.export_rows import Selection
from metis_review.reports.exports import EXPORTS, export_file
from metis_review.rules.authority import Action
from metis_review.runs.models import Candidate


class ExportForm(Form):
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in EXPORTS])
    format = forms.ChoiceField(label="Format", choices=FORMATS)
    candidate = forms.ChoiceField(label="Outputs, ratings and signals of", required=False)
    variants = forms.BooleanField(label="Include synthetic records", required=False)


@page(*dict.fromkeys(export.needs for export in EXPORTS.values()))
def exports(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    form = ExportForm(request.GET or None)
    if actor.may(Action.READ_RESULTS):
        names = Candidate.objects.filter(project=actor.project).order_by("name")
        form.offer("candidate", [("", "Every candidate"), *names.values_list("name", "name")])
    if form.is_valid():
        asked = form.cleaned_data
        selection = Selection.named(actor, asked["candidate"], asked["variants"])
        return download(actor, asked["kind"], selection, asked["format"])
    offered = {kind: export for kind, export in EXPORTS.items() if actor.may(export.needs)}
    context = {"form": form, "exports": offered}
    return render(request, "reports/exports.html", context, status=400 if form.errors else 200)


def download(actor: Actor, kind: str, selection: Selection, form: Format) -> StreamingHttpResponse:
    whose = [selection.candidate.name] if selection.candidate and EXPORTS[kind].by_candidate else []
    content = export_file(actor, kind, selection, form)
    return table_download(content, form, actor.project.slug, kind, *whose)
