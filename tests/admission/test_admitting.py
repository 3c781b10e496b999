import pytest

from metis_review.admission import queries
from metis_review.admission.actions import admitting, batching, exchanging
from metis_review.audits.actions import answering
from metis_review.audits.queries import count_waiting, progress
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.formats.lines import OutputLine
from metis_review.gold.queries import valid_gold
from metis_review.ledger.verification import verify
from metis_review.records.models import Partition
from metis_review.reports import team
from metis_review.reports.holds import holds
from metis_review.reviews.queries import minutes_left
from metis_review.rubrics.actions import approve_rubric
from metis_review.runs.actions.registering import register as register_machine
from metis_review.runs.models import Candidate
from pipeline.candidates import parse_config
from pipeline.rubric import Rubric
from tests.admitting import (
    MATTERS,
    admit,
    answer_sealed,
    cases,
    check,
    commit,
    develop,
    form_batch,
    label_all,
    label_sealed,
    nominate,
    records,
    register,
    results,
    version,
)
from tests.firm import FIELD, RUBRIC, lines
from tests.stand_in import StandIn


@pytest.fixture
def planned(firm):
    develop(firm)
    register(firm)


def narrow_the_first_field(firm):
    fields = [RUBRIC["fields"][0] | {"claim": "Notice was served."}, RUBRIC["fields"][1]]
    approve_rubric(
        firm.actor("attorney"), Rubric(**RUBRIC | {"fields": fields}), "Narrower.", based_on=1
    )


def assign(firm, batch, *names, **options):
    ids = [firm.member(name).user_id for name in names]
    batching.assign(firm.actor("custodian"), batch, ids, **options)


@pytest.mark.usefixtures("planned")
def test_an_abandoned_attempt_refunds_neither_its_batch_nor_its_alpha(firm):
    admission = commit(firm)
    admitting.abandon(firm.actor("custodian"), admission, "The wrong build.")

    with pytest.raises(BadInputError, match="spent"):
        admitting.commit(firm.actor("custodian"), admission.batch, nominate(firm))
    assert queries.reserves(firm.operator).budget.left == 0.1
    assert "abandoned" in check(firm).gates[3].reason


def test_a_new_plan_does_not_refill_the_error_budget_unless_it_declares_one(firm):
    develop(firm, sealed=3)
    register(firm, matters=1, new_budget=0.05)
    commit(firm, matters=1)
    register(firm, matters=1)
    batch, nomination = form_batch(firm, 1), nominate(firm)

    with pytest.raises(BadInputError, match="budget is spent"):
        admitting.commit(firm.actor("custodian"), batch, nomination)
    assert "budget spent" in [hold.cause for hold in holds(firm.operator)]

    register(firm, matters=1, new_budget=0.25)
    assert queries.reserves(firm.operator).attempts_left == 2


@pytest.mark.usefixtures("planned")
@pytest.mark.parametrize(
    ("options", "refusal"), [({"was_exposed": True}, "exposed"), ({"matters": 3}, "needs 12")]
)
def test_an_exposed_or_small_batch_cannot_be_committed(firm, options, refusal):
    with pytest.raises(BadInputError, match=refusal):
        admitting.commit(firm.actor("custodian"), form_batch(firm, **options), nominate(firm))


@pytest.mark.usefixtures("planned")
def test_only_assigned_reviewers_who_are_no_developers_label_a_batch(firm):
    batch = form_batch(firm)
    firm.member("paralegal-3", "developer")
    with pytest.raises(BadInputError, match="no developers"):
        assign(firm, batch, "paralegal-3")

    assign(firm, batch, "paralegal", "attorney", ask_now=True)
    firm.member("attorney", "developer")

    assert [label_all(firm, name) for name in ("paralegal-2", "attorney", "paralegal")] == [
        0,
        0,
        24,
    ]


