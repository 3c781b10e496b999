import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from metis_review.errors import BadInputError
from metis_review.rules.policy import Policy
from metis_review.study.arms import ARMS, given_for
from metis_review.study.folders import read_study
from metis_review.study.plot import efforts_in, plot
from metis_review.study.replay import replay
from metis_review.study.results import ARM_NAMES
from metis_review.study.settings import Settings
from tests.firm import FIELD
from tests.shared import SHARED
from tests.study import leases


def study(folder, files, history=None, **settings):
    cases = read_study(leases.write(folder, files), "agent", history)
    return replay(*cases, Settings(**settings), Policy())


def choices(folder, files, arm, history=None):
    material, past = read_study(leases.write(folder, files), "agent", history)
    places = ARMS[arm](given_for(material, past, 0.15, 3, Policy()))
    return [(material.cases[place].record, material.cases[place].clues.field) for place in places]


@pytest.mark.parametrize("with_history", [False, True])
@pytest.mark.parametrize("arm", [arm for arm in ARMS if arm != "judge-only"])
def test_labels_that_an_arm_did_not_review_leave_its_choices_unchanged(tmp_path, arm, with_history):
    history = leases.write(tmp_path / "past", leases.rows(12, "old")) if with_history else None
    files, chance = leases.rows(), random.Random(1)
    before = choices(tmp_path, files, arm, history)

    for line in files["labels"]:
        if (line["record"], line["field"]) not in before:
            line["label"] = chance.choice(["supported", "contradicted", "insufficient"])
    chance.shuffle(files["labels"])

    assert len(set(before)) == 18
    assert choices(tmp_path, files, arm, history) == before


def test_labels_that_the_controller_did_review_change_its_choices(tmp_path):
    files = leases.rows()
    before = choices(tmp_path, files, "controller")

    for line in files["labels"]:
        line["label"] = "supported"

    assert choices(tmp_path, files, "controller") != before


def test_the_controller_reaches_errors_that_no_signal_points_to(tmp_path):
    arms = study(tmp_path, leases.rows(), budget=0.2).arms

    assert arms["controller"].found == 15
    assert max(arms[name].found for name in ("disagreement", "without-expansion")) < 10


def test_the_endpoints_have_their_denominators_and_intervals(tmp_path):
    files = leases.rows()
    del files["outputs/agent"][-1]
    files["outputs/agent"][-1]["outcome"] = "timed_out"
    pairs = list(zip(files["labels"], files["ratings/agent.judge"], strict=True))[:-2]
    rejected = [label["label"] for label, rating in pairs if rating["verdict"] == "reject"]
    accepted_errors = 15 - rejected.count("insufficient")

    result = study(tmp_path, files)

    assert list(result.arms) == list(ARMS)
    assert set(ARM_NAMES) == set(ARMS)
    assert (result.cases, result.errors, result.serious_errors, result.unscored) == (118, 15, 15, 2)
    assert (result.coverage.count, result.coverage.of) == (118, 120)
    assert result.false_acceptance["judge"].count == accepted_errors
    judges = result.arms.pop("judge-only")
    assert (judges.found, judges.reviewed, judges.estimated_minutes) == (0, [], 0)
    assert (judges.withheld, judges.escaped.count) == (len(rejected), accepted_errors)
    for arm in result.arms.values():
        assert (arm.questions, arm.estimated_minutes) == (12, 36)
        assert (arm.escaped.count, arm.escaped.of) == (15 - arm.found, 118)
        assert arm.escaped.low <= arm.escaped.count / 118 <= arm.escaped.high
        assert (
            arm.escaped_beyond_disagreement.count == result.arms["disagreement"].found - arm.found
        )


