import json

from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.agents.protocol import read_reply


@settings(derandomize=True)
@given(st.lists(st.sampled_from(["\0", "\\", "u0000", '"', "é"])).map("".join))
def test_text_arrives_unchanged_but_for_nul(text):
    reply = read_reply(json.dumps({"label": "x", "rationale": text}).encode())
    assert reply.rationale == text.replace("\0", "\ufffd")
