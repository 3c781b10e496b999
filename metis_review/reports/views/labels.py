from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.gold.models import GoldVersion
from metis_review.gold.queries import history
from metis_review.pages.gate import page
from metis_review.records.access import visible
from metis_review.reports.labels import chapters
from metis_review.reviews.access import closed_to
from metis_review.reviews.queries import open_questions
from metis_review.rubrics.queries import current_rubric, field_named
from metis_review.rules.authority import Action
from metis_review.runs.queries import attempts_on, standing_among
from metis_review.variants.access import readable_variants

MOST_VARIANTS = 20


@page(Action.READ_DECISIONS)
def label(request: HttpRequest, actor: Actor, record_id: int, field: str) -> HttpResponse:
    rubric = current_rubric(actor).rubric
    definition = field_named(rubric, field)
    rows = visible(actor, history(GoldVersion(record_id=record_id, field=definition.id)))
    rows = rows.select_related("record", "rubric", "imported", "decision").defer("record__text")
    if not (versions := list(rows)):
        raise Http404
    newest = versions[0]
    question = open_questions(actor).filter(**newest.same_case()).first()
    closed = closed_to(actor, newest)
    context: dict[str, Any] = {"subject": newest.record, "field": definition, "question": question}
    if not (closed and question):
        attempts = attempts_on(newest).select_related("candidate").defer("trajectory", "retrieved")
        shown = standing_among(attempts) if actor.may(Action.READ_RESULTS) and not closed else []
        variants = readable_variants(actor).filter(
            parent=record_id, fields__contains=[newest.field]
        )
        context |= {
            "version": newest,
            "chapters": list(chapters(actor, definition, versions, shown)),
            "dependents": [each for each in rubric.fields if definition.id in each.depends_on],
            "variants": variants.defer("record__text", "parent__text")[:MOST_VARIANTS]
            if actor.may(Action.READ_RECORDS)
            else [],
        }
    return render(request, "gold/label.html", context)
