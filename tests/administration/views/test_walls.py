from metis_review.records.models import Partition, Wall


def screen(firm, keeper, name, matter):
    form = {"member": firm.member(name).pk, "matter": matter, "reason": "Acted for the tenant."}
    return firm.client(keeper).post(firm.url("walls"), form)


def test_a_wall_takes_back_the_question_and_hides_the_record_until_it_is_lifted(firm):
    question = firm.ask("a")
    firm.offered("paralegal")
    record = firm.url("record", question.record_id)

    screen(firm, "admin", "paralegal", "a")
    assert firm.offered("paralegal") == []
    assert firm.client("paralegal").get(record).status_code == 404

    wall = Wall.objects.get(member=firm.member("paralegal"))
    firm.client("admin").post(firm.url("lift_wall", wall.pk), {"reason": "Cleared."})
    assert firm.offered("paralegal") == [question]


def test_nobody_lifts_their_own_wall_while_a_colleague_could(firm):
    firm.add_records("a")
    firm.member("admin", "paralegal")
    screen(firm, "admin-2", "admin", "a")
    wall = Wall.objects.get(member=firm.member("admin"))

    firm.client("admin").post(firm.url("lift_wall", wall.pk), {"reason": "Cleared."})

    assert Wall.objects.filter(pk=wall.pk).exists()


def test_only_a_custodian_learns_of_a_sealed_matter_here(firm):
    firm.add_records("secret-matter", partition=Partition.SEALED)

    assert screen(firm, "admin", "paralegal", "secret-matter").context["form"].errors
    assert screen(firm, "custodian", "paralegal", "secret-matter").status_code == 302
    for url in (firm.url("walls"), firm.url("wall_matters", matter="secret")):
        assert "secret-matter" in firm.client("custodian").get(url).text
        assert "secret-matter" not in firm.client("admin").get(url).text
