import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import F
from django.test import Client
from django.urls import reverse

from metis_review.accounts.actions import enrol, set_own_email
from metis_review.accounts.models import User
from metis_review.administration import operator
from metis_review.errors import BadInputError
from metis_review.rules.authority import Role
from metis_review.workflows.demo import load_demo
from tests.accounts.signing_in import arrives_at, sign_in
from tests.api.calling import Program

LOGIN = "/accounts/login/"


@pytest.fixture
def user(firm):
    return firm.member("developer").user


def let_pass(minutes):
    Session.objects.update(expire_date=F("expire_date") - timedelta(minutes=minutes))


def test_a_session_lasts_while_it_is_used_and_ends_after_half_an_idle_hour(firm, user):
    client, _ = sign_in(user.username)

    for minutes, expected in ((25, firm.url("home")), (25, firm.url("home")), (31, LOGIN)):
        let_pass(minutes)
        assert arrives_at(client, firm.url("home")) == expected


def test_a_page_that_polls_does_not_keep_a_session_alive(firm, user):
    client, _ = sign_in(user.username)

    let_pass(25)
    assert client.get(firm.url("newest"), headers={"HX-Request": "true"}).status_code == 200
    let_pass(6)

    assert arrives_at(client, firm.url("home")) == LOGIN


def test_an_ordinary_request_writes_nothing(firm, user):
    client, _ = sign_in(user.username)

    verbs = set()

    def note(execute, sql, *rest):
        verbs.add(sql.split()[0])
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        client.get(firm.url("matters"))

    assert verbs == {"SELECT"}


def test_a_session_ends_after_a_working_day_however_busy(firm, user, settings):
    client, _ = sign_in(user.username)

    settings.LONGEST_SESSION_SECONDS = 0

    assert arrives_at(client, firm.url("home")) == LOGIN


def test_five_wrong_passwords_lock_that_account_and_no_other(firm, user):
    for _ in range(5):
        sign_in(user.username.upper(), "a guess")

    assert "Too many attempts" in sign_in(user.username)[1].text
    assert sign_in(firm.member("admin").user.username)[1].request["PATH_INFO"] == firm.url("home")


def test_a_reset_link_works_once_and_ends_other_sessions(firm, user, mailoutbox, client):
    set_own_email(user, "developer@firm.example", wants_digest=False)
    elsewhere, _ = sign_in(user.username)
    answers = [
        client.post(reverse("account_reset_password"), {"email": address})["Location"]
        for address in ("stranger@firm.example", "developer@firm.example")
    ]
    (mail,) = mailoutbox
    link = re.search(r"http\S+", mail.body)[0]

    new = dict.fromkeys(("password1", "password2"), "another long password")
    client.post(client.get(link)["Location"], new)

    assert answers[0] == answers[1]
    assert sign_in(user.username, new["password1"])[1].request["PATH_INFO"] == firm.url("home")
    assert arrives_at(elsewhere, firm.url("home")) == LOGIN
    assert "has been used" in Client().get(link, follow=True).text
    assert "password" in mailoutbox[1].subject.lower()


def test_deactivation_stops_sessions_and_tokens_at_once_and_for_good(firm, user):
    client, program = firm.client("developer"), Program(firm, "developer")
    stolen, _ = sign_in(user.username)

    operator.deactivate(user)

    assert arrives_at(client, firm.url("home")) == LOGIN
    assert program.get("me").status_code == 401
    assert sign_in(user.username)[1].status_code == 403
    enrol(firm.operator, user.username, [Role.DEVELOPER], None)
    assert sign_in(user.username)[1].request["PATH_INFO"] == firm.url("home")
    assert program.get("me").status_code == 401
    assert arrives_at(stolen, firm.url("home")) == LOGIN


def test_demo_accounts_neither_work_nor_can_be_made_beyond_loopback(firm, user, settings):
    User.objects.filter(pk=user.pk).update(is_demo=True)
    client, program = firm.client("developer"), Program(firm, "developer")
    assert arrives_at(client, firm.url("home")) == firm.url("home")

    settings.BEYOND_LOOPBACK = True

    assert arrives_at(client, firm.url("home")) == LOGIN
    assert program.get("me").status_code == 401
    assert sign_in(user.username)[1].status_code == 403
    with pytest.raises(BadInputError, match="only on this machine"):
        load_demo(print)
