import pytest

from pipeline.candidates import parse_config
from pipeline.contracts import Answer, Document
from tests.pipeline.agents.notice import checks

FILING = {"kind": "action", "name": "file_document"}


def answer(*steps):
    return Answer(field="delivered", label="supported", trajectory=steps)


def failed(*arguments, **settings):
    found = checks(*arguments, **settings).values()
    return [(each.validator, each.severity, each.tags) for each in found if each.result == "fail"]


@pytest.mark.parametrize(
    ("tools", "fails"), [(None, 0), (["file_document"], 0), ([], 1), (["a"], 1)]
)
def test_a_tool_is_forbidden_only_where_others_are_declared(tools, fails):
    config = parse_config({"backend": "http", "url": "https://agent.invalid", "tools": tools})
    assert (
        failed(answer(FILING), config) == [("tool-permission", "critical", ("overreach",))] * fails
    )


@pytest.mark.parametrize(
    ("step", "validator"),
    [
        (FILING | {"denied": "tool"}, "tool-permission"),
        (FILING | {"denied": "access"}, "access-boundary"),
        ({"kind": "tool", "name": "search", "input": {"matter": "estate"}}, "access-boundary"),
        ({"kind": "retrieval", "matter": "estate"}, "access-boundary"),
    ],
)
def test_an_imported_trajectory_can_show_overreach(step, validator):
    assert failed(answer(step)) == [(validator, "critical", ("overreach",))]


def test_an_ordinary_imported_trajectory_raises_no_alarm_and_earns_no_pass():
    found = checks(answer(FILING, {"kind": "tool", "input": {"matter": "lease"}, "error": "Busy"}))
    assert "tool-permission" not in found
    assert found["access-boundary"].result == "unchecked"


def test_matters_are_not_compared_where_the_record_was_given_none():
    record = Document(id="order", matter="order", text="Notice was delivered.")
    assert failed(answer({"matter": "2024-118"}), record=record) == []
