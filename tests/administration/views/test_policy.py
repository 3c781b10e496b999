def policy_form(client, firm):
    form = client.get(firm.url("policy")).context["form"]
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
