from metis_review.formats.lines import RecordLine
from metis_review.records.actions import import_records
from metis_review.runs.scope import matter_records
from tests.firm import lines, text_of


def test_an_agent_reads_the_matter_of_a_record_that_has_several_versions(firm):
    firm.add_records(*({"id": key, "matter": "m", "text": text_of(key)} for key in "ab"))
    newer = lines(RecordLine, [{"id": "a", "matter": "m", "text": "The notice was withdrawn."}])
    import_records(firm.operator, newer, new_version=True)

    document = firm.records("a").latest("version").document()

    assert [each.id for each in matter_records(firm.project.pk, document)] == ["b"]
