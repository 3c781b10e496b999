import re
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from metis_review.accounts.models import Invitation, Membership
from metis_review.reviews.models import Slot
from tests.firm import PASSWORD

NEW = {"password": PASSWORD, "again": PASSWORD}


def invite(firm, *roles, **more):
    form = {"invitee": "The new reviewer", "roles": roles} | more
    page = firm.client("admin").post(firm.url("invite"), form).text
    return re.search(r'id="link"[^>]*>http://[^/]+([^<]+)', page)[1]


def test_an_invitation_lets_one_person_join_with_its_roles(firm):
    link = invite(firm, "paralegal")

    joined = Client().post(link, {"username": firm.username("new")} | NEW, follow=True)
    second = Client().post(link, {"username": firm.username("other")} | NEW)

    assert "You are here as paralegal" in joined.text
    assert second.status_code == 404
    assert not Membership.objects.filter(user__username=firm.username("other")).exists()


def test_an_invitation_is_mailed_and_its_token_is_never_stored(firm, mailoutbox):
    link = invite(firm, "attorney", email="new@firm.example")

    assert link in mailoutbox[0].body
    assert link.split("/")[-2] not in str(Invitation.objects.values().get(project=firm.project))


def test_a_link_ends_when_revoked_or_expired_or_when_its_author_leaves(firm):
    revoked, expired, orphaned = (invite(firm, "paralegal") for _ in range(3))
    first, second, _ = Invitation.objects.filter(project=firm.project).order_by("id")

    firm.client("admin").post(firm.url("revoke_invitation", first.pk))
    Invitation.objects.filter(pk=second.pk).update(expires_at=timezone.now() - timedelta(1))
    assert [Client().get(x).status_code for x in (revoked, expired, orphaned)] == [404, 404, 200]

    firm.client("admin-2").post(firm.url("member_activity", firm.member("admin").pk))
    assert Client().get(orphaned).status_code == 404


def test_a_weak_password_is_refused_and_leaves_the_link_usable(firm):
    link = invite(firm, "paralegal")

    weak = {"username": firm.username("new"), "password": "password", "again": "password"}

    assert "too common" in Client().post(link, weak).text
    assert Client().get(link).status_code == 200


def test_nobody_is_both_custodian_and_developer(firm):
    form = {"invitee": "Both", "roles": ["custodian", "developer"]}

    page = firm.client("admin").post(firm.url("invite"), form)

    assert page.context["form"].errors
    assert not Invitation.objects.filter(project=firm.project).exists()


def test_deactivating_ends_access_at_once_and_frees_what_they_held(firm):
    question = firm.ask("a")
    theirs = firm.client("paralegal")
    firm.offered("paralegal")

    firm.client("admin").post(firm.url("member_activity", firm.member("paralegal").pk))

    assert theirs.get(firm.url("review")).status_code == 404
    assert Slot.objects.get(question=question).holder is None
    assert firm.offered("paralegal-2") == [question]


def test_the_last_admin_cannot_be_deactivated(firm):
    firm.client("admin").post(firm.url("member_activity", firm.member("admin").pk))

    assert firm.member("admin").active


def test_the_team_check_and_home_say_what_a_lone_paralegal_cannot_close(firm):
    firm.member("paralegal")
    admin = firm.client("admin")

    findings = admin.get(firm.url("people")).context["findings"]

    assert {each.kind.name for each in findings if not each.gaps} == {
        "Routine questions",
        "Applying a rule to a batch",
    }
    assert "Complete the team" in admin.get(firm.url("home")).text
