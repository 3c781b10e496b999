"""Every page and API route, tried by everyone who might. A new route is covered as it is added."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from metis_review.accounts.models import Reading, User
from metis_review.administration.walls import screen
from metis_review.api.models import SCOPES
from metis_review.api.views.gateway import ROOT
from metis_review.ledger.models import Entry
from metis_review.ledger.verification import verify
from metis_review.records.models import Matter
from metis_review.rules.authority import Action, Grant, Role
from tests.api.calling import ROUTES as API_ROUTES
from tests.api.calling import Program
from tests.firm import Firm
from tests.safeguards.routes import PAGES, ROUTES, send, undone

# A page in a project declares its rule with @page. Any other route must be named here.
FOR_ANYONE = {
    *("account_login", "account_logout", "mfa_authenticate", "mfa_login_webauthn"),
    *("account_reset_password", "account_reset_password_done"),
    *("account_reset_password_from_key", "account_reset_password_from_key_done"),
    *("openid_connect_login", "openid_connect_callback", "join", "first_account"),
    "gateway",  # each route behind it has a rule of its own
    *("health_live", "health_ready", "health_worker"),
}
FOR_THE_SIGNED_IN = {
    *("manual", "manual_topic", "manual_picture", "manual_search"),
    *("projects", "account_email", "account_change_password", "account_reauthenticate"),
    *("mfa_index", "mfa_reauthenticate", "mfa_activate_totp", "mfa_deactivate_totp"),
    *("mfa_view_recovery_codes", "mfa_generate_recovery_codes", "mfa_list_webauthn"),
    *("mfa_add_webauthn", "mfa_remove_webauthn", "mfa_reauthenticate_webauthn"),
    "account_sessions",
}
FOR_ADMINS = {"new_project", "new_project_from"}
EXAMPLES = {"pk": 1, "template": "leases", "topic": "custody"}

RECORD_TEXT = re.compile(
    r"concerns a lease|A courier delivered the|available record does not|It names \w+x0"
)
RECORD_NAME = re.compile(r"\b(gap|clear)-\d\b")
SIGN_IN = "/accounts/login/"


def pages(scene, firm=None):
    for route in PAGES:
        for method in route.view.methods:
            yield route, method, scene.url(route, firm)


def calls(scene):
    for method, path, open_to in API_ROUTES:
        yield open_to, method, ROOT + path.format(**scene.arguments(re.findall(r"{(\w+)}", path)))


def with_every_power(firm, name):
    person = firm.member(name).user_id
    firm.set_grants(add=[Grant(action=action, person=person) for action in Action])
    return firm.client(name), Program(firm, name).client


def is_refusal(response):
    """They may instead be sent elsewhere, or their draft be dropped without a word."""
    return response.status_code >= 400 or response.status_code in (204, 302)


def faults_as(client, actor, tried):
    """`tried` holds each route's rule, method and address."""
    readings = Reading.objects.filter(project_id=actor.project_id, user_id=actor.user_id)
    for open_to, method, url in tried:
        with undone():
            response = send(client, method, url)
            if RECORD_TEXT.search(response.body) and not readings.exists():
                yield f"{method} {url} shows a record but does not log it: call readings.shown"
        if open_to and actor.actions.isdisjoint(open_to):
            if response.status_code != 403:
                yield f"{method} {url} gave {response.status_code}, not 403"
        elif (
            method == "GET" and response.status_code == 403 and set() < {*open_to} <= actor.actions
        ):
            yield f"{method} {url} is refused, though its rule allows it"
        if not actor.actions & {Action.READ_RECORDS, Action.READ_DECISIONS}:
            yield from (f"{url} shows a record" for _ in RECORD_TEXT.findall(response.body)[:1])


def test_every_route_declares_who_may_use_it():
    outside = {str(route) for route in ROUTES if not route.in_project}

    assert not [str(r) for r in PAGES if not hasattr(r.view, "open_to")], "Put @page(...) on it."
    assert outside == FOR_ANYONE | FOR_THE_SIGNED_IN | FOR_ADMINS, "Name it in one of these sets."


