import pytest

from pipeline.backends.recorded import RecordedBackend
from pipeline.candidates import parse_config
from pipeline.l4.driver import Driver
from pipeline.rubric import Rubric
from tests.pipeline.notices import DELIVERED, LETTER, RUBRIC

CHALLENGE = {"challenge": True, "rule": "silence", "gap": "Nothing is stated."}
STATED = {"evidence": [{"quote": "delivered  by hand"}]}
GUESS = {
    "triage": {},
    "classify": {"label": "contradicted"},
    "critic": CHALLENGE,
    "bounce": {"label": "insufficient"},
    "second_critic": {},
}


def run(mode="gated", rubric=RUBRIC, **replies):
    field = rubric.fields[0]
    config = parse_config({"backend": "recorded", "replies": {"*": {field.id: GUESS | replies}}})
    return Driver(RecordedBackend(config.replies), mode).answer(rubric, LETTER, [field])[0]


def kinds(answer):
    return [step.kind for step in answer.trajectory]


def test_a_guess_is_challenged_and_bounced():
    answer = run()
    assert (answer.label, answer.status, answer.rule) == ("insufficient", "fixed", "silence")
    assert answer.calls == 4
    assert [step.summary for step in answer.trajectory] == [
        "Found nothing stated.",
        "Answered “contradicted”.",
        "Nothing is stated, so “contradicted” may break the rule silence.",
        "Challenged “contradicted” under silence: Nothing is stated.",
        "Read the challenge and changed “contradicted” to “insufficient”.",
        "No checkable rule is in doubt, so the critic was not called.",
    ]


@pytest.mark.parametrize("replies", [{"triage": STATED}, {"classify": {"label": "Insufficient"}}])
def test_the_gate_stays_shut_unless_a_checkable_rule_is_broken(replies):
    answer = run(**replies)
    assert (answer.status, answer.calls) == ("accepted", 2)


def test_an_invented_quote_does_not_shut_the_gate():
    answer = run(triage={"evidence": [{"quote": "It never came."}]})
    assert answer.status == "fixed"
    assert "Set aside 1 passage" in answer.trajectory[0].summary


def test_a_rule_whose_label_a_field_cannot_take_opens_no_gate():
    dated = Rubric(
        fields=[{"id": "on", "question": "When?", "type": "date"}], rules=RUBRIC.rules[:1]
    )
    answer = run(rubric=dated, classify={"label": "3 May 2024"})
    assert (answer.label, answer.status) == ("2024-05-03", "accepted")


@pytest.mark.parametrize("mode", ["gated", "open"])
@pytest.mark.parametrize(
    "flaw",
    [
        {"rule": ""},
        {"rule": "invented"},
        {"rule": "receipts"},
        {"gap": " "},
        {"evidence": [{"quote": "It never came."}]},
    ],
)
def test_a_challenge_without_a_rule_and_a_gap_is_ignored_and_logged(mode, flaw):
    answer = run(mode, critic=CHALLENGE | flaw)
    assert (answer.label, answer.status, answer.rule) == ("contradicted", "accepted", "")
    assert answer.trajectory[-1].summary.startswith("A challenge was ignored, because")


@pytest.mark.parametrize(("mode", "status"), [("gated", "accepted"), ("open", "fixed")])
def test_only_the_open_critic_may_cite_a_rule_that_code_cannot_check(mode, status):
    assert run(mode, critic=CHALLENGE | {"rule": "exceptions"}).status == status


@pytest.mark.parametrize("mode", ["gated", "open"])
def test_a_second_challenge_leaves_the_new_label_contested(mode):
    answer = run(mode, bounce={"label": "supported"}, second_critic=CHALLENGE)
    assert (answer.label, answer.status, answer.calls) == ("supported", "contested", 5)
    assert kinds(answer).count("bounce") == 1


@pytest.mark.parametrize("failed", ["triage", "critic"])
def test_a_failed_check_keeps_the_label_unchecked(failed):
    answer = run(**{failed: None})
    assert (answer.outcome, answer.label, answer.status) == (
        "answered",
        "contradicted",
        "unchecked",
    )


@pytest.mark.parametrize("bounce", [None, {"label": "perhaps"}])
def test_a_failed_bounce_leaves_the_first_label_contested(bounce):
    answer = run(bounce=bounce)
    assert (answer.outcome, answer.label, answer.status) == (
        "answered",
        "contradicted",
        "contested",
    )


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [(None, "failed"), ({"label": "perhaps"}, "malformed"), ({"label": None}, "abstained")],
)
def test_what_is_no_answer_is_never_a_label(reply, outcome):
    answer = run(classify=reply)
    assert (answer.outcome, answer.label, answer.status) == (outcome, "", "unchecked")


def test_without_a_critic_there_is_one_call():
    answer = run("off")
    assert (answer.label, answer.status, answer.calls) == ("contradicted", None, 1)


def test_quotes_gain_offsets_and_misquotes_are_kept_for_the_validator():
    cited = [{"quote": "delivered  by hand"}, {"quote": "by post"}]
    answer = run("off", classify={"label": "supported", "evidence": cited})
    assert [(each.start, each.quote) for each in answer.evidence] == [
        (LETTER.text.index("delivered"), "delivered by hand"),
        (None, "by post"),
    ]


def test_triage_flags_ambiguity():
    assert run(triage=STATED | {"ambiguous": True}).ambiguous
    assert not run(triage=STATED).ambiguous


def test_a_record_s_own_replies_come_before_those_for_any_record(environment):
    own = {"delivered": {"classify": {"label": "supported"}}}
    replies = {"*": {"delivered": GUESS}, LETTER.id: own}
    agent = parse_config({"backend": "recorded", "replies": replies}).open(environment)
    assert agent.answer(RUBRIC, LETTER, [DELIVERED])[0].label == "supported"
