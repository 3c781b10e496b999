from tests.escalations import scene


def test_an_auditor_is_led_to_verify_the_chain_and_sees_the_result(firm):
    auditor = firm.client("auditor")
    assert "Verify the ledger" in auditor.get(firm.url("home")).text

    auditor.post(firm.url("verification"))
    firm.work()

    assert "entries were whole" in auditor.get(firm.url("ledger")).text
    assert "Verify the ledger" not in auditor.get(firm.url("home")).text


def test_a_questions_history_names_its_steps_and_gives_no_answer_away(firm):
    question = firm.ask("a")
    firm.answer("paralegal", "supported", note="blue heron")

    page = firm.client("auditor").get(firm.url("ledger", kind="question", id=question.pk)).text
    table = page.partition("<tbody>")[2]

    assert "Blind answer locked" in table
    assert "Final answer given" in table
    assert "blue heron" not in page
    assert "supported" not in table


def test_the_ledger_narrows_to_what_people_did_and_calls_candidates_by_name(firm):
    firm.ask("a")
    firm.answer("paralegal", "supported")
    auditor = firm.client("auditor")

    lines = auditor.get(firm.url("ledger", who="person")).context["lines"]

    assert {line.who for line in lines} == {firm.username("paralegal")}
    assert "candidate agent" in auditor.get(firm.url("ledger", action="outputs.imported")).text


def test_the_ledger_calls_an_escalation_what_its_own_page_does(firm):
    number = scene.confirmed(firm).pk

    page = firm.client("auditor").get(firm.url("ledger", kind="inquiry", id=number)).text

    assert f"escalation #{number}" in page.partition("<tbody>")[2]
    assert "inquiry #" not in page
    assert ">inquiry<" not in page