def test_a_partial_plan_asks_about_every_difference_and_a_share_of_the_rest(firm):
    develop(firm)
    register(firm, labelled_share=0.5)
    admission = commit(firm)
    assign(firm, admission.batch, "paralegal")
    assert label_all(firm) == 0

    answer_sealed(firm, admission, old=lambda number, field: number < 3 and field == FIELD)

    assert label_all(firm) == 3 + MATTERS
    assert check(firm).admitted.estimate.worst == pytest.approx(-3 / 24)


@pytest.mark.usefixtures("planned")
def test_labels_that_never_came_count_against_the_candidate(firm):
    admission = commit(firm)
    answer_sealed(firm, admission, old=lambda *_: True)
    assert check(firm).scorings == []

    admitting.close_labelling(firm.actor("custodian"), admission)
    firm.work()

    found = check(firm).admitted.estimate
    assert (found.best, found.worst, results(firm)[3]) == (-1, 1, "hold")


@pytest.mark.usefixtures("planned")
def test_only_the_custodian_in_person_exports_and_an_answer_cannot_be_replaced(firm):
    admission = commit(firm)
    for outsider in (firm.operator, firm.actor("developer"), firm.actor("attorney")):
        with pytest.raises(NotAllowedError):
            exchanging.export_inputs(outsider, admission)
    assert "outputs awaited" in [hold.cause for hold in holds(firm.operator)]
    answer_sealed(firm, admission, new=lambda *_: True)

    for rows, refusal in ((records("s", 1), "which stands"), (records("d", 1), "No line is about")):
        with pytest.raises(BadInputError, match=refusal):
            exchanging.import_answers(
                firm.actor("custodian"), admission, version(firm), lines(OutputLine, cases(rows))
            )


def test_the_evaluator_runs_a_candidate_that_can_be_run_here(firm, monkeypatch):
    monkeypatch.setenv("STAND_IN_API_KEY", "not a key")
    develop(firm, sealed=2)
    register(firm, matters=2)
    with StandIn() as server:
        config = parse_config(server.config())
        firm.set_policy(allowed_destinations=(config.destination,))
        register_machine(firm.operator, Candidate, "hosted", config)
        admission = commit(firm, "hosted", matters=2)
        firm.work()
    given = cases(records("s", 2))
    exchanging.import_answers(
        firm.actor("custodian"), admission, version(firm, "old"), lines(OutputLine, given)
    )
    label_sealed(firm, admission.batch, given)

    scored = check(firm, "hosted").scorings[0].content
    assert (scored["estimate"]["cases"], scored["estimate"]["unknown"]) == (4, 0)
    page = firm.client("attorney").get(firm.url("release", admission.nomination_id)).text
    assert "it was sent to be answered by hosted" in page


@pytest.mark.usefixtures("planned")
def test_a_label_defect_voids_the_comparison_and_the_rerun_shows_its_effect_apart(firm):
    def faulty(number, field):
        return number < 6 and field == FIELD

    admission = commit(firm)
    label_sealed(firm, admission.batch, cases(answer_sealed(firm, admission, new=faulty), faulty))
    assert results(firm)[3] == "pass"

    admitting.void(firm.actor("custodian"), admission, "Silence was misread.", [FIELD])
    assign(firm, admission.batch, "paralegal")

    assert label_all(firm) == MATTERS
    rerun = (
        firm.client("attorney").get(firm.url("release", admission.nomination_id)).context["rerun"]
    )
    assert (rerun["model"], rerun["label"]) == (0.25, -0.5)
    assert results(firm)[2:4] == ["hold", "hold"]
    assert queries.reserves(firm.operator).budget.left == 0.1


@pytest.mark.usefixtures("planned")
def test_labels_made_under_a_rule_that_has_changed_are_asked_again_at_commitment(firm):
    batch = form_batch(firm)
    label_sealed(firm, batch, cases(records("s", MATTERS)))
    narrow_the_first_field(firm)

    admitting.commit(firm.actor("custodian"), batch, nominate(firm))

    assert progress(batch.labelling).open == MATTERS


