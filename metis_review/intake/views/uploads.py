from typing import IO, Any, cast
from urllib.parse import unquote

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.kinds import STREAMED
from metis_review.intake import access, actions
from metis_review.intake.access import UPLOADING, access_upload
from metis_review.intake.destination import DestinationForm
from metis_review.intake.forms import FORMS
from metis_review.intake.models import Upload
from metis_review.intake.progress import progress_of
from metis_review.pages.forms import Form, errors_on
from metis_review.pages.gate import go_to, is_htmx, page, url_for
from metis_review.pages.paging import paged
from metis_review.reports.first_steps import is_setting_up
from metis_review.work.queries import failed

DOCUMENT_NAMES = {"WORD": "Word", "HTML": "Web pages", "EMAIL": "E-mails", "TEXT": "Text files"}
LIMITS = {
    "files": limits.FILES,
    "file": limits.FILE_BYTES,
    "all": limits.UPLOAD_BYTES,
    "streamed": STREAMED,
}


@page(*UPLOADING)
def uploads(request: HttpRequest, actor: Actor) -> HttpResponse:
    rows = access.own_uploads(actor).defer("contents", "choices").order_by("-id")
    context = {"page": paged(request, rows), "kinds": access.kinds_open_to(actor)}
    return render(request, "intake/uploads.html", context)


@page(*UPLOADING, methods=("GET", "POST"))
def new(request: HttpRequest, actor: Actor, kind: str) -> HttpResponse:
    """A POST comes from the page's script, which then sends the files one by one."""
    if kind not in Upload.Kind.values:
        raise Http404
    access.require_kind(actor, Upload.Kind(kind))
    sent = request.POST if request.method == "POST" else None
    form = DestinationForm(sent, actor) if kind == Upload.Kind.RECORDS else Form(sent)
    if sent is None:
        context = {"form": form, "kind": kind, "limits": LIMITS, "guided": _guided(actor, kind)}
        return render(request, "intake/new.html", context)
    try:
        form.accepted()
    except BadInputError as error:
        return _problem(str(error))
    destination = form.destination() if isinstance(form, DestinationForm) else ()
    candidate = request.GET.get("candidate", "")
    begun = actions.begin(actor, Upload.Kind(kind), *destination, candidate=candidate)
    return JsonResponse({"files": url_for(actor, "upload_files", begun.pk)})


@page(*UPLOADING, methods=("PUT", "POST"))
def receive(request: HttpRequest, actor: Actor, upload_id: int) -> HttpResponse:
    """A PUT's body is one file. A POST says how many there were."""
    found = access_upload(actor, upload_id)
    try:
        if request.method == "POST":
            actions.finish_receiving(found, _number(request.POST.get("count", "")))
        else:
            # The name is in a header because addresses are logged, and it may yet be sealed.
            path = unquote(request.headers.get("X-File-Path", ""))
            size = _number(request.headers.get("Content-Length") or "0")
            number = _number(request.GET.get("number", ""))
            actions.receive(found, number, path, cast(IO[bytes], request), size)
    except BadInputError as error:
        return _problem(str(error))
    return JsonResponse({"next": url_for(actor, "upload", found.pk)})


@page(*UPLOADING, methods=("GET", "POST"))
def upload(request: HttpRequest, actor: Actor, upload_id: int) -> HttpResponse:
    found = access_upload(actor, upload_id)
    if is_htmx(request) and not found.is_busy:  # it asked for progress, and the work has ended
        return go_to(request, request.path)
    context: dict[str, Any] = {"upload": found, "guided": _guided(actor, found.kind)}
    if found.state == Upload.State.READY:
        form = FORMS[found.kind](request.POST or None, actor, found)
        if form.is_valid():
            with errors_on(form):
                actions.start_import(actor, found, form.choices())
                return redirect(request.path)
        context |= {
            "form": form,
            "may_preview": access.may_preview(actor, found),
            "document_names": DOCUMENT_NAMES,
        }
        template = "choose_results" if found.kind == Upload.Kind.RESULTS else "choose"
        return render(request, f"intake/{template}.html", context)
    if found.is_busy:
        given_up = failed(actor.project_id).filter(ids__upload_id=found.pk).exists()
        context |= {"progress": progress_of(found), "given_up": given_up}
    return render(request, "intake/upload.html", context)


@page(*UPLOADING, methods=("POST",))
def sheet(request: HttpRequest, actor: Actor, upload_id: int) -> HttpResponse:
    found, name = access_upload(actor, upload_id), request.POST.get("sheet", "")
    if not found.survey.table or name not in found.survey.table.sheets:
        raise BadInputError("The workbook has no such sheet.")
    actions.choose_sheet(found, name)
    return redirect(url_for(actor, "upload", found.pk))


@page(*UPLOADING, methods=("POST",))
def cancel(request: HttpRequest, actor: Actor, upload_id: int) -> HttpResponse:
    actions.cancel(actor, access_upload(actor, upload_id))
    return redirect(url_for(actor, "upload", upload_id))


def _guided(actor: Actor, kind: str) -> bool:
    return kind == Upload.Kind.RECORDS and is_setting_up(actor)


def _number(given: str) -> int:
    if not given.isdecimal() or len(given) > 15:
        raise BadInputError("The request did not arrive whole. Send the files again.")
    return int(given)


def _problem(message: str) -> JsonResponse:
    return JsonResponse({"problem": message}, status=400)
