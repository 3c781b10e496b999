"""Lists of attempts, the replay of one, and their audit log."""

import json
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.pages.downloads import download
from metis_review.pages.forms import filters
from metis_review.pages.gate import page
from metis_review.pages.paging import MOST_COUNTED, paged
from metis_review.records.access import visible
from metis_review.records.models import Record
from metis_review.reviews.access import answers_closed, closed_to, readable_answers
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Action
from metis_review.runs.access import access_attempt, access_machine, access_run
from metis_review.runs.audit_log import audit_log
from metis_review.runs.forms.runs import AttemptFilter
from metis_review.runs.models import Attempt, Candidate, Signal
from pipeline.tags import Severity

MOST_SHOWN_CHARACTERS = 20_000
STEPS_LISTED = 100


def listing(
    request: HttpRequest, actor: Actor, attempts: QuerySet[Attempt], *, chosen: bool = False
) -> dict[str, Any]:
    """The context of `runs/_attempts.html`."""
    form = AttemptFilter(actor, request.GET)
    wanted = filters(form)
    critical = Signal.objects.filter(project=actor.project, severity=Severity.CRITICAL)
    readable = readable_answers(actor, attempts)
    offending = readable.filter(pk__in=critical.values("attempt"))
    # To be in a filtered list, or to have been run again, tells something of a closed answer.
    if wanted.pop("critical", False):
        rows = offending
    elif chosen or wanted.keys() & {"outcome", "status"}:
        rows = readable
    else:
        rows = visible(actor, attempts).exclude(Q(repeat__gt=1) & answers_closed(actor))
    if key := wanted.pop("record", None):
        rows = rows.filter(record__in=Record.objects.filter(project=actor.project, key=key))
    rows = rows.filter(**wanted).annotate(
        closed=answers_closed(actor), critical=Exists(critical.filter(attempt=OuterRef("pk")))
    )
    columns = ("field", "repeat", "outcome", "label", "status", "record__key", "record__title")
    return {
        "form": form,
        "page": paged(request, rows.select_related("record").only(*columns).order_by("id")),
        "field_names": field_names(actor),
        "critical": offending[:MOST_COUNTED].count(),
        "most_counted": MOST_COUNTED,
    }


@page(Action.READ_RESULTS)
def replay(request: HttpRequest, actor: Actor, attempt_id: int) -> HttpResponse:
    attempt = access_attempt(actor, attempt_id)
    context: dict[str, Any] = {"attempt": attempt, "field_names": field_names(actor)}
    if closed_to(actor, attempt):
        return render(request, "runs/replay.html", context | {"closed": True})
    steps = list(enumerate(attempt.trajectory, start=1))
    asked = request.GET.get("step", "")
    number = min(max(int(asked), 1), len(steps)) if asked.isdecimal() and len(asked) < 10 else 1
    first = max(number - STEPS_LISTED // 2, 0)
    signals = list(attempt.signals.order_by("id"))
    context |= {
        "steps": steps[first : first + STEPS_LISTED],
        "number": number,
        "last": len(steps),
        "step": _shown(attempt.trajectory[number - 1]) if steps else None,
        "critical": [each for each in signals if each.severity == Severity.CRITICAL],
        "signals": [each for each in signals if each.severity != Severity.CRITICAL],
        "ratings": attempt.ratings.select_related("judge").order_by("id"),
    }
    return render(request, "runs/replay.html", context)


def _shown(step: dict[str, Any]) -> dict[str, Any]:
    output = step.get("output")
    cited = output.get("evidence") if isinstance(output, dict) else None
    citations = (
        [each for each in cited if isinstance(each, dict)] if isinstance(cited, list) else []
    )
    rest = {k: v for k, v in step.items() if k not in ("kind", "name", "summary", "error")}
    parts = {"Given": rest.pop("input", None), "Returned": rest.pop("output", None)}
    return step | {
        "quotes": [each["quote"] for each in citations if each.get("quote")],
        "parts": [
            (name, _as_text(value))
            for name, value in (parts | {"Also recorded": rest or None}).items()
            if value is not None
        ],
    }


def _as_text(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
    if len(text) <= MOST_SHOWN_CHARACTERS:
        return text
    return text[:MOST_SHOWN_CHARACTERS] + "\n… The audit log has the rest."


@page(Action.READ_RESULTS)
def run_log(request: HttpRequest, actor: Actor, run_id: int) -> StreamingHttpResponse:
    run = access_run(actor, run_id)
    return download(audit_log(actor, run.attempts.all()), f"run-{run.pk}.audit.jsonl")


@page(Action.READ_RESULTS)
def candidate_log(request: HttpRequest, actor: Actor, machine_id: int) -> StreamingHttpResponse:
    candidate = access_machine(actor, Candidate, machine_id)
    lines = audit_log(actor, Attempt.objects.filter(candidate=candidate))
    return download(lines, f"{candidate.name}.audit.jsonl")
