import pytest

from metis_review.accounts.actions import set_own_email
from metis_review.administration import digest


@pytest.fixture(autouse=True)
def _any_hour(monkeypatch, settings):
    monkeypatch.setattr(digest, "FROM_HOUR", 0)
    settings.SITE_URL = "https://metis.firm.example"


def subscribe(firm, name, wants_digest=True):
    set_own_email(firm.member(name).user, f"{name}@firm.example", wants_digest=wants_digest)


def test_the_digest_comes_once_a_day_with_counts_and_links_and_nothing_of_a_record(
    firm, mailoutbox
):
    firm.add_records({"id": "heron", "title": "Heron lease", "text": "The heron gave notice."})
    firm.ask("heron")
    subscribe(firm, "paralegal")

    digest.send_digests()
    digest.send_digests()

    (mail,) = mailoutbox
    assert "1 question" in mail.body
    assert f"https://metis.firm.example{firm.url('review')}" in mail.body
    assert "heron" not in (mail.subject + mail.body).lower()


def test_nobody_is_written_to_who_opted_out_or_has_nothing_waiting(firm, mailoutbox):
    firm.ask("a")
    subscribe(firm, "paralegal", wants_digest=False)
    subscribe(firm, "auditor")

    digest.send_digests()

    assert mailoutbox == []
