"""One small case, for the tests of agents and of the checks on them."""

from pipeline.candidates import open_agent
from pipeline.contracts import Document
from pipeline.rubric import Rubric
from pipeline.validators import validate

RUBRIC = Rubric(fields=[{"id": "delivered", "claim": "Notice was delivered."}])
FIELD = RUBRIC.fields[0]
RECORD = Document(id="order", matter="lease", text="Notice was delivered.", date="2024-06-01")


def run(config, environment, record=RECORD):
    (answer,) = open_agent(config, environment).answer(RUBRIC, record, [FIELD])
    return answer


def checks(answer, config=None, record=RECORD):
    return {check.validator: check for check in validate(RUBRIC, FIELD, record, answer, config)}


def denied(answer):
    return [step.summary for step in answer.trajectory if getattr(step, "denied", None)]
