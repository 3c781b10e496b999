import json

import pytest

from metis_review.formats.lines import OutputLine, RecordLine, Rejection
from metis_review.formats.reading import read_lines
from metis_review.formats.tools.reading import read_results
from tests.formats.files import saved

CASE = {"record": "a", "field": "delivered"}


def read(tmp_path, line_type, given):
    [item] = read_lines(saved(tmp_path, "a.jsonl", json.dumps(given).encode()), line_type)
    return item if isinstance(item, Rejection) else item[1]


def test_keys_in_another_letter_case_give_the_same_line(tmp_path):
    clean = {"id": "a", "text": "A lease.", "matter": "acme", "doc_type": "lease"}
    respelt = {"ID": "a", "Text": "A lease.", "Matter": "acme", "docType": "lease"}

    assert read(tmp_path, RecordLine, respelt) == read(tmp_path, RecordLine, clean)
    assert read(tmp_path, RecordLine, clean | {"Matter": "x"}).metadata == {"Matter": "x"}


def test_an_answer_under_another_key_is_not_stored_as_a_failure(tmp_path):
    assert "“answer” but no “label”" in read(tmp_path, OutputLine, CASE | {"answer": "yes"}).reason
    assert read(tmp_path, OutputLine, CASE | {"label": None, "raw": "?"}).outcome == "malformed"


@pytest.mark.parametrize(("given", "key"), [(5.0, "5"), (5, "5"), (5.5, "5.5"), ("5.0", "5.0")])
def test_a_whole_number_is_one_id_however_it_is_written(tmp_path, given, key):
    record = read(tmp_path, RecordLine, {"id": given, "matter": given, "text": "A lease."})
    output = read(tmp_path, OutputLine, CASE | {"record": given, "label": given})
    tasks = [{"id": given, "data": {"text": "A lease."}, "annotations": []}]
    [task] = read_results(saved(tmp_path, "tasks.json", json.dumps(tasks).encode())).tasks

    assert {record.id, record.matter, output.record, output.label} == {key}
    assert task.name == f"task-{key}"
