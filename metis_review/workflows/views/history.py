from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.pages.forms import Form, filters
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import paged
from metis_review.records.typesetting import typeset
from metis_review.reviews.access import access_own_final
from metis_review.reviews.forms import statement_from, typed_in
from metis_review.reviews.models import Question
from metis_review.reviews.queries import is_asked_again, own_finals
from metis_review.rubrics.queries import current_rubric, field_names
from metis_review.rules.authority import JUDGING
from metis_review.rules.settlement import Response
from metis_review.workflows import reviewing
from metis_review.workflows.views.desk import after_the_lock, describe


class HistoryFilter(Form):
    q = forms.CharField(label="Record or note", required=False)
    field = forms.ChoiceField(required=False)


@page(*JUDGING)
def history(request: HttpRequest, actor: Actor) -> HttpResponse:
    names = field_names(actor)
    form = HistoryFilter(request.GET)
    form.offer("field", [("", "Any field"), *names.items()])
    chosen = filters(form)
    finals = own_finals(actor).select_related("record", "question", "initial", "successor")
    if words := chosen.get("q"):
        columns = ("record__title", "record__key", "note")
        finals = finals.filter(Q(*((f"{c}__icontains", words) for c in columns), _connector=Q.OR))
    if "field" in chosen:
        finals = finals.filter(field=chosen["field"])
    pending = is_asked_again(state=Question.State.OPEN)
    finals = finals.annotate(asked_again=is_asked_again(), pending=pending).defer("record__text")
    context = {"form": form, "page": paged(request, finals), "field_names": names}
    return render(request, "review/history.html", context)


@page(*JUDGING, methods=("GET", "POST"))
def reopen(request: HttpRequest, actor: Actor, judgment_id: int) -> HttpResponse:
    earlier = access_own_final(actor, judgment_id)
    question, initial = earlier.question, earlier.initial
    if initial is None or initial.response == Response.OUT_OF_SCOPE:
        raise Http404  # they never locked an answer, so nothing may be revealed to them
    if own_finals(actor).filter(is_asked_again(), pk=earlier.pk).exists():
        return redirect(url_for(actor, "case", question.record_id, question.field))
    typed, error = typed_in(request.POST), ""
    if request.method == "POST":
        try:
            field = current_rubric(actor).rubric.field(question.field)
            result = reviewing.reopen(actor, earlier, statement_from(typed, field))
        except (BadInputError, NotAllowedError) as refusal:
            error = str(refusal)
        else:
            messages.success(request, describe(result))
            return redirect(url_for(actor, "history"))
    context = after_the_lock(actor, question, initial, typed, earlier) | {
        "record": typeset(question.record, around=question.opens_at),
        "reopening": earlier,
        "error": error,
    }
    return render(request, "review/screen.html", context)
