import re

import pytest
import time_machine
from allauth.usersessions.models import UserSession
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from metis_review.accounts.invitations import invite
from metis_review.accounts.own_sessions import clear_ended_sessions
from metis_review.administration import operator
from metis_review.rules.authority import Role
from tests.accounts.signing_in import arrives_at, sign_in
from tests.accounts.test_sessions import LOGIN, let_pass
from tests.firm import PASSWORD

SESSIONS = "/accounts/sessions/"
FIREFOX = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:128.0) Gecko/20100101 Firefox/128.0"


@pytest.fixture
def name(firm):
    return firm.member("paralegal").user.username


def others(client):
    return re.findall(r'name="end" value="(\d+)"', client.get(SESSIONS).text)


def still_in(*clients):
    return [arrives_at(client, SESSIONS) != LOGIN for client in clients]


def test_a_person_sees_their_sessions_and_ends_one_or_all_the_others(name):
    laptop = Client(headers={"User-Agent": FIREFOX})
    laptop.post(LOGIN, {"login": name, "password": PASSWORD})
    (phone, _), (here, _) = sign_in(name), sign_in(name)
    assert "Firefox on Windows" in here.get(SESSIONS).text

    here.post(SESSIONS, {"end": min(map(int, others(here)))})
    assert still_in(laptop, phone, here) == [False, True, True]

    here.post(SESSIONS, {"end": "others"})
    assert still_in(phone, here) == [False, True]


def test_nobody_sees_or_ends_anothers_session(firm, name):
    theirs, _ = sign_in(name)
    admin, _ = sign_in(firm.member("admin").user.username)

    for end in (UserSession.objects.get(user__username=name).pk, "others", "\0"):
        admin.post(SESSIONS, {"end": end})

    assert (others(admin), still_in(theirs)) == ([], [True])


def test_ending_a_session_takes_the_password_again_unless_it_was_just_given(name):
    (other, _), (here, _) = sign_in(name), sign_in(name)

    with time_machine.travel(timezone.now().timestamp() + 600):
        asked = here.post(SESSIONS, {"end": "others"})["Location"]
        assert (asked.startswith(reverse("account_reauthenticate")), *still_in(other)) == (1, 1)
        here.post(asked, {"password": PASSWORD})

    assert still_in(other, here) == [False, True]


def test_a_session_is_listed_after_an_invitation_and_after_a_change_of_password(firm):
    _, token = invite(firm.actor("admin"), "A newcomer", [Role.PARALEGAL])
    name, first, new = firm.username("new"), Client(), "another long phrase"
    first.post(f"/join/{token}/", {"username": name, "password": PASSWORD, "again": PASSWORD})
    assert len(others(sign_in(name)[0])) == 1

    changed = {"oldpassword": PASSWORD, "password1": new, "password2": new}
    first.post(reverse("account_change_password"), changed)

    assert len(others(sign_in(name, new)[0])) == 1


def test_the_operator_signs_one_person_out_or_everyone(firm, name):
    (one, _), (another, _) = sign_in(name), sign_in(firm.member("admin").user.username)

    operator.sign_out(operator.account_named(name))
    assert still_in(one, another) == [False, True]

    operator.sign_out(None)
    assert still_in(another) == [False]


def test_the_address_of_an_ended_session_is_not_kept(name):
    sign_in(name)
    let_pass(31)
    sign_in(name.upper())
    let_pass(31)

    clear_ended_sessions()

    assert not UserSession.objects.exists()
