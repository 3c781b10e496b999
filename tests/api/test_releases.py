from metis_review.releases.actions.deploying import revoke
from tests.admitting import develop, release, version
from tests.api.calling import Program


def test_a_check_holds_until_the_worker_has_run_the_suite_and_without_a_plan(firm):
    develop(firm)
    program = Program(firm, "developer")

    def checked(**query):
        said = program.get("release/check", candidate="new", **query).json()
        return said["ready"], said["verdict"], len(said["gates"])

    assert checked(development=True) == (False, "hold", 2)
    firm.work()
    assert checked(development=True) == (True, "pass", 2)
    assert checked() == (True, "hold", 5)
    assert program.get("release").json()["in_use"]["state"] == "never admitted"


def test_a_program_sees_a_release_pass_with_its_caveats_and_then_be_revoked(firm):
    manifest, program = release(firm).manifest, Program(firm, "developer")
    said = program.get("release/check", candidate="new").json()
    assert (said["verdict"], "left our custody" in said["caveats"][0]) == ("pass", True)

    revoke(firm.actor("attorney"), manifest, "A client complained.")

    status = program.get("release").json()
    assert (status["in_use"]["state"], status["plan"]) == ("revoked", None)
    assert (status["in_use"]["digest"], status["error_budget_left"]) == (
        version(firm).config_digest,
        0.1,
    )
    assert program.get("release/check", candidate="new").json()["verdict"] == "fail"
