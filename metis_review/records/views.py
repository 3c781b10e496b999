import re

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.formats.pages import render_page
from metis_review.pages.gate import page
from metis_review.records.access import access_original, access_record
from metis_review.records.models import Original
from metis_review.records.originals import open_original
from metis_review.records.typesetting import typeset
from metis_review.rules.authority import JUDGING, Action
from pipeline.contracts import Span

MARK = re.compile(r"(\d{1,9})-(\d{1,9})")
MOST_MARKS = 50


@page(Action.READ_RECORDS, *JUDGING)
def whole_text(request: HttpRequest, actor: Actor, record_id: int) -> HttpResponse:
    record = typeset(access_record(actor, record_id))
    return render(request, "records/_text.html", {"record": record})


@page(Action.READ_RECORDS, *JUDGING)
def original(request: HttpRequest, actor: Actor, record_id: int) -> FileResponse:
    """Always a download: an HTML original must never run as one of our pages."""
    found = access_original(actor, record_id)
    return FileResponse(
        open_original(found), as_attachment=True, filename=found.name, content_type=found.media_type
    )


@page(Action.READ_RECORDS, *JUDGING)
def page_picture(request: HttpRequest, actor: Actor, record_id: int) -> HttpResponse:
    return picture_of(request, access_original(actor, record_id))


def picture_of(request: HttpRequest, found: Original) -> HttpResponse:
    """The browser says what to mark, so the picture tells nothing that its page did not."""
    page_starts, number = found.record.page_starts or [], request.GET.get("number", "")
    if number not in map(str, range(1, len(page_starts) + 1)):
        raise Http404
    marks = MARK.findall(request.GET.get("marks", ""))[:MOST_MARKS]
    with open_original(found) as file:
        picture = render_page(
            file.read(),
            int(number),
            [Span(int(start), int(end)) for start, end in marks],
            text=found.record.text,
            page_starts=page_starts,
            scanned_boxes=found.scanned_boxes,
        )
    return HttpResponse(picture, content_type="image/png")
