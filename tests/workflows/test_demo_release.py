import yaml

from metis_review.admission.queries import reserves
from metis_review.formats.lines import RecordLine
from metis_review.formats.reading import read_lines
from metis_review.records.actions import import_records
from metis_review.releases.actions.planning import register_plan
from metis_review.releases.models import PlanDraft
from metis_review.workflows.demo import FIXTURES
from metis_review.workflows.demo.releasing import prepare_release
from tests.firm import Firm


def test_the_demos_draft_plan_and_sealed_matters_allow_two_attempts(db):
    firm = Firm(yaml.safe_load((FIXTURES / "rubric.yaml").read_text()))
    import_records(firm.operator, read_lines(FIXTURES / "records.jsonl", RecordLine))

    prepare_release(firm.operator, FIXTURES)
    register_plan(firm.actor("attorney"), PlanDraft.objects.get(project=firm.project).digest)

    assert reserves(firm.operator).attempts_left == 2
