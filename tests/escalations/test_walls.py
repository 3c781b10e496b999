from metis_review.records.models import Wall
from tests.api.calling import Program
from tests.escalations import scene


def test_signals_in_walled_matters_are_neither_counted_nor_listed(firm):
    keys = scene.GAPS[:2]
    scene.add_records(firm, keys, escalations_at_once=0)
    scene.add_gold(firm, keys)
    scene.add_answers(firm, keys=keys)
    firm.work()
    program, client = Program(firm, "developer"), firm.client("developer")

    def counted():
        rows = program.get("escalations").json()["items"]
        on_the_page = client.get(firm.url("escalations")).context["signals"]
        assert sorted(on_the_page.values()) == sorted(row["signals"] for row in rows)
        return {row["tag"]: row["signals"] for row in rows}

    seen = [counted()]
    for key in keys:
        Wall.objects.create(member=firm.member("developer"), matter=firm.record(key).matter)
        seen.append(counted())

    assert seen[0]["missingness"] == 2 * seen[1]["missingness"] > 0
    assert seen[2] == {}
