import csv
import datetime
import io
import json
import subprocess

import openpyxl
import pytest

from metis_review.formats.lines import LabelLine, OutputLine, RecordLine
from metis_review.formats.reading import read_lines
from metis_review.gold.actions.importing import import_labels
from metis_review.gold.models import MadeBy
from metis_review.records.actions import import_records
from metis_review.records.importing import ImportRefusedError
from metis_review.reports import export_rows, exports
from metis_review.reports.export_rows import Selection, Window
from metis_review.reports.exports import EXPORTS, export_file
from metis_review.runs.actions.importing import import_outputs
from tests.firm import Firm
from tests.stack import METIS

FORMATS = ["jsonl", "csv", "xlsx"]
TEXT = "=1+1 📎 No  notice\r\nwas sent. "
EXTRAS = {"batch": 7, "metadata": {"title": "Theirs", "source": "Theirs", "blank": "", "no": None}}
STEP = {"kind": "tool", "name": "search", "input": {"q": ["-x", None]}, "span": 3}


def fill(firm):
    firm.add_records({"id": "007", "text": TEXT, "date": "2024-03-04", **EXTRAS}, "b", "c")
    cited = {"evidence": [{"start": 11, "end": 17}, {"quote": "not there"}], "rationale": "@a"}
    spent = {"calls": 0, "tokens": 9, "seconds": 0.1 + 0.2, "cost": 0.00000465, "ambiguous": True}
    firm.add_outputs(
        {"record": "007", "label": "supported", "trajectory": [STEP], **cited, **spent, **EXTRAS},
        {"record": "007", "label": "1", "repeat": 2},
        {"record": "b", "outcome": "timed out"},
    )
    firm.add_labels(
        {"record": "007", "label": "contradicted", **cited, **EXTRAS},
        {"record": "b", "allowed": ["supported", "insufficient"], "reason": "Their own column."},
    )


def saved(firm, folder, kind, form):
    path = folder / f"{kind}.{form}"
    path.write_bytes(b"".join(export_file(firm.operator, kind, Selection(), form)))
    return path


def import_again(source, target, folder, form):
    def read(kind, line_type):
        return read_lines(saved(source, folder, kind, form), line_type)

    return [
        import_records(target.operator, read("records", RecordLine)),
        import_outputs(target.operator, read("outputs", OutputLine), "agent"),
        import_labels(target.operator, read("gold", LabelLine), MadeBy.PEOPLE, "An export"),
    ]


@pytest.mark.parametrize("form", FORMATS)
def test_exports_import_into_a_fresh_project_with_equal_exports(firm, tmp_path, form):
    fill(firm)
    fresh = Firm()
    assert [report.added for report in import_again(firm, fresh, tmp_path, form)] == [3, 3, 2]
    for kind in ("records", "outputs", "gold"):
        assert fresh.export(kind) == firm.export(kind)


@pytest.mark.parametrize("form", FORMATS)
def test_exports_import_into_their_own_project_unchanged(firm, tmp_path, form):
    fill(firm)
    firm.ask("decided")
    firm.answer("paralegal", "supported", key="decided")
    reports = import_again(firm, firm, tmp_path, form)
    assert [(report.added, report.unchanged) for report in reports] == [(0, 4), (0, 4), (0, 3)]


def test_moved_gold_keeps_its_limits_and_its_marks(firm, tmp_path):
    firm.add_records("a")
    package = {"expires_on": datetime.date(2999, 1, 1), "simulated": True, "jurisdiction": "Ohio"}
    firm.add_outputs({"record": "a", "label": "supported"})
    firm.add_labels({"record": "a", "label": "supported", "gold_package": package})
    fresh = Firm()
    import_again(firm, fresh, tmp_path, "csv")
    assert fresh.export("gold")[0].items() >= package.items()


def test_two_candidates_answers_are_not_imported_as_one(firm, tmp_path):
    firm.add_records("a", "b")
    firm.add_outputs({"record": "a", "label": "supported"})
    firm.add_outputs({"record": "b", "label": "supported"}, candidate="rival")
    with pytest.raises(ImportRefusedError, match="one candidate at a time"):
        import_again(firm, firm, tmp_path, "jsonl")


def test_a_table_has_a_column_for_every_key(firm):
    firm.ask("a")
    firm.answer("paralegal", "supported")
    for kind in EXPORTS.keys() - {"variants"}:
        assert set(firm.export(kind)[0]) <= set(EXPORTS[kind].columns), kind


def test_every_row_arrives_once_across_pages(firm, monkeypatch):
    monkeypatch.setattr(exports, "FIRST_PAGE", 2)
    monkeypatch.setattr(export_rows, "PAGE_BYTES", 10_000)
    keys = [f"r{number}" for number in range(402)]
    firm.add_records(*keys)
    assert [row["id"] for row in firm.export("records")] == keys


@pytest.mark.parametrize("column", ["text", "their_own_column"])
def test_a_page_of_records_ends_once_it_holds_enough_text(firm, monkeypatch, column):
    monkeypatch.setattr(export_rows, "PAGE_BYTES", 100)
    sizes = {"a": 10, "b": 500, "c": 500, "d": 10, "e": 10}
    firm.add_records(*({"id": key, "text": key} | {column: key * n} for key, n in sizes.items()))
    pages, after = [], 0
    while after is not None:
        rows, after = exports.json_page(firm.operator, "records", Selection(), Window(after, 50))
        pages.append("".join(row["id"] for row in rows))
    assert pages == ["ab", "c", "de"]


def test_a_formula_is_downloaded_as_text(firm):
    fill(firm)

    def download(form):
        response = firm.client("developer").get(firm.url("exports", kind="records", format=form))
        assert f"{firm.slug}-records" in response["Content-Disposition"]
        return b"".join(response.streaming_content)

    assert openpyxl.load_workbook(io.BytesIO(download("xlsx"))).active["C2"].data_type == "s"
    assert list(csv.reader(io.StringIO(download("csv").decode())))[1][2] == f"'{TEXT}"


def test_a_download_needs_the_authority_to_read_it(firm):
    auditor = firm.client("auditor")
    assert b'value="records"' not in auditor.get(firm.url("exports")).content
    assert auditor.get(firm.url("exports", kind="records", format="csv")).status_code == 403
    assert auditor.get(firm.url("exports", kind="ledger", format="pdf")).status_code == 400


def test_the_command_writes_a_file_and_bears_a_closed_pipe(committed, tmp_path):
    firm = Firm()
    firm.add_records(*({"id": f"r{n}", "text": f"{n} " * 5000} for n in range(100)))
    command = [METIS, "export", "records", "--project", firm.slug]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as head:
        assert json.loads(head.stdout.readline())["id"] == "r0"
        head.stdout.close()
        assert (head.stderr.read(), head.wait()) == (b"", 0)
    subprocess.run([*command, "--output", tmp_path / "all.xlsx"], check=True)
    assert openpyxl.load_workbook(tmp_path / "all.xlsx").active.max_row == 101
