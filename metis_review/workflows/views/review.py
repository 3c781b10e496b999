from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.pages.gate import is_htmx, page, url_for
from metis_review.reviews.access import access_question
from metis_review.reviews.actions import leasing
from metis_review.reviews.actions.drafting import save_draft
from metis_review.reviews.forms import number_in, statement_from, typed_in
from metis_review.reviews.models import Lane, Question, Stage
from metis_review.reviews.queries import Sitting
from metis_review.reviews.statements import Statement
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import JUDGING
from metis_review.workflows import reviewing
from metis_review.workflows.reveal import lately_decided
from metis_review.workflows.views.desk import Desk, describe, show

# These pages open to every member: someone whose authority has just been withdrawn must still
# be told so, and keep their draft. The actions check authority.


@page()
def review(request: HttpRequest, actor: Actor) -> HttpResponse:
    desk = Desk.of(request)
    if desk.lane == Lane.ADJUDICATION:
        leasing.turn_to(actor, desk.lane, desk.among)
    return show(request, actor, wanted=number_in(request.GET, "question"))


@page(methods=("POST",))
def lock(request: HttpRequest, actor: Actor, question_id: int) -> HttpResponse:
    return _send(request, actor, question_id, Stage.INITIAL, reviewing.lock)


@page(methods=("POST",))
def finish(request: HttpRequest, actor: Actor, question_id: int) -> HttpResponse:
    return _send(request, actor, question_id, Stage.FINAL, reviewing.finish)


@page(methods=("POST",))
def postpone(request: HttpRequest, actor: Actor, question_id: int) -> HttpResponse:
    question = access_question(actor, question_id)
    _keep_draft(request, actor, question, Stage.INITIAL)
    leasing.postpone(actor, question)
    return _next(request, actor, notice="Postponed until tomorrow. It waits in your inbox.")


@page(methods=("POST",))
def draft(request: HttpRequest, actor: Actor, question_id: int) -> HttpResponse:
    stage = Stage.FINAL if request.POST.get("stage") == Stage.FINAL else Stage.INITIAL
    _keep_draft(request, actor, access_question(actor, question_id), stage)
    return HttpResponse(status=204)


@page(*JUDGING)
def related(request: HttpRequest, actor: Actor, question_id: int) -> HttpResponse:
    """A fragment of the reveal, fetched when opened."""
    rulings = lately_decided(actor, access_question(actor, question_id))
    return render(request, "review/_related.html", {"related": rulings})


@page(methods=("POST",))
def renew(request: HttpRequest, actor: Actor) -> HttpResponse:
    for lane in Lane:
        leasing.renew(actor, lane)
    return HttpResponse(status=204)


def _send(
    request: HttpRequest,
    actor: Actor,
    question_id: int,
    stage: Stage,
    step: Callable[[Actor, Question, Statement], reviewing.Result],
) -> HttpResponse:
    question = access_question(actor, question_id)
    field = current_rubric(actor).rubric.field(question.field)
    try:
        answer = partial(step, actor, question, statement_from(typed_in(request.POST), field))
        seat = partial(Desk.of(request).seat, actor, question.record)
        result, sitting = reviewing.move_on(answer, seat)
    except BadInputError as error:
        problem = str(error)
    except NotAllowedError as error:
        problem = f"Your answer was not accepted, and your draft is kept. {error}"
    else:
        return _next(request, actor, describe(result), sitting)
    _keep_draft(request, actor, question, stage)
    return show(request, actor, wanted=question.pk, error=problem)


def _next(
    request: HttpRequest, actor: Actor, notice: str, sitting: Sitting | None = None
) -> HttpResponse:
    if is_htmx(request):
        return show(request, actor, notice=notice, sitting=sitting)
    messages.success(request, notice)
    return redirect(url_for(actor, "review", **Desk.of(request).query))


def _keep_draft(request: HttpRequest, actor: Actor, question: Question, stage: Stage) -> None:
    typed_at = number_in(request.POST, "typed_at") or None
    save_draft(actor, question, stage, typed_in(request.POST), typed_at)
