from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.admission import queries
from metis_review.admission.actions.batching import form_batch
from metis_review.admission.forms import BatchFilter, BatchForm
from metis_review.admission.terms import Terms
from metis_review.pages.forms import errors_on, filters
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import paged
from metis_review.rules.authority import Action


@page(Action.SEAL, methods=("GET", "POST"))
def overview(request: HttpRequest, actor: Actor) -> HttpResponse:
    reserves = queries.reserves(actor)
    wanted = (reserves.plan.terms if reserves.plan else Terms()).matters
    form = BatchForm(request.POST or None, initial={"matters": min(wanted, reserves.unbatched)})
    if form.is_valid():
        with errors_on(form):
            batch = form_batch(actor, **form.cleaned_data)
            return redirect(url_for(actor, "sealed_batch", batch.pk))
    search = BatchFilter(request.GET)
    batches = paged(request, queries.search_batches(actor, **filters(search)))
    attempts = queries.admissions(actor).filter(batch__in=batches.rows)
    context = {
        "new": form,
        "form": search,
        "reserves": reserves,
        "page": batches,
        "attempts": [(each, queries.stage_of(each)) for each in attempts],
    }
    return render(request, "admission/custody.html", context)
