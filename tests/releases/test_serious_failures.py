"""A plan's limit on the share of matters with a serious failure."""

import pydantic
import pytest

from metis_review.admission.actions import batching
from metis_review.admission.terms import Terms
from metis_review.errors import BadInputError
from metis_review.releases.actions import planning
from metis_review.releases.models import PlanDraft, Revocation
from tests.admitting import (
    admit,
    answer_sealed,
    audit,
    cases,
    check,
    commit,
    develop,
    go_live,
    label_all,
    label_next,
    label_sealed,
    register,
    release,
    results,
    sign,
    version,
)
from tests.firm import FIELD
from tests.reports.reading import text_of_page


@pytest.mark.parametrize(("failing", "result"), [(0, "pass"), (1, "hold"), (8, "fail")])
def test_gate_four_counts_serious_failures_that_the_incumbent_shares(firm, failing, result):
    develop(firm)
    register(firm, serious_limit=0.25)
    admission = commit(firm)
    labels = cases(answer_sealed(firm, admission))
    for label in labels[: 2 * failing]:
        label["label"] = "contradicted"

    label_sealed(firm, admission.batch, labels)

    assert results(firm)[3] == result
    assert check(firm).gates[3].findings[0].result == "pass"
    page = text_of_page(firm.client("developer").get(firm.url("release", admission.nomination_id)))
    assert f"a serious failure in {failing} of these 12 matters" in page


def test_an_imported_label_does_not_erase_a_labellers_grade(firm):
    firm.set_policy(second_opinion_share=1)
    develop(firm)
    register(firm, serious_limit=0.25)
    admission = commit(firm)
    wrong = dict.fromkeys(("old", "new"), lambda number, _: number == 0)
    rows = answer_sealed(firm, admission, **wrong)
    batching.assign(firm.actor("custodian"), admission.batch, [firm.member("paralegal").user_id])
    label_next(firm, "paralegal", grade="serious")

    label_sealed(firm, admission.batch, cases(rows))

    assert results(firm)[3] == "hold"


def test_a_kind_of_error_that_has_since_become_serious_holds_until_the_signing(firm):
    develop(firm)
    register(firm, serious_limit=0.25)
    admit(firm, **dict.fromkeys(("old", "new"), lambda *_: True))
    firm.set_severity("chronology", "high")  # no count depended on it
    assert results(firm)[3] == "pass"

    firm.set_severity("abstention", "high")
    assert results(firm)[3] == "hold"
    assert "abstention" in check(firm).gates[3].reason

    firm.set_severity("abstention", "medium")
    sign(firm)
    firm.work()
    firm.set_severity("abstention", "high")
    assert results(firm) == ["pass"] * 5


@pytest.mark.parametrize(("tag", "limit"), [("negation", 0.25), ("overreach", None)])
def test_no_batch_is_committed_under_a_milder_policy_than_the_plans(firm, tag, limit):
    develop(firm)
    register(firm, serious_limit=limit)
    firm.set_severity(tag, "medium")

    with pytest.raises(BadInputError, match=f"severity of {tag} was lowered"):
        commit(firm)


def test_a_check_that_has_since_become_critical_holds_without_any_limit(firm):
    develop(firm)
    register(firm)
    admit(firm)
    firm.set_severity("abstention", "high")
    assert results(firm)[3] == "pass"

    firm.set_severity("misquote", "critical")

    assert results(firm)[3] == "hold"


@pytest.mark.parametrize("grade", ["serious", "minor"])
def test_an_audit_of_whole_matters_revokes_on_serious_failures_alone(firm, grade):
    manifest = release(firm, serious_limit=0.25, audit_limit=0.9).manifest
    go_live(firm, 6, wrong=lambda _, field: field == FIELD)
    audit(firm, 6, by_matter=True)

    label_all(firm, grade=grade)

    reasons = Revocation.objects.filter(manifest=manifest).values_list("reason", flat=True)
    assert ["at least 54.1% of matters" in each for each in reasons] == [True] * (
        grade == "serious"
    )


def test_a_limit_that_no_batch_of_the_plan_could_show_is_refused(firm):
    develop(firm, sealed=1)
    client, url = firm.client("attorney"), firm.url("edit_plan")
    shown = client.get(url).context
    forms = (shown["form"], shown["slices"].management_form, *shown["slices"])
    typed = {f.html_name: f.value() for form in forms for f in form if f.value() is not None}

    assert "takes 149 sealed matters" in client.post(url, typed | {"serious_limit": 2}).text
    client.post(url, typed | {"serious_limit": 5})
    assert PlanDraft.objects.get(project=firm.project).terms.serious_limit == 0.05
    with pytest.raises(pydantic.ValidationError, match="needs every case labelled"):
        Terms(serious_limit=0.1, labelled_share=0.5)


def test_a_rehearsal_gives_the_chance_of_meeting_the_limit(firm):
    develop(firm, sealed=1)
    firm.add_records("unlabelled")
    planning.draft_plan(firm.actor("developer"), Terms(serious_limit=0.25, matters=12))
    client, url = firm.client("attorney"), firm.url("plan", candidate=version(firm).pk)
    client.post(url)
    firm.work()

    found = client.get(url).context["rehearsal"].content

    assert (found["best"]["serious"], found["worst"]["serious"]) == pytest.approx(
        (1, (6 / 7) ** 12)
    )
