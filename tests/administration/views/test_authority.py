from metis_review.rules.authority import Action, Grant, Role


def matrix_form(client, firm):
    """The editor's form as a browser would send it untouched."""
    context = client.get(firm.url("authority")).context
    formset = context["matrix"].formset
    bound = (field for form in (formset.management_form, *formset) for field in form)
    values = {field.html_name: field.value() for field in bound if field.value() is not None}
    return values | {"outright": context["matrix"].ticked, "based_on": context["version"].number}


def without(form, tick):
    return form | {"outright": [each for each in form["outright"] if each != tick]}


def save(client, firm, form):
    shown = client.post(firm.url("authority"), form).context["shown"]
    return client.post(firm.url("authority"), form | {"save": shown, "reason": "Tighter."})


def test_the_effect_is_shown_before_anything_is_saved(firm):
    firm.member("attorney")
    firm.ask("a")
    admin = firm.client("admin")
    form = without(matrix_form(admin, firm), "attorney:verify")

    effect = admin.post(firm.url("authority"), form).context["effect"]

    assert effect.people[firm.username("attorney")].removed == ["answer a question"]
    assert effect.stranded[0].startswith("Nobody could answer a question: 1 question")
    assert firm.actor("attorney").may(Action.VERIFY)


def test_saving_makes_a_version_and_the_history_shows_the_difference(firm):
    admin = firm.client("admin")

    save(admin, firm, without(matrix_form(admin, firm), "attorney:adjudicate"))

    assert firm.operator.authority.number == 2
    assert not firm.actor("attorney").may(Action.ADJUDICATE)
    history = firm.client("auditor").get(firm.url("authority_history")).text
    assert "Every attorney may adjudicate a dispute" in history


def test_a_change_whose_effect_was_not_shown_is_not_saved(firm):
    admin = firm.client("admin")
    form = matrix_form(admin, firm)
    shown = admin.post(firm.url("authority"), without(form, "attorney:verify")).context["shown"]

    other = without(form, "attorney:adjudicate") | {"save": shown, "reason": "Tighter."}

    assert "Read the new effect" in admin.post(firm.url("authority"), other).text
    assert firm.operator.authority.number == 1


def test_an_edit_of_an_older_version_undoes_nobodys_change(firm):
    admin = firm.client("admin")
    stale = without(matrix_form(admin, firm), "attorney:verify")
    firm.set_grants(add=[Grant(action=Action.READ_LEDGER, role=Role.ATTORNEY)])

    assert "Someone saved version 2" in save(admin, firm, stale).text
    assert firm.actor("attorney").may(Action.READ_LEDGER)


def test_no_matrix_lets_a_developer_judge_or_leaves_nobody_to_manage_it(firm):
    admin = firm.client("admin")
    form = matrix_form(admin, firm)
    judging = form | {"outright": [*form["outright"], "developer:verify"]}

    for refused in (judging, without(form, "admin:manage_people")):
        context = admin.post(firm.url("authority"), refused).context
        assert context["form"].non_field_errors()
        assert "effect" not in context


def test_who_could_answer_gives_each_persons_reason(firm):
    firm.member("paralegal")
    firm.member("attorney")

    page = firm.client("admin").get(firm.url("who_could_answer", severity="critical"))

    assert {name.split(".")[0]: (may, why) for may, name, why in page.context["verdicts"]} == {
        "attorney": (True, "Every attorney may answer a question"),
        "paralegal": (False, "Only up to high severity"),
        "admin": (False, "Holds no such authority on that day"),
    }
