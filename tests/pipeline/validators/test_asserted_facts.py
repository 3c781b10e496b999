import pytest

from pipeline.contracts import Answer, Document
from tests.pipeline.agents.notice import checks

NOT_SHOWN = "The available record does not establish that notice was delivered."
PARAPHRASE = "There is no evidence in the supplied record confirming delivery of notice."
DENIED = "The envelope came back unopened."


def faults(label, rationale, text=DENIED, quotes=()):
    evidence = [{"quote": quote} for quote in quotes]
    answer = Answer(field="delivered", label=label, rationale=rationale, evidence=evidence)
    check = checks(answer, record=Document(id="order", text=text)).get("asserted-facts")
    return check.tags if check else ()


@pytest.mark.parametrize("text", [NOT_SHOWN, PARAPHRASE])
@pytest.mark.parametrize("label", ["insufficient", "contradicted"])
@pytest.mark.parametrize("cites", [True, False])
def test_never_delivered_does_not_follow_from_not_shown(text, label, cites):
    record, quotes = f"Rent is owed. {text}", [text] * cites
    assert faults(label, "Notice was never delivered.", record, quotes) == ("missingness",)


@pytest.mark.parametrize(
    ("label", "rationale", "tag"),
    [
        ("insufficient", "No receipt is filed, so no notice was delivered.", "missingness"),
        ("insufficient", "The notice wasn't delivered to the Tenant.", "missingness"),
        ("insufficient", "The record shows that notice was delivered.", "unsupported"),
        ("supported", "Notice was not delivered, because it came back.", "negation"),
        ("contradicted", "It was signed for; notice was therefore delivered.", "negation"),
    ],
)
def test_a_flat_statement_must_agree_with_the_label(label, rationale, tag):
    assert faults(label, rationale) == (tag,)


@pytest.mark.parametrize(
    ("label", "rationale"),
    [
        ("supported", "Notice was delivered."),
        ("contradicted", "Notice was never delivered."),
        ("insufficient", NOT_SHOWN),
        ("insufficient", PARAPHRASE),
        ("insufficient", "The Tenant alleges that notice was never delivered."),
        ("insufficient", "According to the Tenant, notice was never delivered."),
        ("insufficient", "Notice may have been delivered."),
        ("insufficient", "Was notice delivered?"),
        ("insufficient", "One witness says “I was out. Notice was never delivered. I know it.”"),
        (
            "insufficient",
            "One says notice was delivered, and notice was not delivered says another.",
        ),
        ("supported", "Notice was not delivered by post, but by hand."),
    ],
)
def test_a_hedged_attributed_or_consistent_statement_raises_no_alarm(label, rationale):
    assert faults(label, rationale) == ()


def test_a_denial_that_also_rests_on_a_finding_raises_no_alarm():
    record, rationale = f"{NOT_SHOWN} {DENIED}", "Notice was never delivered."
    assert faults("contradicted", rationale, record, [NOT_SHOWN, DENIED]) == ()
