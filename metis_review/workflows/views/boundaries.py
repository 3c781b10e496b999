from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.ledger.digests import digest
from metis_review.pages.forms import Form, errors_on, prose
from metis_review.pages.gate import page, url_for
from metis_review.releases.queries import put_on_hold_by
from metis_review.reviews import routing
from metis_review.reviews.access import access_question, answers_closed
from metis_review.reviews.actions.judging import look
from metis_review.reviews.models import Lane, Question
from metis_review.reviews.queries import judgments_on, standing_finals
from metis_review.rubrics.queries import current_rubric, field_named
from metis_review.rules.authority import Action
from metis_review.variants.access import readable_variants
from metis_review.workflows.boundaries import Reach, approve_rule, rule_on_the_case
from metis_review.workflows.previews import preview
from metis_review.workflows.views import groups
from metis_review.workflows.views.desk import Desk
from pipeline.rubric import Field, Rubric, Rule
from pipeline.tags import Severity

LISTED = 25


class RuleForm(Form):
    based_on = forms.IntegerField(widget=forms.HiddenInput)
    name = forms.CharField(
        label="Short name", max_length=60, help_text="Such as “record, not event”."
    )
    text = prose("The rule", help_text="Reviewers and the agent will read it word for word.")
    severity = forms.ChoiceField(
        label="How serious a breach is",
        choices=[(each.value, each.capitalize()) for each in Severity],
    )
    tag = forms.ChoiceField(label="It guards against an agent that…")
    answers = forms.MultipleChoiceField(
        label="Ask again only where gold says",
        help_text="With none ticked, all gold on this field is asked again.",
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    words = forms.CharField(label="…and only where the record contains", required=False)

    def rule(self, rubric: Rubric, field: Field) -> Rule:
        given = self.cleaned_data
        rule_id = slugify(given["name"], allow_unicode=True)
        if not rule_id or any(rule.id == rule_id for rule in rubric.rules):
            raise BadInputError("Give the rule a short name that no other rule has.")
        return Rule(
            id=rule_id,
            text=given["text"],
            fields=(field.id,),
            tags=(given["tag"],),
            severity=given["severity"],
        )


@page(Action.SET_BOUNDARY)
def boundaries(request: HttpRequest, actor: Actor) -> HttpResponse:
    context = groups.overview(request, actor, Lane.BOUNDARY)
    return render(request, "review/boundaries.html", context)


@page(Action.SET_BOUNDARY, methods=("GET", "POST"))
def boundary(request: HttpRequest, actor: Actor, field: str) -> HttpResponse:
    version = current_rubric(actor)
    definition = field_named(version.rubric, field)
    initial = {"based_on": version.number, "severity": Severity.HIGH, "tag": "rubric"}
    form = RuleForm(request.POST or None, initial=initial)
    questions = _waiting(request, actor, definition)
    if "notes" in request.POST:
        for question in questions[:LISTED]:
            look(actor, question)
        form = RuleForm(initial={each.name: each.data for each in form})  # kept, but not checked
    form.offer("tag", [(tag.name, tag.explained) for tag in actor.policy.tags.values()])
    form.offer("answers", [(label, label) for label in definition.labels])
    context: dict[str, Any] = {}
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            rule = form.rule(version.rubric, definition)
            reach = Reach([definition.id], given["answers"], given["words"])
            # Approval is of what was previewed; a form that was edited since is previewed again.
            context["previewed"] = digest([rule.model_dump(), reach.answers, reach.words])
            if request.POST.get("approve") == context["previewed"]:
                new = approve_rule(actor, rule, reach, list(questions), based_on=given["based_on"])
                messages.success(
                    request,
                    f"Rubric version {new.number} is approved. The cases that the rule touches "
                    "go to a batch.",
                )
                return redirect(url_for(actor, "boundaries"))
            context["touched"] = preview(actor, reach)
            context["at_stake"] = put_on_hold_by(actor, version.rubric.with_rule(rule))
    context |= {
        "form": form,
        "field": definition,
        "rules": version.rubric.rules_for(definition.id),
        "question_count": questions.count(),
        "cases": [_case(actor, question) for question in questions[:LISTED]],
    }
    return render(request, "review/boundary.html", context)


@page(Action.SET_BOUNDARY, methods=("POST",))
def no_rule(request: HttpRequest, actor: Actor, question_id: int) -> HttpResponse:
    question = access_question(actor, question_id)
    rule_on_the_case(actor, question)
    return redirect(url_for(actor, "review", lane=Lane.ADJUDICATION, field=question.field))


def _waiting(request: HttpRequest, actor: Actor, field: Field) -> QuerySet[Question]:
    """The field's boundary questions, and the group of disputes that the attorney came from."""
    waiting = Q(pk__in=routing.answerable(actor, Lane.BOUNDARY).values("question"))
    if "dispute" in request.GET:
        disputes = routing.answerable(actor, Lane.ADJUDICATION).filter(Desk.of(request).among)
        waiting |= Q(pk__in=disputes.values("question"))
    questions = Question.objects.filter(waiting, field=field.id).select_related("record")
    return questions.annotate(closed=answers_closed(actor)).order_by("id")


def _case(actor: Actor, question: Any) -> dict[str, Any]:
    variants = readable_variants(actor).filter(parent=question.record)
    return {
        "question": question,
        "passages": [question.record.text[start:end] for start, end in question.spans],
        "variants": variants.filter(fields__contains=[question.field])[:LISTED],
        "judgments": [] if question.closed else standing_finals(judgments_on(question=question)),
    }
