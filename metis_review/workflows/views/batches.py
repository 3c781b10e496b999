"""Like questions, answered blind down one page."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.pages.gate import page, url_for
from metis_review.records.access import visible
from metis_review.reviews import queries
from metis_review.reviews.actions import leasing
from metis_review.reviews.actions.drafting import save_draft
from metis_review.reviews.blind import blind_question
from metis_review.reviews.forms import Typed, number_in, prefilled, statement_from, typed_in
from metis_review.reviews.models import Lane, Question, Stage
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.workflows.reviewing import answer_without_reveal
from metis_review.workflows.views import groups
from metis_review.workflows.views.desk import Desk

LIST_SIZE = 10


@page(Action.APPLY_RULE)
def batches(request: HttpRequest, actor: Actor) -> HttpResponse:
    rules = {rule.id: rule for rule in current_rubric(actor).rubric.rules}
    context = groups.overview(request, actor, Lane.BATCH, "question__rule")
    for group in context["page"]:
        desk = Desk({"field": group["field"], "rule": group["question__rule"]})
        group["rule"] = rules.get(group["question__rule"])
        group["is_mine"] = desk.has_work_for(actor, Lane.BATCH)
    return render(request, "review/batches.html", context)


@page(methods=("GET", "POST"))
def batch(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _down_a_list(request, actor, Lane.BATCH, "batches")


@page(methods=("GET", "POST"))
def rulings(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _down_a_list(request, actor, Lane.ADJUDICATION, "disputes")


@page(methods=("POST",))
def drafts(request: HttpRequest, actor: Actor) -> HttpResponse:
    _keep_drafts(request, actor, _sent_rows(request, actor))
    return HttpResponse(status=204)


def _down_a_list(request: HttpRequest, actor: Actor, lane: Lane, overview: str) -> HttpResponse:
    desk = Desk.of(request)
    if "field" not in desk.query:  # the page states one question for all its rows
        return redirect(url_for(actor, overview))
    errors = _save_rows(request, actor) if request.method == "POST" else {}
    if request.method == "POST" and not errors:
        return redirect(request.get_full_path())
    slots = leasing.take_list(actor, lane, desk.among, LIST_SIZE).blind
    for error in dict.fromkeys(errors[pk] for pk in set(errors) - {s.question_id for s in slots}):
        messages.error(request, error)
    if not slots:
        messages.info(request, "Nothing in that list is left for you.")
        return redirect(url_for(actor, overview if actor.judges else "inbox"))
    typed = queries.drafts(actor, [slot.question_id for slot in slots], Stage.INITIAL)
    rows = [
        (
            blind_question(
                actor, slot.question, Action(slot.duty), typed.get(slot.question_id, {})
            ),
            errors.get(slot.question_id),
        )
        for slot in slots
    ]
    context = {"rows": rows, "lane": lane, "rule_id": desk.query.get("rule")}
    return render(request, "review/list.html", context)


def _sent_rows(request: HttpRequest, actor: Actor) -> dict[Question, Typed]:
    """Without any that a wall has hidden since the list was opened."""
    given = request.POST.getlist("question")[:LIST_SIZE]
    ids = [int(each) for each in given if each.isdecimal() and len(each) < 18]
    questions = visible(actor, Question.objects.select_related("record")).filter(pk__in=ids)
    return {each: typed_in(request.POST, f"{each.pk}-") for each in questions.order_by("id")}


def _keep_drafts(request: HttpRequest, actor: Actor, rows: dict[Question, Typed]) -> None:
    earlier = queries.drafts(actor, [question.pk for question in rows], Stage.INITIAL)
    typed_at = number_in(request.POST, "typed_at") or None
    for question, typed in rows.items():
        if question.pk in earlier or any(map(any, typed.values())):
            save_draft(actor, question, Stage.INITIAL, typed, typed_at)


def _save_rows(request: HttpRequest, actor: Actor) -> dict[int, str]:
    """Each answered row stands or falls alone. One that falls, or is unanswered, stays a draft."""
    rows = _sent_rows(request, actor)
    answered = [question for question, typed in rows.items() if "answer" in typed]
    seconds = {"seconds": request.POST.getlist("seconds")}
    errors = {}
    for question in answered:
        field = current_rubric(actor).rubric.field(question.field)
        try:
            statement = statement_from(prefilled(question) | rows[question] | seconds, field)
            shared = replace(statement, active_seconds=statement.active_seconds // len(answered))
            answer_without_reveal(actor, question, shared)
        except (BadInputError, NotAllowedError) as error:
            errors[question.pk] = str(error)
        else:
            del rows[question]
    _keep_drafts(request, actor, rows)
    if saved := len(answered) - len(errors):
        messages.success(request, f"Saved {saved} answer{pluralize(saved)}.")
    return errors