def test_pages_outside_projects_open_only_to_those_named(scene):
    for route in ROUTES:
        if str(route) in FOR_THE_SIGNED_IN | FOR_ADMINS:
            url = reverse(route.name, kwargs={name: EXAMPLES[name] for name in route.parameters})
            assert Client().get(url)["Location"].startswith(SIGN_IN), url
            for role in Role if str(route) in FOR_ADMINS else ():
                status = scene.firm.client(role).get(url).status_code
                assert status == (200 if role == Role.ADMIN else 403), (role, url)


@pytest.mark.parametrize("role", list(Role))
def test_each_role_gets_exactly_what_the_rules_give_it_and_each_reading_is_logged(scene, role):
    name = f"{role}-9"
    actor, client = scene.firm.actor(name), scene.firm.client(name)
    tried = ((route.view.open_to, method, url) for route, method, url in pages(scene))

    faults = list(faults_as(client, actor, tried))
    if actor.actions.intersection(SCOPES):
        faults += faults_as(Program(scene.firm, name).client, actor, calls(scene))

    assert not faults, "\n".join(faults)


def test_an_outsider_learns_nothing_whether_or_not_they_have_an_account(scene):
    stranger, unattached, neighbour = Client(), Client(), Firm()
    unattached.force_login(User.objects.create(username=f"outsider.{scene.firm.slug}"))
    next_door, _ = with_every_power(neighbour, "admin")

    for _, method, url in pages(scene):
        assert send(stranger, method, url)["Location"].startswith(SIGN_IN), url
        assert [send(c, method, url).status_code for c in (unattached, next_door)] == [404] * 2, url
    for _, method, url in calls(scene):
        assert [send(c, method, url).status_code for c in (stranger, next_door)] == [401] * 2, url


def test_another_projects_member_reaches_nothing_of_ours_by_its_id(scene):
    neighbour = Firm()
    client, program = with_every_power(neighbour, "attorney")
    ours = Entry.objects.filter(project_id=scene.firm.project.pk)
    before = ours.count()

    for route, method, url in pages(scene, neighbour):
        if any(name.endswith("_id") for name in route.parameters):
            response = send(client, method, url)
            assert is_refusal(response), (method, url)
            assert not RECORD_TEXT.search(response.body), (method, url)
    for _, method, url in calls(scene):
        response = send(program, method, url)
        assert not RECORD_TEXT.search(response.body), (method, url)
        assert response.status_code >= 400 or not re.search(r"/\d+", url), (method, url)
    assert ours.count() == before


def test_someone_behind_a_wall_sees_nothing_of_its_matters_whatever_their_powers(scene):
    firm = scene.firm
    client, program = with_every_power(firm, "attorney-9")
    assert RECORD_TEXT.search(client.get(firm.url("record", firm.record("open").pk)).text)
    for key in Matter.objects.filter(project=firm.project).values_list("key", flat=True):
        screen(firm.operator, firm.member("attorney-9"), key, "Why.")
    tried = [(client, m, url, scene.names_a_matter(route)) for route, m, url in pages(scene)]
    tried += [(program, method, url, False) for _, method, url in calls(scene)]

    entries = Entry.objects.filter(project_id=firm.project.pk)
    faults, before = [], entries.count()
    for who, method, url, names_a_matter in tried:
        with undone():
            response = send(who, method, url)
            if names_a_matter and entries.count() > before:  # a redirect may also mean success
                faults.append(f"{method} {url} was carried out")
        keeps_walls = url.startswith(firm.url("walls"))  # whoever does must see matters' ids
        named = None if keeps_walls else RECORD_NAME.search(response.body)
        if found := RECORD_TEXT.search(response.body) or named:
            faults.append(f"{method} {url} shows “{found[0]}”")
        if names_a_matter and not is_refusal(response):
            faults.append(f"{method} {url} gave {response.status_code}")

    assert not faults, "\n".join(faults)


def test_the_ledger_vouches_for_every_row_of_evidence_in_a_project_with_one_of_everything(scene):
    assert verify(scene.firm.project.pk).problems == []
