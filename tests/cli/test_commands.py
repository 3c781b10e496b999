"""The command line, called in this process. The browser tests run the real one."""

import json

import pytest
from django.contrib.auth import authenticate

from tests.firm import FIELD, Firm, text_of


@pytest.fixture
def file_of(tmp_path):
    def write(*rows, name="input.jsonl"):
        path = tmp_path / name
        path.write_text("\n".join(r if isinstance(r, str) else json.dumps(r) for r in rows))
        return path

    return write


def record(key, **more):
    return {"id": key, "text": text_of(key)} | more


def test_importing_the_same_file_twice_adds_nothing(metis, file_of):
    path = file_of(*(record(f"r{n}", matter=f"m{n // 2}") for n in range(20)))

    first, second = (metis("import", "records", path).json for _ in range(2))

    assert (first["added"], second["added"], second["unchanged"]) == (20, 0, 20)
    status = metis("status").json
    assert (status["records"], status["matters"], status["cases"]) == (20, 10, 40)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"id": "x", "text": ', "JSON"),
        ({"id": "x"}, "text"),
        (record("x", date="3/4/2024"), "date"),
        (record("r0", text="Other words."), "another text"),
        (record("r0", matter="elsewhere"), "another matter"),
    ],
)
def test_a_bad_line_is_named_with_its_cause_and_nothing_is_imported(metis, file_of, bad, cause):
    path = file_of(*(record(f"r{n}") for n in range(1200)), bad, record("last"))

    result = metis("import", "records", path)

    (rejection,) = result.json["rejected"]
    assert (result.code, result.json["added"]) == (2, 0)
    assert rejection["where"] == "input.jsonl, line 1201"
    assert cause in rejection["reason"]
    assert "input.jsonl, line 1201" in result.err
    assert metis("status").json["matters"] == 0


def test_the_good_lines_can_be_imported_alone_on_request(metis, file_of):
    result = metis("import", "records", file_of(record("r1"), "oops"), "--skip-rejected")

    assert (result.code, result.json["added"], len(result.json["rejected"])) == (0, 1, 1)


@pytest.mark.parametrize(
    ("kind", "good", "bad", "cause"),
    [
        ("outputs", {"label": "supported"}, {"record": "r9"}, "no record “r9”"),
        ("outputs", {"label": "supported"}, {"field": "nope"}, "no field “nope”"),
        ("outputs", {"label": "supported"}, {"label": "contradicted"}, "another label"),
        ("labels", {"label": "supported"}, {"field": "written", "label": "yes"}, "not one of"),
        ("labels", {"label": "supported"}, {"label": "contradicted"}, "another label"),
    ],
)
def test_a_bad_answer_or_label_refuses_its_whole_file(firm, metis, file_of, kind, good, bad, cause):
    firm.add_records("r1")
    good = {"record": "r1", "field": FIELD} | good
    options = {
        "outputs": ["--candidate", "new"],
        "labels": ["--made-by", "people", "--source", "S"],
    }
    entries = len(firm.export("ledger"))

    result = metis("import", kind, file_of(good, good | bad), *options[kind])

    assert result.code == 2
    assert [(r["where"], cause in r["reason"]) for r in result.json["rejected"]] == [
        ("input.jsonl, line 2", True)
    ]
    assert len(firm.export("ledger")) == entries


def test_a_quote_that_is_not_in_the_record_is_kept_and_fails_its_check(firm, metis, file_of):
    firm.add_records("r1")
    line = {"record": "r1", "field": FIELD, "label": "supported", "evidence": [{"quote": "Never."}]}

    assert metis("import", "outputs", file_of(line), "--candidate", "c").json["added"] == 1
    firm.work()

    (signal,) = map(json.loads, metis("export", "signals").out.splitlines())
    assert (signal["record"], signal["field"], signal["tags"]) == ("r1", FIELD, ["misquote"])
    assert metis("status").json["open_questions"] == 1


def test_a_changed_label_supersedes_only_when_asked_to(firm, metis, file_of):
    firm.add_records("r1")
    firm.add_labels({"record": "r1", "label": "supported"})
    path = file_of({"record": "r1", "field": FIELD, "allowed": ["contradicted", "insufficient"]})
    command = ("import", "labels", path, "--made-by", "people", "--source", "Second look")

    assert metis(*command).code == 2
    assert metis(*command, "--new-version").json["added"] == 1

    (gold,) = firm.export("gold")
    assert (gold["version"], gold["reason"]) == (2, "Imported: Second look")


def test_a_person_is_added_with_their_roles_and_can_sign_in(firm, metis):
    name = firm.username("new")

    metis("user", "add", name, "--role", "paralegal", "--password-stdin", stdin="a long phrase\n")
    result = metis("user", "add", name, "--role", "Admin")

    assert result.json["roles"] == ["paralegal", "admin"]
    assert authenticate(username=name, password="a long phrase").username == name


@pytest.mark.parametrize(
    ("roles", "password", "cause"),
    [
        (["judge"], "a long phrase", "no role “judge”"),
        (["custodian", "developer"], "a long phrase", "cannot be a developer"),
        (["paralegal"], "short", "too short"),
    ],
)
def test_a_person_who_cannot_be_added_is_not_half_added(firm, metis, roles, password, cause):
    name = firm.username("new")
    options = [part for role in roles for part in ("--role", role)]

    result = metis("user", "add", name, *options, "--password-stdin", stdin=password)

    assert (result.code, cause in result.err) == (2, True)
    assert authenticate(username=name, password=password) is None


def test_a_name_stands_for_one_version_of_a_candidate(metis, file_of):
    gated, off = (
        file_of(f"backend: local\ncritic: {critic}", name=f"{critic}.yaml")
        for critic in ("gated", "off")
    )

    digests = [metis("candidate", "add", "v1", "--config", gated).json["digest"] for _ in range(2)]
    other = metis("candidate", "add", "v2", "--config", off).json["digest"]
    refused = metis("candidate", "add", "v1", "--config", off)

    assert digests[0] == digests[1] != other
    assert (refused.code, "new name" in refused.err) == (2, True)


def test_mistakes_are_told_without_a_traceback(firm, metis, file_of):
    rubric = file_of("fields:\n  - id: a\n    question: Which?", name="rubric.yaml")
    results = {
        "no project “nope”": metis("status", project="nope"),
        "no candidate “nope”": metis("run", "--candidate", "nope"),
        "no records": metis("run", "--candidate", "local"),
        "missing.jsonl": metis("import", "records", "missing.jsonl"),
        "rubric.yaml, line 2": metis("project", "create", "p", "--rubric", rubric, project=None),
    }

    for cause, result in results.items():
        assert (result.code, cause in result.err, cause in result.json["error"]) == (2, True, True)


def test_a_mistake_in_the_arguments_is_told_as_json_too(metis):
    result = metis("compare", "single")

    assert (result.code, "candidate" in result.json["error"]) == (2, True)


def test_the_policys_share_is_sealed_unless_a_partition_is_named(firm, metis, file_of):
    firm.set_policy(sealed_share=0.5)

    drawn = metis("import", "records", file_of(record("a"), record("b"))).json
    named = metis("import", "records", file_of(record("c")), "--partition", "development").json

    assert (drawn["sealed"]["matters"], "sealed" in named) == (1, False)
    assert metis("status").json["records"] == 2


def test_one_projects_records_are_unknown_in_another(firm, metis, file_of):
    Firm().add_records("theirs")
    line = {"record": "theirs", "field": FIELD, "label": "supported"}

    assert metis("import", "outputs", file_of(line), "--candidate", "c").code == 2
    assert metis("export", "records").out == ""