def test_a_folder_with_its_own_labels_and_no_judge_or_rival_is_ordered_by_what_is_learned(tmp_path):
    kinds = {"lease": "Lets premises.", "loan": "Lends money.", "unknown": "It does not say."}
    fields = [
        {"id": "kind", "question": "What is it?", "labels": kinds, "abstention": "unknown"},
        {"id": "signed", "question": "When was it signed?", "type": "date"},
    ]
    files = {"records": [], "labels": [], "outputs/agent": []}
    for number in range(60):
        key, said = f"deed {number}", "lease" if number % 3 else "loan"
        files["records"].append({"id": key, "text": f"Deed {number}, signed on 3 May 2020."})
        for field, truth, answer in (("kind", "lease", said), ("signed", *["2020-05-03"] * 2)):
            files["labels"].append({"record": key, "field": field, "label": truth})
            files["outputs/agent"].append({"record": key, "field": field, "label": answer})
    leases.write(tmp_path, files)
    (tmp_path / "rubric.yaml").write_text(json.dumps({"name": "Deeds", "fields": fields}))

    result = replay(*read_study(tmp_path, "agent", None), Settings(budget=0.2), Policy())

    assert (result.cases, result.errors, result.serious_errors) == (120, 20, 0)
    assert result.arms["controller"].found > 2 * result.arms["disagreement"].found
    assert any("No error here counts as serious" in each for each in result.warnings)
    assert any("nobody graded them: 20." in each for each in result.warnings)


def test_a_judge_that_rejects_on_one_criterion_has_not_accepted_the_answer(tmp_path):
    files = leases.rows(8)
    files["ratings/agent.judge"] = [
        {"record": "r000", "field": FIELD, "criterion": "citation", "verdict": "accept"},
        {"record": "r000", "field": FIELD, "criterion": "label", "verdict": "reject"},
        {"record": "r004", "field": FIELD, "criterion": "label", "verdict": "accept"},
    ]

    accepted = study(tmp_path, files).false_acceptance["judge"]

    assert (accepted.count, accepted.of) == (1, 2)


def test_one_matter_gives_no_interval_and_a_plot_with_no_errors_still_has_axes(tmp_path):
    files = leases.rows(1)
    files["labels"][0]["label"] = "supported"

    result = study(tmp_path, files, budget=1)

    assert result.arms["controller"].escaped.low is None
    assert [value for value, _ in plot(efforts_in(result)).up] == [0, 1]


def test_a_matter_that_is_also_in_the_study_is_no_history(tmp_path):
    history = leases.write(tmp_path / "past", leases.rows(70))

    result = study(tmp_path, leases.rows(60), history)

    assert result.history_cases == 20
    assert "as the study has them too: 60" in result.warnings[0]


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        (
            "labels",
            {"record": "x", "field": "written", "label": "supported"},
            "line 9: there is no record",
        ),
        (
            "labels",
            {"record": "r000", "field": "written", "label": "contradicted"},
            "another label",
        ),
        (
            "labels",
            {"record": "r000", "field": "written", "label": "maybe"},
            "labels.jsonl, line 9",
        ),
        ("outputs/agent", {"record": "r000", "field": "x", "label": "y"}, "there is no field “x”"),
        ("records", {"id": "r000", "text": "Again."}, "used twice"),
    ],
)
def test_a_faulty_line_is_refused_by_its_place(tmp_path, name, line, message):
    files = leases.rows(4)
    files[name].append(line)

    with pytest.raises(BadInputError, match=message):
        study(tmp_path, files)


def test_on_the_public_agreements_the_controller_finds_55_errors_where_disagreement_finds_49():
    material, history = read_study(SHARED / "nda", "full", None)

    def mean(arm):
        seeded = (given_for(material, history, 0.1, seed, Policy()) for seed in range(20))
        return sum(bool(material.errors[i]) for each in seeded for i in ARMS[arm](each)) / 20

    assert (len(material.cases), sum(map(bool, material.errors))) == (1037, 140)
    assert mean("disagreement") == pytest.approx(48.9, abs=1.5)
    assert mean("controller") >= 55


def test_the_command_needs_no_server_and_names_bad_input(tmp_path):
    folder, home = leases.write(tmp_path, leases.rows(10)), tmp_path / "home"

    def metis(*options):
        command = [Path(sys.executable).with_name("metis"), "study", folder, "--json", *options]
        return subprocess.run(
            command, capture_output=True, text=True, env={"METIS_HOME": str(home)}
        )

    result = json.loads(metis("--candidate", "agent", "--budget", "0.5", "--seed", "2").stdout)
    refused = metis("--candidate", "other")

    assert (result["cases"], result["errors"], home.exists()) == (20, 3, False)
    assert ["r000", "delivered"] in result["arms"]["controller"]["reviewed"]
    assert (refused.returncode, "There are: agent" in refused.stderr) == (2, True)
