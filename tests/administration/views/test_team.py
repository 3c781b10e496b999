from metis_review.reviews.models import Lane


def figures(firm):
    return firm.client("admin").get(firm.url("team")).context


def test_agreement_counts_blind_answers_and_shows_no_number_without_a_shared_question(firm):
    firm.ask("a", "b")
    firm.answer("paralegal", "supported", key="a")
    firm.answer("paralegal-2", "supported", key="b")
    assert figures(firm)["by_tag"] == []

    firm.set_policy(second_opinion_share=1)
    firm.ask("c", "d")
    for key, second in (("c", "supported"), ("d", "contradicted")):
        firm.answer("paralegal", "supported", key=key)
        firm.answer("paralegal-2", second, key=key)

    assert str(figures(firm)["by_tag"][0].figures.raw) == "1 of 2"
    assert [row.name for row in figures(firm)["by_roles"]] == ["paralegal and paralegal"]


def test_a_change_towards_a_machine_that_proves_wrong_is_counted(firm):
    firm.ask("a", label="supported")
    firm.answer("paralegal", "contradicted", then="supported", active_seconds=120)
    firm.answer("paralegal-2", "contradicted", active_seconds=60)
    firm.answer("attorney", "contradicted", lane=Lane.ADJUDICATION, active_seconds=60)

    shown = figures(firm)

    swayed = next(each for each in shown["reviewers"] if each.member == firm.member("paralegal"))
    assert (swayed.changes, swayed.towards_machine, swayed.towards_wrong_machine) == (1, 1, 1)
    assert shown["cost"].defects == 1
    assert shown["cost"].minutes_per_defect == shown["cost"].minutes >= 4
