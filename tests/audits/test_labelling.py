import pytest

from metis_review.audits import queries
from metis_review.audits.actions import answering
from metis_review.audits.actions.auditing import close_audit
from metis_review.audits.models import BlindAnswer
from metis_review.errors import BadInputError
from metis_review.gold.queries import valid_gold
from metis_review.records.models import Wall
from metis_review.reports.holds import holds
from metis_review.reviews.access import readable_rulings
from metis_review.reviews.actions.judging import look
from tests.admitting import RIGHT, WRONG, audit, go_live, label_all, label_next

TYPED = {"answer": [RIGHT], "found_nothing": ["on"]}


@pytest.fixture
def drawn(firm):
    """The one case of an audit, which needs two judgments."""
    firm.set_policy(second_opinion_share=1)
    go_live(firm, 1, wrong=lambda *_: True)
    return audit(firm, 1).labelling.cases.get()


def allowed(drawn):
    drawn.refresh_from_db()
    return drawn.allowed


def test_two_who_agree_settle_a_case_and_nobody_answers_it_twice(firm, drawn):
    assert label_all(firm, "paralegal") == 1
    assert allowed(drawn) == []

    assert not label_next(firm, "paralegal-2").peers
    assert allowed(drawn) == [RIGHT]


def test_an_adjudicator_answers_blind_and_then_sees_people_but_no_machine(firm, drawn):
    firm.add_outputs({"record": "p0", "field": drawn.field, "label": WRONG, "rationale": "heron"})
    label_next(firm, "paralegal")
    label_next(firm, "paralegal-2", "contradicted")
    assert label_next(firm, "paralegal-3") is None

    assert not label_next(firm, "attorney").peers
    page = firm.client("attorney").get(firm.url("drawn")).text
    assert page.count("A reviewer said") == 2
    assert "heron" not in page
    assert firm.username("paralegal") not in page

    label_next(firm, "attorney", "contradicted")
    assert allowed(drawn) == ["contradicted"]


def test_the_screen_is_the_same_whatever_a_machine_answers_or_cites(firm, drawn):
    def screen():
        return answering.take_turn(firm.actor("paralegal"))

    before = screen()
    drawn.labelling.cases.update(passages=None)
    cited = {"label": WRONG, "evidence": [{"quote": "It names"}]}
    firm.add_outputs({"record": "p0", "field": drawn.field} | cited, candidate="other")

    assert screen() == before


def test_someone_who_has_seen_an_answer_is_neither_offered_the_case_nor_heard(firm, drawn):
    answering.take_turn(firm.actor("paralegal"))
    look(firm.actor("paralegal"), drawn)

    with pytest.raises(BadInputError, match="since seen an answer"):
        answering.answer(firm.actor("paralegal"), drawn.pk, TYPED)

    assert answering.take_turn(firm.actor("paralegal")) is None
    assert "Nobody may label 1 case of audit" in holds(firm.operator)[-1].what


def test_a_wall_and_narrowed_authority_both_keep_a_case_from_someone(firm, drawn):
    Wall.objects.create(member=firm.member("paralegal"), matter_id=drawn.matter_id)
    firm.set_grants(keep=lambda grant: (grant.role, grant.action) != ("attorney", "verify"))

    names = ("paralegal", "attorney", "paralegal-2")
    assert [queries.count_waiting(firm.actor(name)) for name in names] == [0, 0, 1]


def test_a_case_that_one_person_holds_is_not_offered_to_another_until_postponed(firm, drawn):
    answering.take_turn(firm.actor("paralegal"))
    assert answering.take_turn(firm.actor("paralegal-2")) is None

    answering.postpone(firm.actor("paralegal"), drawn.pk)

    assert answering.take_turn(firm.actor("paralegal")) is None
    assert answering.take_turn(firm.actor("paralegal-2"))


def test_an_answer_sent_twice_is_stored_once(firm, drawn):
    answering.take_turn(firm.actor("paralegal"))

    for _ in range(2):
        answering.answer(firm.actor("paralegal"), drawn.pk, TYPED)

    assert BlindAnswer.objects.filter(drawn=drawn).count() == 1


def test_an_answer_without_evidence_is_refused_and_what_was_typed_is_kept(firm, drawn):
    client = firm.client("paralegal")
    client.get(firm.url("drawn"))

    page = client.post(firm.url("label_lock", drawn.pk), {"answer": RIGHT, "note": "blue heron"})

    assert "Give your evidence" in page.text
    assert "blue heron" in page.text


def test_an_earlier_ruling_is_closed_to_reviewers_while_an_audit_asks_about_its_case(firm):
    go_live(firm, 1)
    firm.add_labels({"record": "p0", "label": WRONG})

    def readable(name):
        return readable_rulings(firm.actor(name), valid_gold(firm.operator)).count()

    assert readable("paralegal") == 1
    started = audit(firm, 2)
    assert (readable("paralegal"), readable("developer")) == (0, 1)

    close_audit(firm.actor("custodian"), started)
    assert readable("paralegal") == 1


def test_only_the_next_cases_in_line_are_searched_for_those_that_nobody_may_label(
    firm, monkeypatch
):
    monkeypatch.setattr(queries, "MOST_LOOKED_AT", 3)
    go_live(firm, 3)

    assert queries.count_stranded(firm.operator, audit(firm, 6).labelling) == 3


def test_a_hold_on_drawn_cases_does_not_show_that_a_walled_matter_was_drawn(firm):
    go_live(firm, 2)
    audit(firm, 4)
    for name in ("attorney", "paralegal"):
        firm.member(name)
    firm.set_grants(keep=lambda grant: grant.action != "verify")
    Wall.objects.create(member=firm.member("attorney"), matter=firm.record("p0").matter)

    def said(name):
        return [hold.what for hold in holds(firm.actor(name)) if "may label" in hold.what]

    assert said("paralegal")[0].startswith("Nobody may label 4 cases")
    assert said("attorney") == said("paralegal")
