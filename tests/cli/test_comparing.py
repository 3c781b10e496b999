import json
import re
from collections import Counter

import pytest

from tests.firm import FIELD
from tests.reports.reading import text_of_page
from tests.shared import SHARED
from tests.studies import firm_from

CLUSTER = "g013,g017,g019,g026,g047,g048,g054"


def published(name):
    row = rf"\| {name} \| (\w+) \| (\d+)/(\d+) \| (\d+)/\d+ \| (\d+) \| (\d+) \| ([\d.]+) \|"
    rows = re.findall(row, (SHARED / "news/SOURCE.md").read_text())
    keys = ("incumbent_correct", "n", "candidate_correct", "fixed", "broke", "mcnemar_p")
    return {field: dict(zip(keys, map(float, rest), strict=True)) for field, *rest in rows}


@pytest.mark.parametrize(
    ("name", "labels", "challenged", "calls"),
    [("gold", "people", 31 / 54, 4.15), ("scale", "model", 153 / 300, 4.02)],
)
def test_it_reproduces_the_published_table_and_flags_the_challenge_rate(
    metis, name, labels, challenged, calls
):
    firm = firm_from(f"news/{name}", "single", "l4", labels=labels)

    found = metis("compare", "single", "l4", project=firm.slug).json

    table = published(name)
    assert found["fields"].keys() == table.keys()
    for field, figures in table.items():
        ours = {key: found["fields"][field][key] for key in figures}
        assert ours == pytest.approx(figures, abs=0.00005)
    assert found["challenge_rate"] == pytest.approx(challenged)
    assert found["calls_per_record"] == pytest.approx(calls, abs=0.005)
    assert "far above the expected 13%" in found["warnings"][0]
    assert any("a model's labels" in each for each in found["warnings"]) == (labels == "model")
    assert found["fields"]["domain"]["verdict"] == (
        "worse" if name == "scale" else "no clear difference"
    )


def test_the_named_cluster_is_set_beside_what_broke_elsewhere(metis):
    firm = firm_from("news/gold", "single", "l4")

    found = metis("compare", "single", "l4", "--cluster", CLUSTER, project=firm.slug).json
    page = text_of_page(firm.client("developer").get(firm.url("compare", cluster=CLUSTER)))

    region = found["cluster"]["region"]
    assert (len(region["fixed"]), region["still_wrong"]) == (6, ["g047"])
    assert (len(region["challenged"]), region["broke_elsewhere"]) == (7, 12)
    assert f"with {found['calls_per_record']:.2f} times the calls" in page
    assert found["candidate"]["statuses"] == {"accepted": 69, "fixed": 12, "contested": 81}
    interval = found["fields"]["category"]["incumbent_interval"]
    assert interval == pytest.approx([0.824, 0.971], abs=0.0005)
    assert sum(each["change"] == "broke" for each in found["changes"]) == 21
    assert found["hurts"][0]["answered"] == "global"
    for words in ("Red flag", "57.4%", "0.0703", "g013, g017, g019, g026, g048, g054 g047"):
        assert words in page
    assert metis("compare", "single", "l4", "--cluster", "g999", project=firm.slug).code == 2


def test_gold_from_a_queue_gives_counts_and_never_a_rate(metis):
    def by_case(name, key):
        rows = map(json.loads, (SHARED / f"nda/{name}.jsonl").read_text().splitlines())
        return {(row["record"], row["field"]): row[key] for row in rows}

    truth, verdicts = by_case("labels", "label"), by_case("ratings/full.excerpts", "verdict")
    full, retrieval = (by_case(f"outputs/{name}", "label") for name in ("full", "retrieval"))
    queue = sorted(truth, key=lambda case: ["reject", "abstain", "accept"].index(verdicts[case]))
    # The judge's most doubted tenth, on which the better version looks the worse.
    tenth = queue[:104]
    right = Counter((retrieval[c] == truth[c], full[c] == truth[c]) for c in tenth)
    assert right[True, False] > right[False, True]
    firm = firm_from("nda", "retrieval", "full", labels=None)
    firm.add_labels(*({"record": r, "field": f, "label": truth[r, f]} for r, f in tenth))

    found = metis("compare", "retrieval", "full", project=firm.slug).json
    page = text_of_page(firm.client("developer").get(firm.url("compare")))

    fields = found["fields"].values()
    assert sum(each["fixed"] for each in fields) == right[False, True]
    assert sum(each["broke"] for each in fields) == right[True, False]
    shares = ("incumbent_correct", "candidate_correct", "mcnemar_p", "change_interval")
    assert {each[key] for each in fields for key in shares} == {None}
    assert {each["verdict"] for each in fields} == {"counts only"}
    assert "Counts only for every field" in page
    assert not re.search(r"\d%(?!\w)|McNemar|worse", page)

    firm.add_labels(*({"record": r, "field": f, "label": truth[r, f]} for r, f in queue[104:]))
    fields = metis("compare", "retrieval", "full", project=firm.slug).json["fields"].values()
    totals = [sum(each[key] for each in fields) for key in ("fixed", "broke", "candidate_correct")]
    assert totals == [195, 73, 1037 - 140]


def test_a_failed_attempt_stays_in_the_count_and_a_missing_one_takes_the_rate_away(firm, metis):
    firm.add_records(*"abc")
    firm.add_labels(*({"record": key, "label": "supported"} for key in "abc"))
    firm.add_outputs(*({"record": k, "label": "supported"} for k in "abc"), candidate="old")
    firm.add_outputs({"record": "a", "label": "supported"}, {"record": "b", "outcome": "timed_out"})

    partial = metis("compare", "old", "agent").json
    firm.add_outputs({"record": "c", "label": "supported"})
    whole = metis("compare", "old", "agent").json

    assert (partial["fields"][FIELD]["n"], partial["fields"][FIELD]["mcnemar_p"]) == (2, None)
    assert (whole["fields"][FIELD]["n"], whole["fields"][FIELD]["candidate_correct"]) == (3, 2)
    assert "Attempts by agent that ended with no label: 1." in whole["not_measured"]
    assert metis("compare", "old", "old").code == 2


def test_forty_records_of_two_matters_give_the_interval_of_two(firm, metis):
    keys = [f"r{number}" for number in range(40)]
    firm.add_records(*({"id": k, "text": k, "matter": f"m{n % 2}"} for n, k in enumerate(keys)))
    firm.add_labels(*({"record": key, "label": "supported"} for key in keys))
    firm.add_outputs(*({"record": key, "label": "contradicted"} for key in keys), candidate="old")
    firm.add_outputs(*({"record": key, "label": "supported"} for key in keys))

    found = metis("compare", "old", "agent").json["fields"][FIELD]

    assert found["candidate_interval"] == pytest.approx([0.342, 1], abs=0.001)
    assert (found["fixed"], found["verdict"]) == (40, "no clear difference")
