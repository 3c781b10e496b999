import pydantic
import pytest

from metis_review.errors import BadInputError
from metis_review.releases import webhook
from metis_review.releases.actions.deploying import revoke, roll_back
from metis_review.releases.models import Notice
from metis_review.workflows.announcing import announce_holds
from tests.admitting import release
from tests.webhook import notices, receiving


@pytest.fixture
def receiver(firm):
    with receiving(firm) as server:
        yield server


def test_a_revocation_and_its_hold_are_each_announced_once_under_signature(firm, receiver):
    revoke(firm.actor("attorney"), release(firm).manifest, "A client complained.")
    for _ in range(2):
        announce_holds()
        firm.work()

    first, second = notices(receiver)
    assert (first["event"], first["candidate"]) == ("revocation", "new")
    assert (second["event"], second["cause"]) == ("hold", "release revoked")

    roll_back(firm.actor("attorney"))
    announce_holds()
    assert not Notice.objects.get(pk=second["id"]).stands


def test_a_redirect_is_a_failure_and_is_not_followed(firm, receiver):
    receiver.status = 307
    webhook.announce(firm.operator, "a key", {"event": "hold"})

    with pytest.raises(BadInputError, match="did not take"):
        firm.work()
    assert len(receiver.received) == 1


def test_nothing_is_sent_until_an_admin_has_set_a_web_address(firm):
    webhook.announce(firm.operator, "a key", {"event": "hold"})

    assert not Notice.objects.filter(project=firm.project).exists()
    with pytest.raises(pydantic.ValidationError):
        firm.set_policy(webhook_url="not an address")
