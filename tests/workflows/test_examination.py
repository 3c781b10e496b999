import pytest

from metis_review.runs.models import Signal


@pytest.mark.parametrize(
    ("tag", "kind", "severity"),
    [("negation", "gold", "critical"), ("negation", "gold", "low"), ("misquote", "check", "low")],
)
def test_a_signal_is_as_severe_as_the_project_has_made_its_tag(firm, tag, kind, severity):
    firm.set_severity(tag, severity)
    firm.add_records("a")
    firm.add_labels({"record": "a", "label": "supported"})
    firm.add_outputs({"record": "a", "label": "contradicted", "evidence": [{"quote": "Not so."}]})

    firm.work()

    assert Signal.objects.get(kind=kind).severity == severity
