import re

import pytest
from allauth.mfa.models import Authenticator
from django.urls import reverse

from metis_review.administration.operator import reset_sign_in
from metis_review.rules.authority import Action, Grant, Role
from tests.accounts.signing_in import arrives_at, code_for, set_up_an_app, sign_in


@pytest.fixture(autouse=True)
def _beyond_loopback(committed, settings):
    settings.BEYOND_LOOPBACK = True


@pytest.fixture
def attorney(firm):
    return firm.member("attorney").user


def test_attorneys_custodians_and_admins_reach_no_page_without_a_second_factor(firm, settings):
    def stopped():
        home = firm.url("home")
        return {role for role in Role if arrives_at(firm.client(role), home) != home}

    assert stopped() == {"attorney", "custodian", "admin"}
    firm.set_grants(add=[Grant(action=Action.ADJUDICATE, role=Role.PARALEGAL)])
    assert "paralegal" in stopped()
    settings.BEYOND_LOOPBACK = False
    assert stopped() == set()


@pytest.mark.parametrize("beyond_loopback", [True, False])
def test_a_firm_can_require_a_second_factor_of_everyone(firm, settings, beyond_loopback):
    settings.SECOND_FACTOR_FOR_ALL, settings.BEYOND_LOOPBACK = True, beyond_loopback
    home = firm.url("home")

    assert {arrives_at(firm.client(role), home) for role in Role} == {reverse("mfa_index")}
    client, _ = sign_in(firm.username("paralegal"))
    set_up_an_app(client)

    assert arrives_at(client, home) == home
    assert "Add another one first" in client.post(reverse("mfa_deactivate_totp")).text


def test_an_apps_code_is_asked_at_each_sign_in_and_works_once(firm, attorney):
    client, _ = sign_in(attorney.username)
    key, _ = set_up_an_app(client)
    home, code = firm.url("home"), code_for(key)
    assert arrives_at(client, home) == home

    for expected in (home, reverse("mfa_authenticate")):
        client, asked = sign_in(attorney.username)
        assert arrives_at(client, home) != home
        client.post(asked.request["PATH_INFO"], {"code": code})
        assert arrives_at(client, home) == expected
    assert key not in str(list(Authenticator.objects.filter(user=attorney).values()))


def test_recovery_codes_are_shown_once_and_stand_in_for_the_app(firm, attorney):
    first, _ = sign_in(attorney.username)
    code = re.search(r'id="codes">(\d+)', set_up_an_app(first)[1].text)[1]

    second, _ = sign_in(attorney.username)
    second.post(reverse("mfa_authenticate"), {"code": code})

    assert arrives_at(second, firm.url("home")) == firm.url("home")
    assert 'id="codes"' not in first.get(reverse("mfa_view_recovery_codes")).text


def test_guessing_codes_locks_even_the_right_one_out(attorney):
    key, _ = set_up_an_app(sign_in(attorney.username)[0])
    client, _ = sign_in(attorney.username)

    for code in [*["wrong"] * 5, code_for(key)]:
        response = client.post(reverse("mfa_authenticate"), {"code": code})

    assert "Too many attempts" in response.text


def test_a_session_that_is_older_than_the_factor_ends(attorney):
    older, _ = sign_in(attorney.username)

    set_up_an_app(sign_in(attorney.username)[0])

    assert arrives_at(older, reverse("mfa_add_webauthn")) == reverse("account_login")


def test_an_attorneys_only_app_stays_until_the_operator_resets_the_account(firm, attorney):
    client, _ = sign_in(attorney.username)
    set_up_an_app(client)

    assert "Add another one first" in client.post(reverse("mfa_deactivate_totp")).text
    reset_sign_in(attorney, "another long password")

    assert arrives_at(client, firm.url("home")) == reverse("account_login")
    assert "needs a second factor" in sign_in(attorney.username, "another long password")[1].text
