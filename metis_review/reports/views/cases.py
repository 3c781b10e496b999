from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.gold.queries import current_gold, history
from metis_review.pages.gate import page
from metis_review.records.access import access_record
from metis_review.records.models import Original, Record
from metis_review.records.typesetting import typeset
from metis_review.reviews.access import closed_to, ruling_closed
from metis_review.reviews.queries import open_questions
from metis_review.rubrics.queries import current_rubric, field_named
from metis_review.rules.authority import JUDGING, Action
from metis_review.runs.models import Attempt


@page(Action.READ_RECORDS, *JUDGING)
def record(request: HttpRequest, actor: Actor, record_id: int) -> HttpResponse:
    found = access_record(actor, record_id)
    gold = current_gold(actor).filter(record=found).annotate(closed=ruling_closed(actor))
    by_field = {version.field: version for version in gold if actor.may(Action.READ_DECISIONS)}
    asked = set(open_questions(actor).filter(record=found).values_list("field", flat=True))
    fields = current_rubric(actor).rubric.fields
    versions = Record.objects.filter(project=actor.project, key=found.key)
    context = {
        "subject": found,
        "record": typeset(found, around=0),
        "original": Original.objects.filter(record=found).defer("scanned_boxes").first(),
        "versions": versions.values("pk", "version", "created_at").order_by("-version"),
        "cases": [(field, by_field.get(field.id), field.id in asked) for field in fields],
    }
    return render(request, "records/record.html", context)


@page(Action.READ_RECORDS, *JUDGING)
def case(request: HttpRequest, actor: Actor, record_id: int, field: str) -> HttpResponse:
    found = access_record(actor, record_id)
    definition = field_named(current_rubric(actor).rubric, field)
    here = Attempt(**found.case(definition.id))
    question = open_questions(actor).filter(**here.same_case()).first()
    closed = closed_to(actor, here)
    attempts = Attempt.objects.filter(**here.same_case()).select_related("candidate", "inspection")
    shows_gold = actor.may(Action.READ_DECISIONS) and not (closed and question)
    shows_answers = actor.may(Action.READ_RESULTS) and not closed
    context = {
        "subject": found,
        "record": typeset(found, around=0),
        "field": definition,
        "is_asked": question is not None,
        "closed": closed,
        "gold": history(here).select_related("rubric", "imported") if shows_gold else None,
        "attempts": attempts.prefetch_related("ratings__judge", "signals").order_by("-id")
        if shows_answers
        else None,
    }
    return render(request, "records/case.html", context)
