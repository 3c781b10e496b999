import html
import re

import httpx
import pytest
from allauth.socialaccount.providers import registry
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from django.test import Client
from django.urls import reverse

from metis_review.accounts.invitations import invite
from metis_review.accounts.models import User
from metis_review.rules.authority import Role
from metis_review.settings import oidc_providers
from tests.accounts.provider import CLIENT, SECRET, Provider
from tests.accounts.signing_in import arrives_at, set_up_an_app, sign_in

LOGIN = "/accounts/login/"


@pytest.fixture
def provider(settings):
    with Provider() as running:
        settings.OIDC_ISSUER = running.url
        settings.SOCIALACCOUNT_PROVIDERS = oidc_providers(running.url, CLIENT, SECRET)
        registry.register(OpenIDConnectProvider)  # as installing its app does
        yield running
        running.shutdown()


def through_the_provider(client, start=LOGIN):
    link = re.search(r'href="(/accounts/oidc/[^"]+)', client.get(start).text)[1]
    there = client.get(html.unescape(link))["Location"]
    return client.get(httpx.get(there, trust_env=False).headers["Location"], follow=True)


def invitation(firm, role=Role.PARALEGAL):
    return reverse("join", args=[invite(firm.actor("admin"), "A newcomer", [role])[1]])


def test_an_invited_person_joins_and_signs_in_again_with_no_password(firm, provider):
    joined = through_the_provider(Client(), invitation(firm))
    again = through_the_provider(Client())

    assert joined.request["PATH_INFO"] == again.request["PATH_INFO"] == firm.url("home")
    user = User.objects.get(username="newcomer")
    assert (user.memberships.get().roles, user.has_usable_password()) == (["paralegal"], False)


def test_nobody_uninvited_gets_in_even_with_a_members_name_and_address(firm, provider, client):
    admin = firm.member("admin").user
    User.objects.filter(pk=admin.pk).update(email="admin@firm.example")
    provider.claims |= {"preferred_username": admin.username}
    provider.claims |= {"email": "admin@firm.example", "email_verified": True}
    before = User.objects.count()

    response = through_the_provider(client)

    assert (response.status_code, "nobody has invited you" in response.text) == (403, True)
    assert (arrives_at(client, firm.url("home")), User.objects.count()) == (LOGIN, before)


def test_a_token_made_for_another_application_is_refused(firm, provider, client):
    provider.audience = "another application"

    assert through_the_provider(client, invitation(firm)).status_code == 403
    assert arrives_at(client, firm.url("home")) == LOGIN


def test_a_linked_account_signs_in_only_through_the_provider(firm, provider):
    name = firm.member("paralegal").user.username
    client, _ = sign_in(name)

    assert "linked</span>" in through_the_provider(client, reverse("mfa_index")).text
    assert sign_in(name)[1].status_code == 403
    assert through_the_provider(Client()).request["PATH_INFO"] == firm.url("home")


def test_an_attorney_who_comes_through_the_provider_still_needs_a_second_factor(
    committed, firm, provider, client, settings
):
    provider.claims = {"sub": firm.slug}
    settings.BEYOND_LOOPBACK = True

    joined = through_the_provider(client, invitation(firm, Role.ATTORNEY))
    set_up_an_app(client)

    assert joined.request["PATH_INFO"] == reverse("mfa_index")
    assert arrives_at(client, firm.url("home")) == firm.url("home")
    assert through_the_provider(Client()).request["PATH_INFO"] == reverse("mfa_authenticate")


def test_a_provider_that_is_down_gives_an_explanation(db, provider, client):
    provider.shutdown()
    provider.server_close()

    response = client.get(reverse("openid_connect_login", args=["firm"]))

    assert "did not work" in response.text
