import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metis_review.errors import BadInputError
from metis_review.formats.lines import RecordLine
from metis_review.formats.reading import read_lines
from metis_review.formats.tools.fields import Fit
from metis_review.formats.tools.mapping import map_results
from metis_review.formats.tools.previews import Preview
from metis_review.formats.tools.reading import read_results
from pipeline.rubric import Rubric
from tests.shared import SHARED

SAMPLES = SHARED / "imports"
RUBRIC = Rubric.model_validate(
    {
        "name": "Answers",
        "fields": [
            {"id": "answer", "question": "What is the answer?", "type": "answer"},
            {"id": "verdict", "question": "Is it right?", "labels": ["yes", "no"]},
        ],
    }
)
PASSED = {"pass": True, "assertion": {"type": "equals"}}
CALL = {"type": "function", "function": {"name": "search", "arguments": '{"q": "notice"}'}}


@pytest.fixture
def read(tmp_path):
    def written(document):
        (tmp_path / "results.json").write_text(json.dumps(document))
        return read_results(tmp_path / "results.json")

    return written


def promptfoo(**row):
    row = {"prompt": {"raw": "Was it sent?"}, "response": {"output": "yes"}, "success": True} | row
    return {"evalId": "e", "results": {"results": [row]}}


def annotated(*choices, **annotation):
    result = [{"type": "choices", "from_name": "verdict", "value": {"choices": choices}}]
    return [{"id": 1, "data": {"text": "A."}, "annotations": [{"result": result} | annotation]}]


@pytest.mark.parametrize(
    ("row", "result"),
    [
        ({"gradingResult": PASSED}, "passed"),
        ({"gradingResult": PASSED, "response": {"output": [CALL]}}, "passed"),
        ({"gradingResult": PASSED | {"pass": False}, "error": "Expected no"}, "failed"),
        ({"gradingResult": {"pass": True, "reason": "No assertions"}}, "unscored"),
        ({"gradingResult": PASSED | {"metadata": {"graderError": True}}}, "unscored"),
        ({"gradingResult": PASSED, "error": "Timed out"}, "errored"),
        ({"gradingResult": PASSED, "response": {"error": "429"}}, "errored"),
        ({"gradingResult": PASSED, "response": {"output": ""}}, "errored"),
        (
            {"gradingResult": PASSED, "response": {"output": "y", "finishReason": "length"}},
            "errored",
        ),
    ],
)
def test_only_a_whole_answer_that_met_an_assertion_is_a_pass(read, row, result):
    mapped = map_results(read(promptfoo(**row)), RUBRIC, Fit(), "v1")

    assert mapped.scored == {result: 1}
    accepted = any(line.verdict == "accept" for _, line in mapped.ratings["v1"])
    assert accepted == (result == "passed")


def test_the_keys_of_a_json_reply_go_to_their_fields(read):
    output = '```json\n{"Verdict": "no", "answer": "It was not.", "rationale": "See 2."}\n```'

    lines = map_results(read(promptfoo(response={"output": output})), RUBRIC, Fit(), "v1").outputs

    assert [(line.field, line.label, line.rationale) for _, line in lines["v1"]] == [
        ("verdict", "no", "See 2."),
        ("answer", "It was not.", "See 2."),
    ]


@pytest.mark.parametrize(
    ("export", "labels"),
    [
        (annotated("yes"), 1),
        (annotated("yes", parent_prediction=3, lead_time=4.5), 1),
        (annotated("yes", parent_prediction=3, lead_time=None), 0),
        (annotated("yes", was_cancelled=True), 0),
        (annotated("yes", "no"), 0),
    ],
)
def test_a_label_is_one_choice_that_a_person_made(read, export, labels):
    mapped = map_results(read(export), RUBRIC, Fit())

    assert (len(mapped.labels), mapped.notes.total()) == (labels, 1 - labels)


def test_a_span_after_an_emoji_keeps_its_words():
    tasks = read_results(SAMPLES / "label_studio_export.json").tasks
    (task,) = (task for task in tasks if "🎉" in task.text)

    spans = [span for mark in task.labels for span in mark.evidence]
    assert [task.text[s["start"] : s["end"]] for s in spans] == ["Brindlewick depot", "on Tuesday"]


@pytest.mark.parametrize("operation", ["Chat ", "responses"])
def test_a_model_call_is_found_under_any_operations_name(read, operation):
    text = (SAMPLES / "otel_genai_otlp.json").read_text().replace('"chat"', f'"{operation}"')

    assert read(json.loads(text)).tasks[0].replies[0].text.startswith("It is sunny")


@pytest.mark.parametrize(
    ("fit", "cause"),
    [
        ((["verdict"], []), "as COLUMN=FIELD"),
        ((["verdit=verdict"], []), "no column “verdit”"),
        ((["verdict=nope"], []), "no field “nope”"),
        (([], ["verdict:yes=perhaps"]), "“perhaps” is no label"),
    ],
)
def test_a_mapping_that_cannot_be_used_says_why(read, fit, cause):
    with pytest.raises(BadInputError, match=cause):
        map_results(read(annotated("yes")), RUBRIC, Fit.written_as(*fit))


@pytest.mark.parametrize("sample", ["label_studio_export.json", "inspect_log.eval"])
def test_another_tools_file_offered_as_records_is_sent_the_right_way(sample):
    with pytest.raises(BadInputError, match="metis import results"):
        list(read_lines(SAMPLES / sample, RecordLine))


def places(value):
    parts = enumerate(value) if isinstance(value, list) else getattr(value, "items", tuple)()
    for key, part in parts:
        yield value, key
        yield from places(part)


ODD = st.sampled_from([None, [], {}, "", "\x00\ud800", -1, 1e308, 10**30, True, [[]], [{"a": 1}]])


@pytest.mark.parametrize(
    "sample",
    [
        "label_studio_export",
        "promptfoo_results",
        "inspect_log",
        "langfuse_trace",
        "otel_genai_otlp",
    ],
)
@settings(max_examples=100)
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused_with_a_reason(read, sample, data):
    document = json.loads((SAMPLES / f"{sample}.json").read_text())
    every = list(places(document))
    for at in data.draw(st.lists(st.integers(0, len(every) - 1), min_size=1, max_size=4)):
        every[at][0][every[at][1]] = data.draw(ODD)

    try:
        results = read(document)
        records = map_results(results, RUBRIC, Fit()).records
    except BadInputError as error:
        reason = str(error)
    else:
        reason = None
        assert len(records) == Preview.of(results, RUBRIC).records
    assert reason != ""
