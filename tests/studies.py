"""Projects made from the public study folders, through the real imports."""

from metis_review.formats.lines import LabelLine, OutputLine, RatingLine, RecordLine
from metis_review.formats.reading import read_lines
from metis_review.formats.settings import read_yaml
from metis_review.gold.actions.importing import import_labels
from metis_review.records.actions import import_records
from metis_review.runs.access import access_candidate
from metis_review.runs.actions.importing import import_outputs, import_ratings
from tests.firm import Firm
from tests.shared import SHARED


def firm_from(name, *candidates, labels="people"):
    folder = SHARED / name
    firm = Firm(read_yaml(folder / "rubric.yaml", dict))
    operator = firm.operator
    import_records(operator, read_lines(folder / "records.jsonl", RecordLine))
    for each in candidates:
        import_outputs(operator, read_lines(folder / f"outputs/{each}.jsonl", OutputLine), each)
        for path in folder.glob(f"ratings/{each}.*.jsonl"):
            rated, judge = access_candidate(operator, each), path.name.split(".")[1]
            import_ratings(operator, read_lines(path, RatingLine), rated, judge)
    if labels:
        import_labels(operator, read_lines(folder / "labels.jsonl", LabelLine), labels, name)
    return firm
