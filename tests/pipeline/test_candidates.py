import subprocess
import sys

import pydantic
import pytest
import yaml

from pipeline.candidates import parse_config

RECORDED = {"backend": "recorded", "replies": {"*": {"paid": {"classify": {"label": "no"}}}}}


@pytest.mark.parametrize("given", [{"backend": "local"}, {"backend": "anthropic"}, RECORDED])
def test_a_config_survives_being_stored(given):
    config = parse_config(given)
    stored = parse_config(config.model_dump(mode="json"))
    assert (stored, stored.digest()) == (config, config.digest())
    assert (config.critic, config.expected_challenge_rate) == ("gated", 0.13)


def test_off_may_stand_unquoted_in_yaml():
    assert parse_config(yaml.safe_load("backend: local\ncritic: off")).critic == "off"


@pytest.mark.parametrize(
    "keys",
    [
        {"backend": "other"},
        {"api_key": "sk-secret"},
        {"api_key_env": "sk-secret"},
        {"api_key_env": "DATABASE_URL"},
        {"base_url": "https://me:sk-secret@models.example"},
        {"base_url": "https://models.example?key=sk-secret"},
        {"model": "a model with no price"},
        {"concurrency": 0},
    ],
)
def test_a_bad_config_is_refused_without_repeating_a_secret(keys):
    with pytest.raises(pydantic.ValidationError) as refusal:
        parse_config({"backend": "anthropic"} | keys)
    assert "sk-secret" not in str(refusal.value)


def test_the_digest_changes_with_whatever_can_change_an_answer():
    configs = [
        {"backend": "local"},
        {"backend": "local", "passages": 5},
        {"backend": "local", "critic": "off"},
        {"backend": "anthropic"},
        {"backend": "anthropic", "model": "other", "price": {"input": 3, "output": 15}},
        RECORDED,
        RECORDED | {"replies": {}},
    ]
    assert len({parse_config(config).digest() for config in configs}) == len(configs)


def test_the_digest_ignores_speed_and_price():
    faster = {"backend": "anthropic", "concurrency": 32, "price": {"input": 1, "output": 1}}
    assert parse_config(faster).digest() == parse_config({"backend": "anthropic"}).digest()


def test_the_destination_is_where_records_would_go():
    assert parse_config({"backend": "local"}).destination is None
    assert parse_config({"backend": "anthropic"}).destination == "https://api.anthropic.com"


def test_reading_configs_loads_no_heavy_library():
    script = "import sys, pipeline.validators, pipeline.judges; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"anthropic", "django", "numpy", "onnxruntime"} & set(loaded)
