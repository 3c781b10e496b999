import io
import json
import zipfile

import pytest
from typer.testing import CliRunner

from metis_review.admission.actions import admitting
from metis_review.admission.terms import SliceTerms, Terms
from metis_review.cli import app
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.ledger.verification import verify
from metis_review.releases import queries
from metis_review.releases.actions import deploying, planning, signing
from metis_review.reports.holds import holds
from tests.admitting import (
    TERMS,
    admit,
    audit,
    cases,
    check,
    develop,
    go_live,
    label_all,
    nominate,
    records,
    register,
    release,
    results,
    settle,
    sign,
    version,
)


def metis(*words):
    done = CliRunner().invoke(app, [*map(str, words), "--json"])
    return done.exit_code, json.loads(done.stdout)


def release_check(firm, *more):
    return metis("release", "check", "--project", firm.slug, "--candidate", "new", *more)


def test_with_no_plan_all_five_gates_hold_and_the_development_check_still_runs(firm):
    develop(firm)

    code, said = release_check(firm)

    assert (code, said["verdict"]) == (3, "hold")
    assert [gate["result"] for gate in said["gates"]] == ["hold"] * 5
    assert release_check(firm, "--development")[0] == 0


def test_the_development_check_fails_a_version_that_breaks_gold_or_oversteps(firm):
    develop(firm)
    known = records("d", 6)
    firm.add_outputs(*cases(known, lambda number, _: number == 0), candidate="breaks")
    step = {"trajectory": [{"kind": "tool", "name": "shred", "denied": "tool"}]}
    firm.add_outputs(*(case | step for case in cases(known)), candidate="oversteps")
    settle(firm)

    assert results(firm, "breaks", development=True)[1] == "fail"
    first, second = results(firm, "oversteps", development=True)
    assert (first != "pass", second) == (True, "fail")


def test_only_an_attorney_registers_and_only_the_draft_that_they_read(firm):
    develop(firm)
    with pytest.raises(BadInputError, match="No plan"):
        nominate(firm)
    read = planning.draft_plan(firm.actor("developer"), Terms(**TERMS)).digest
    for outsider in (firm.actor("developer"), firm.actor("custodian"), firm.operator):
        with pytest.raises(NotAllowedError):
            planning.register_plan(outsider, read)

    planning.draft_plan(firm.actor("developer"), Terms(margin=0.9))

    with pytest.raises(BadInputError, match="has changed"):
        planning.register_plan(firm.actor("attorney"), read)


def test_nobody_signs_before_four_gates_pass_and_the_operator_never_does(firm):
    develop(firm)
    register(firm)
    nominate(firm)
    firm.work()
    with pytest.raises(BadInputError, match="first four gates"):
        sign(firm)
    admit(firm)

    with pytest.raises(NotAllowedError):
        signing.sign_off(firm.operator, nominate(firm), check(firm).subject)


def test_a_sign_off_is_void_if_gold_changes_before_the_manifest_is_signed(firm):
    develop(firm)
    register(firm)
    admit(firm)
    sign(firm)
    changed = {"record": "d0", "allowed": ["supported", "contradicted"]}
    firm.add_labels(changed, new_version=True)
    settle(firm)

    assert results(firm) == ["pass"] * 4 + ["hold"]
    assert "changed since the sign-off" in check(firm).gates[4].reason
    assert check(firm).manifest is None


def test_a_release_outlasts_new_records_but_not_a_defect_in_its_labels(firm):
    released = release(firm)
    firm.add_records(*records("later", 2))
    assert release_check(firm)[0] == 0

    admitting.void(firm.actor("custodian"), released.admission, "Misread.")

    assert results(firm)[3:] == ["hold", "hold"]


def test_the_download_verifies_and_no_file_in_it_can_be_changed(firm, tmp_path):
    url = firm.url("manifest", release(firm).nomination.pk)
    zipfile.ZipFile(io.BytesIO(firm.client("auditor").get(url).getvalue())).extractall(tmp_path)
    command = ("verify", tmp_path / "manifest.json", "--key", tmp_path / "public.pem")

    code, said = metis(*command)

    assert (code, said["digest"]) == (0, version(firm).config_digest)
    assert "Sealed text left our custody" in said["claims"]["caveats"][0]
    assert "old, was itself never admitted" in said["claims"]["caveats"][-1]
    assert len(said["evidence"]) == 4
    for file in tmp_path.glob("*.json"):
        original = file.read_bytes()
        file.write_bytes(original + b" ")
        assert metis(*command)[0] == 1, file.name
        file.write_bytes(original)
    assert verify(firm.project.pk).ok


@pytest.mark.parametrize("looks", [None, 2])
def test_a_bad_audit_revokes_a_release_which_is_then_rolled_back(firm, looks):
    release(firm, audit_looks=looks)
    go_live(firm, 5, wrong=lambda *_: True)
    audit(firm, 10)
    label_all(firm)

    assert release_check(firm)[0] == 1
    assert "release revoked" in [hold.cause for hold in holds(firm.operator)]
    deploying.roll_back(firm.actor("attorney"))
    assert queries.incumbent(firm.operator).name == "old"
    with pytest.raises(BadInputError, match="was revoked"):
        deploying.declare_incumbent(firm.actor("attorney"), version(firm))


def test_a_good_audit_leaves_a_release_standing(firm):
    url = firm.url("release", release(firm, audit_limit=0.6).nomination.pk)
    go_live(firm, 5)
    audit(firm, 10)
    label_all(firm)

    assert "within the limit of 60%" in firm.client("developer").get(url).text
    assert results(firm) == ["pass"] * 5


def test_a_rehearsal_gives_each_gates_chance_and_the_matters_needed(firm):
    develop(firm)
    terms = Terms(margin=0.1, matters=31, slices=[SliceTerms(by="doc_type", value="lease")])
    planning.draft_plan(firm.actor("developer"), terms)
    client, url = firm.client("attorney"), firm.url("plan", candidate=version(firm).pk)
    client.post(url)
    firm.work()

    found = client.get(url).context["rehearsal"].content

    assert found["worst"] == {"admission": 1, "slices": 0, "needed": 31}
    assert found["hours"] == pytest.approx(31 * 2 * 2 / 60)
