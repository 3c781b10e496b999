"""The sealed marker, followed through a batch's labelling, its scoring and its release."""

import io
import zipfile

import pytest

from metis_review.admission.actions import admitting, batching
from metis_review.audits.actions import answering
from metis_review.ledger.models import Entry
from metis_review.releases.actions.deploying import revoke
from metis_review.reports.exports import EXPORTS
from metis_review.rules.authority import Role
from metis_review.work.models import OwedWork
from metis_review.workflows.announcing import announce_holds
from tests.admitting import (
    MATTERS,
    answer_sealed,
    cases,
    check,
    develop,
    label_sealed,
    nominate,
    register,
    sign,
)
from tests.api.calling import Program
from tests.crawl import crawl
from tests.webhook import notices, receiving

MARKER = "heliotrope"


@pytest.fixture
def receiver(firm):
    with receiving(firm) as server:
        yield server


def test_only_an_assigned_reviewer_ever_sees_a_sealed_matter(firm, caplog, receiver):
    develop(firm, title=MARKER, doc_type=MARKER)
    register(firm)
    custodian = firm.actor("custodian")
    batch = batching.form_batch(custodian, MATTERS, "Nobody has.")
    batching.assign(custodian, batch, [firm.member("paralegal-2").user_id])
    admission = admitting.commit(custodian, batch, nominate(firm))
    jobs = str(list(OwedWork.objects.values()))
    announce_holds()
    rows = answer_sealed(firm, admission)

    assert MARKER in firm.client("paralegal-2").get(firm.url("drawn")).text
    turn = answering.take_turn(firm.actor("paralegal-2"))
    typed = {"answer": ["supported"], "found_nothing": ["on"], "note": [MARKER]}
    seen = []
    for role in Role:
        client = firm.client(role)
        seen += [client.get(firm.url(name), follow=True).text for name in ("home", "drawn")]
        seen.append(client.post(firm.url("label_lock", turn.question.id), follow=True).text)
        assert client.get(firm.url("label_page", turn.record.id)).status_code in (403, 404)
    answering.answer(firm.actor("paralegal-2"), turn.question.id, typed)
    label_sealed(firm, batch, [case | {"rationale": MARKER} for case in cases(rows)])
    sign(firm)
    firm.work()

    bundle = firm.client("developer").get(firm.url("manifest", admission.nomination_id))
    with zipfile.ZipFile(io.BytesIO(bundle.getvalue())) as files:
        seen += [files.read(name).decode() for name in files.namelist()]
    seen += [page for role in ("developer", "custodian") for page in crawl(firm, role).values()]
    seen += [str(firm.export(kind)) for kind in EXPORTS]
    seen += [jobs, caplog.text, str(list(Entry.objects.values())), str(check(firm).gates)]
    program = Program(firm, "developer")
    seen += [program.everything(), program.get("release/check", candidate="new").text]
    revoke(firm.actor("attorney"), check(firm).manifest, "A client complained.")
    firm.work()
    assert {notice["event"] for notice in notices(receiver)} == {"hold", "revocation"}
    seen.append(str(notices(receiver)))
    assert any("How to check this" in page for page in seen)
    assert not [page for page in seen if MARKER in page]
