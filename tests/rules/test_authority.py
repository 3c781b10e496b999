from datetime import date

import pydantic
import pytest

from metis_review.rules.authority import (
    DEFAULT_MATRIX,
    JUDGING,
    Action,
    Grant,
    Person,
    Role,
    Scope,
    grant_for,
    grants_held,
)
from pipeline.tags import Severity

TODAY = date(2030, 6, 15)


def may(role, action, scope=None, matrix=DEFAULT_MATRIX):
    return grant_for(grants_held(matrix, Person(1, [role]), TODAY), action, scope) is not None


def test_the_matrix_denies_by_default():
    assert not any(may(role, action, matrix=[]) for role in Role for action in Action)


def test_only_paralegals_and_attorneys_judge():
    judges = {role for role in Role for action in JUDGING if may(role, action)}

    assert judges == {Role.PARALEGAL, Role.ATTORNEY}


def test_a_paralegal_answers_up_to_high_severity_and_never_adjudicates():
    answers = [may(Role.PARALEGAL, Action.VERIFY, Scope("f", severity=each)) for each in Severity]

    assert answers == [True, True, True, False]
    assert not may(Role.PARALEGAL, Action.ADJUDICATE)
    assert not may(Role.PARALEGAL, Action.SET_BOUNDARY)


@pytest.mark.parametrize(
    ("limits", "allowed"),
    [
        ({"fields": ["f"], "jurisdictions": ["OHIO"], "tags": ["negation", "misquote"]}, True),
        ({"fields": ["g"]}, False),
        ({"jurisdictions": ["Utah"]}, False),
        ({"tags": ["misquote"]}, False),
        ({"up_to": "low"}, False),
        ({"valid_from": TODAY, "valid_until": TODAY}, True),
        ({"valid_from": date(2030, 6, 16)}, False),
        ({"valid_until": date(2030, 6, 14)}, False),
    ],
)
def test_a_grant_holds_only_within_its_scope_and_dates(limits, allowed):
    matrix = [Grant(person=1, action=Action.VERIFY, **limits)]
    scope = Scope("f", "Ohio", ["negation"], Severity.MEDIUM)

    assert may(Role.AUDITOR, Action.VERIFY, scope, matrix) is allowed


@pytest.mark.parametrize("action", [Action.VERIFY, Action.MANAGE_POLICY, Action.SEAL])
def test_no_matrix_lets_a_developer_judge_edit_policy_or_seal(action):
    with pytest.raises(pydantic.ValidationError, match="developers may never"):
        Grant(role=Role.DEVELOPER, action=action)
    assert not may(Role.DEVELOPER, action, matrix=[Grant(person=1, action=action)])
