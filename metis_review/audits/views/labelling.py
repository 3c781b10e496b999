"""The review screen, for drawn cases. Nothing is revealed after the lock."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.audits.actions import answering
from metis_review.audits.offers import answerable
from metis_review.database.custody import custody
from metis_review.errors import BadInputError
from metis_review.pages.forms import filters
from metis_review.pages.gate import go_to, is_htmx, page, url_for
from metis_review.records.access import access_original
from metis_review.records.views import picture_of
from metis_review.reviews.forms import Typed, typed_in
from metis_review.reviews.queries import MOST_WAITING
from metis_review.rules.authority import JUDGING


class Clock(forms.Form):
    typed_at = forms.IntegerField(min_value=0, max_value=10**17, required=False)


@page(*JUDGING)
def label(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _show(request, actor)


@page(*JUDGING, methods=("POST",))
def answer(request: HttpRequest, actor: Actor, drawn_id: int) -> HttpResponse:
    typed, as_ruling = _typed(request), request.POST.get("stage") == "final"
    try:
        answering.answer(actor, drawn_id, typed, as_ruling=as_ruling)
    except BadInputError as error:
        answering.keep_draft(actor, drawn_id, typed)
        return _show(request, actor, error=str(error))
    return _show(request, actor, notice="Saved.")


@page(*JUDGING, methods=("POST",))
def postpone(request: HttpRequest, actor: Actor, drawn_id: int) -> HttpResponse:
    answering.keep_draft(actor, drawn_id, _typed(request))
    answering.postpone(actor, drawn_id)
    return _show(request, actor, notice="Postponed until tomorrow.")


@page(*JUDGING, methods=("POST",))
def draft(request: HttpRequest, actor: Actor, drawn_id: int) -> HttpResponse:
    typed_at = filters(Clock(request.POST)).get("typed_at")
    answering.keep_draft(actor, drawn_id, _typed(request), typed_at)
    return HttpResponse(status=204)


@page(*JUDGING, methods=("POST",))
def renew(request: HttpRequest, actor: Actor) -> HttpResponse:
    answering.renew(actor)
    return HttpResponse(status=204)


@page(*JUDGING)
def page_picture(request: HttpRequest, actor: Actor, record_id: int) -> HttpResponse:
    with custody():
        if not answerable(actor).filter(record_id=record_id).exists():
            raise Http404
        found = access_original(actor, record_id)
    return picture_of(request, found)


def _typed(request: HttpRequest) -> Typed:
    grade = request.POST.getlist("grade")
    return typed_in(request.POST) | ({"grade": grade} if tuple(grade) in answering.GRADES else {})


def _show(request: HttpRequest, actor: Actor, *, notice: str = "", error: str = "") -> HttpResponse:
    turn = answering.take_turn(actor)
    if turn is None and request.method == "POST":
        messages.add_message(
            request, *(messages.ERROR, error) if error else (messages.SUCCESS, notice)
        )
        return go_to(request, url_for(actor, "drawn"))
    if turn is None:
        return render(request, "audits/nothing_to_label.html")
    context = vars(turn) | {"notice": notice, "error": error, "page_route": "label_page"}
    context["most_left"] = MOST_WAITING
    if is_htmx(request) and request.POST.get("record") == str(turn.record.id):
        del context["record"]
    return render(
        request, "audits/_step.html" if is_htmx(request) else "audits/screen.html", context
    )
