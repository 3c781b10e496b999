import json

import pytest

from metis_review.errors import BadInputError
from metis_review.formats.settings import read_yaml
from pipeline.rubric import Rubric
from tests.formats.files import saved

FIELD = "name:\nfields:\n  - id: notice\n    question: Was it sent?\n    labels: {}\n"
BOMB = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize("labels", [("yes", "no"), ("true", "false"), ("1.10", "010")])
@pytest.mark.parametrize("form", ["[{}, {}]", "{{{}: Defined., {}: }}"])
def test_labels_stay_as_they_were_written(tmp_path, labels, form):
    path = saved(tmp_path, "rubric.yaml", FIELD.format(form.format(*labels)))
    assert tuple(read_yaml(path, Rubric.model_validate).fields[0].labels) == labels


def test_a_config_keeps_its_numbers_and_merges(tmp_path):
    path = saved(tmp_path, "c.yaml", "a: &a {rate: 0.13, critic: off}\nb: {<<: *a, rate: 2}")
    assert read_yaml(path, dict)["b"] == {"rate": 2, "critic": "off"}


def test_json_with_tabs_and_escaped_emoji_is_read(tmp_path):
    config = {"name": "📎", "strict": True, "list": [1]}
    assert read_yaml(saved(tmp_path, "c.json", json.dumps(config, indent="\t")), dict) == config


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FIELD.format("[a, b]") + "    titel: x", "line 6: .*“titel” is not a known key"),
        (FIELD.format("[a]"), "line 3: .*at least two labels, or a type$"),
        ("name: a\nname: b", "line 2: the key “name” is given twice"),
        ("name: a\n\tfields: b", "line 2: it is not valid YAML"),
        ('name: "\\0"', "line 1: it holds a NUL"),
        ("a: 1\nname: \x01", "line 2: remove the control character"),
        ("name: &a [*a]", "nested more than 50"),
        pytest.param("[" * 100_000, "nested more than 50", id="deep"),
        pytest.param(BOMB, "use fewer aliases", id="aliases"),
        ("# nothing", "it is empty"),
    ],
)
def test_a_bad_file_is_refused_with_line_and_cause(tmp_path, text, message):
    with pytest.raises(BadInputError, match=rf"^rubric\.yaml.*{message}"):
        read_yaml(saved(tmp_path, "rubric.yaml", text), Rubric.model_validate)
