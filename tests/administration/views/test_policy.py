import pytest

from metis_review.administration.policy_form import PROVIDERS, STEERING
from metis_review.rules.policy import Policy
from metis_review.runs.actions.registering import register
from metis_review.runs.models import Candidate
from pipeline.candidates import parse_config


def policy_form(client, firm, page="policy"):
    form = client.get(firm.url(page)).context["form"]
    values = {field.name: field.value() for field in form if field.value() is not None}
    return values | {"reason": "The team is away in August."}


def test_a_saved_policy_is_a_new_version_that_changes_only_what_was_edited(firm):
    admin, before = firm.client("admin"), firm.operator.policy

    admin.post(firm.url("policy"), policy_form(admin, firm) | {"days_to_answer": 30})

    assert firm.operator.policy == before.model_copy(update={"days_to_answer": 30})
    assert "question is due: 30" in admin.get(firm.url("policy_history")).text


def test_a_number_out_of_range_is_refused_beside_its_field(firm):
    admin = firm.client("admin")

    page = admin.post(firm.url("policy"), policy_form(admin, firm) | {"second_opinion_share": 5})

    assert list(page.context["form"].errors) == ["second_opinion_share"]


def test_a_developer_cannot_edit_the_policy(firm):
    form = policy_form(firm.client("admin"), firm) | {"days_to_answer": 30}

    assert firm.client("developer").post(firm.url("policy"), form).status_code == 403


def test_providers_names_the_address_that_a_candidate_awaits_and_changes_nothing_else(firm):
    firm.set_policy(days_to_answer=30)
    register(firm.actor("developer"), Candidate, "reader", parse_config({"backend": "anthropic"}))
    admin, before, url = firm.client("admin"), firm.operator.policy, firm.url("providers")
    assert "reader cannot run until" in admin.get(url).text

    address = "https://api.anthropic.com"
    admin.post(url, policy_form(admin, firm, "providers") | {"allowed_destinations": address})

    assert firm.operator.policy == before.model_copy(update={"allowed_destinations": (address,)})
    assert "cannot run until you" not in admin.get(url).text


def test_each_setting_but_the_tags_is_in_one_section():
    shown = [name for names in (STEERING | PROVIDERS).values() for name in names]

    assert sorted([*shown, "failure_tags"]) == sorted(Policy.model_fields)


@pytest.mark.parametrize(
    ("setting", "typed"),
    [
        ("allowed_destinations", "api.anthropic.com"),
        ("allowed_keys", "sk-made-up-0123"),
        ("allowed_keys", "sk-made-up-0123 https://api.anthropic.com"),
    ],
)
def test_half_an_address_or_a_pasted_key_is_never_saved(firm, setting, typed):
    admin, before = firm.client("admin"), firm.operator.policy

    form = policy_form(admin, firm, "providers") | {setting: typed}
    page = admin.post(firm.url("providers"), form)

    assert list(page.context["form"].errors) == [setting]
    assert firm.operator.policy == before