@pytest.mark.usefixtures("planned")
def test_the_count_of_drawn_questions_says_when_it_stopped_counting(firm):
    more = records("m", 40)
    firm.add_records(*more, partition=Partition.SEALED)
    assign(firm, form_batch(firm, MATTERS + len(more)), "paralegal", ask_now=True)

    assert "100+ left" in firm.client("paralegal").get(firm.url("drawn")).text


def test_a_spent_batch_retires_into_gold_and_never_returns_to_the_pool(firm):
    develop(firm, sealed=MATTERS + 1)
    register(firm)
    spent = admit(firm).batch
    form_batch(firm, 1)

    batching.retire(firm.actor("custodian"), spent)

    assert valid_gold(firm.actor("developer")).count() == 2 * (6 + MATTERS)
    assert queries.reserves(firm.operator).unbatched == 0
    assert verify(firm.project.pk).ok


@pytest.mark.usefixtures("planned")
def test_a_paralegal_who_carried_the_answers_as_custodian_cannot_label_them_blind(firm):
    firm.member("custodian", "paralegal")
    admission = commit(firm)
    assign(firm, admission.batch, "custodian", "paralegal")
    assert count_waiting(firm.actor("custodian")) == 2 * MATTERS

    answer_sealed(firm, admission)

    assert [label_all(firm, name) for name in ("custodian", "paralegal")] == [0, 2 * MATTERS]


@pytest.mark.usefixtures("planned")
def test_labels_made_under_a_rule_that_has_changed_do_not_retire_into_gold(firm):
    batch = admit(firm).batch
    narrow_the_first_field(firm)

    assert batching.retire(firm.actor("custodian"), batch).gold == MATTERS


@pytest.mark.usefixtures("planned")
def test_time_on_a_sealed_question_comes_out_of_the_week_and_into_the_teams_figures(firm):
    assign(firm, form_batch(firm), "paralegal", ask_now=True)
    before = minutes_left(firm.actor("paralegal"))
    turn = answering.take_turn(firm.actor("paralegal"))
    typed = {"answer": ["supported"], "found_nothing": ["on"], "seconds": ["180"]}

    answering.answer(firm.actor("paralegal"), turn.question.id, typed)

    assert minutes_left(firm.actor("paralegal")) == before - 3
    rows = team.team_figures(firm.actor("admin"), days=7).reviewers
    assert [(row.minutes, row.minutes_this_week) for row in rows if row.minutes] == [(3, 3)]


@pytest.mark.usefixtures("planned")
def test_no_failing_matter_still_leaves_the_exact_bound_on_their_share(firm):
    admission = commit(firm)
    label_sealed(firm, admission.batch, cases(answer_sealed(firm, admission)))

    failing = check(firm).scorings[0].content["failing"]

    assert (failing["worst"], failing["matters"]) == (0, MATTERS)
    assert failing["upper"] == pytest.approx(1 - failing["alpha"] ** (1 / MATTERS))


@pytest.mark.usefixtures("planned")
def test_a_file_of_labels_may_cover_more_than_the_batch_but_must_touch_it(firm):
    batch = form_batch(firm, 5)
    with pytest.raises(BadInputError, match="No line is about a record in this batch"):
        label_sealed(firm, batch, cases(records("elsewhere", 2)))

    label_sealed(firm, batch, cases([*records("s", MATTERS), *records("elsewhere", 2)]))

    assert progress(batch.labelling).settled == 2 * 5


@pytest.mark.usefixtures("planned")
def test_a_batchs_page_that_is_left_open_is_drawn_afresh_once_it_is_scored(firm):
    url = firm.url("sealed_batch", admit(firm).batch.pk)

    polled = firm.client("custodian").get(url, headers={"HX-Request": "true"})

    assert polled["HX-Redirect"] == url
