import io
import zipfile
from typing import Any

from allauth.account.decorators import reauthentication_required
from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from metis_review.accounts.actor import Actor
from metis_review.admission import queries as admitted
from metis_review.audits.plots import Row, intervals
from metis_review.errors import BadInputError
from metis_review.pages.gate import page, url_for
from metis_review.releases import queries
from metis_review.releases.actions import deploying, planning, signing
from metis_review.releases.checking import ReleaseCheck
from metis_review.releases.claims import caveats
from metis_review.releases.forms import ReasonForm
from metis_review.releases.models import Evidence, Manifest
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import READS_RELEASES, Action


@page(*READS_RELEASES, methods=("GET", "POST"))
def release(request: HttpRequest, actor: Actor, nomination_id: int) -> HttpResponse:
    """Posting here has the evaluator bring the evidence up to date, and shows the page again."""
    check = _check(actor, nomination_id)
    if request.method == "POST" and not check.regression:
        planning.ask_evaluator(actor, Evidence.Kind.REGRESSION, check.candidate, check.incumbent)
    elif request.method == "POST" and check.awaits_its_manifest:
        signing.ask_for_manifest(actor, check.nomination)
    context = _context(actor, check) | {"reason_form": ReasonForm()}
    return render(request, "releases/release.html", context)


@page(*READS_RELEASES)
def report(request: HttpRequest, actor: Actor, nomination_id: int) -> HttpResponse:
    context = _context(actor, _check(actor, nomination_id))
    attempts = [(each, admitted.stage_of(each)) for each in admitted.admissions(actor)[:100]]
    return render(request, "releases/report.html", context | {"attempts": attempts})


@page(Action.RELEASE, methods=("GET", "POST"))
@reauthentication_required  # type: ignore[untyped-decorator]
def sign(request: HttpRequest, actor: Actor, nomination_id: int) -> HttpResponse:
    check = _check(actor, nomination_id)
    if request.method == "POST":
        signing.sign_off(actor, check.nomination, request.POST.get("subject", ""))
        messages.success(request, "You have signed off.")
    elif check.may_be_signed:
        return render(request, "releases/sign.html", _context(actor, check))
    return redirect(url_for(actor, "release", nomination_id))


@page(Action.RELEASE, methods=("POST",))
def revoke(request: HttpRequest, actor: Actor, nomination_id: int) -> HttpResponse:
    form = ReasonForm(request.POST)
    reason = form.cleaned_data["reason"] if form.is_valid() else ""
    deploying.revoke(actor, _manifest(actor, nomination_id), reason)
    return redirect(url_for(actor, "release", nomination_id))


@page(*READS_RELEASES)
def download(request: HttpRequest, actor: Actor, nomination_id: int) -> FileResponse:
    manifest, bundle = _manifest(actor, nomination_id), io.BytesIO()
    files = {"manifest.json": manifest.envelope, "public.pem": manifest.public_key}
    with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (files | manifest.exhibits).items():
            archive.writestr(name, text)
    bundle.seek(0)
    name = f"release-{manifest.nomination.candidate.name}.zip"
    return FileResponse(bundle, as_attachment=True, filename=name)


@page()
def public_key(request: HttpRequest, actor: Actor) -> FileResponse:
    from metis_review.manifests.key_store import KeyStore

    file = KeyStore.current().public_file
    if not file.exists():
        raise BadInputError("There is no key yet. It is made for the first manifest or notice.")
    return FileResponse(file.open("rb"), as_attachment=True)


def _check(actor: Actor, nomination_id: int) -> ReleaseCheck:
    return ReleaseCheck(actor, get_object_or_404(admitted.nominations(actor), pk=nomination_id))


def _manifest(actor: Actor, nomination_id: int) -> Manifest:
    if manifest := _check(actor, nomination_id).manifest:
        return manifest
    raise Http404


def _context(actor: Actor, check: ReleaseCheck) -> dict[str, Any]:
    context: dict[str, Any] = {"check": check, "caveats": caveats(check)}
    context["field_names"] = field_names(actor)
    if check.scorings:
        scored, terms = check.scorings[0].content, check.terms
        slices = zip(terms.slices, scored["slices"], strict=True)
        context |= {
            "scored": scored,
            "overall": intervals([Row("All sealed matters", scored["estimate"], terms.margin)]),
            "slices": intervals(
                [Row(s["name"], s["estimate"], p.limit, p.needs_bound) for p, s in slices]
            ),
        }
    if check.scorings[1:]:
        before, after = (scoring.content["estimate"] for scoring in check.scorings)
        rows = [Row("With the first labels", before), Row("With the corrected labels", after)]
        context["rerun"] = {
            "plot": intervals(rows),
            "model": after["worst"],
            "label": before["worst"] - after["worst"],
        }
    if check.manifest:
        readings = Evidence.objects.filter(
            candidate=check.candidate,
            kind=Evidence.Kind.MONITORING,
            created_at__gt=check.manifest.created_at,
        )
        context["reading"] = readings.order_by("-id").first()
        context["audits"] = queries.audits_since(actor, check.manifest)
    return context
