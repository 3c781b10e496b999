"""What a person does at the sign-in screens."""

import re
import time

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.test import Client
from django.urls import reverse

from tests.firm import PASSWORD


def code_for(key):
    return format_hotp_value(hotp_value(key, int(time.time()) // 30))


def sign_in(username, password=PASSWORD):
    """A new browser, and the page at which it arrives."""
    client = Client()
    sent = {"login": username, "password": password}
    return client, client.post(reverse("account_login"), sent, follow=True)


def set_up_an_app(client):
    """Gives the app's key, and the page that follows."""
    url = reverse("mfa_activate_totp")
    key = re.search(r'id="key">(\w+)', client.get(url).text)[1]
    return key, client.post(url, {"code": code_for(key)}, follow=True)


def arrives_at(client, url):
    return client.get(url, follow=True).request["PATH_INFO"]
