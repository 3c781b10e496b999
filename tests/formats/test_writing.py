import csv
import io
import itertools

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from metis_review.formats.lines import LabelLine, RecordLine
from metis_review.formats.tables import entries, workbook
from metis_review.formats.tables.escapes import CONTINUES
from metis_review.formats.writing import write
from tests.formats.files import lines_in, rejections_in, saved

FORMATS = ["jsonl", "csv", "xlsx"]
AWKWARD = [*"=+-@'\",;|\t\r\n <&📎\x01\x1a\ufeff\uffff", "_x0041_", "_x005F", "[{", CONTINUES]
TEXTS = (
    st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8", exclude_characters="\0"))
    .map("".join)
    .filter(str.strip)
)


def exported(rows, form):
    return b"".join(write(rows, list(rows[0]), form))


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=150)
@given(text=TEXTS)
@example(text="long 📎 " * 20_000)
@example(text="x" * 32_000 + " ")
@example(text="_x000D\r_x005F_x0041_")
def test_an_export_imports_again_unchanged(tmp_path_factory, form, text):
    folder = tmp_path_factory.mktemp("export")
    record = {"id": "007", "text": text, "date": "2024-03-04", "metadata": {"n": 1, "t": text}}
    label = {
        **{"record": "-1", "field": "notice", "allowed": ["a; b", "=c"], "rationale": text},
        "evidence": [{"start": 0, "end": len(text), "quote": text}],
    }
    for row, line_type in ((record, RecordLine), (label, LabelLine)):
        path = saved(folder, f"export.{form}", exported([row, row], form))
        assert lines_in(path, line_type) == [line_type.model_validate(row)] * 2


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1"])
def test_a_formula_stays_text(text):
    cell = openpyxl.load_workbook(io.BytesIO(exported([{"text": text}], "xlsx"))).active["A2"]
    assert (cell.value, cell.data_type) == (text, "s")
    rows = csv.reader(io.StringIO(exported([{"text": text}], "csv").decode("utf-8-sig")))
    assert list(rows) == [["text"], [f"'{text}"]]


def test_a_long_text_fits_excel_and_its_loss_is_noticed(tmp_path):
    book = openpyxl.load_workbook(
        io.BytesIO(exported([{"id": "r", "text": "📎" * 20_000}], "xlsx"))
    )
    assert max(len(cell.value.encode("utf-16-le")) // 2 for cell in book.active[2]) <= 32_767
    book.active.delete_cols(3)
    book.save(tmp_path / "cut.xlsx")
    [(_, reason)] = rejections_in(tmp_path / "cut.xlsx")
    assert "rest of a long cell" in reason


def test_rows_past_a_full_sheet_go_on_in_the_next(tmp_path, monkeypatch):
    for module in (workbook, entries):
        monkeypatch.setattr(module, "EXCEL_ROWS", 3)
    path = saved(tmp_path, "a.xlsx", exported([{"id": n, "text": "x"} for n in range(5)], "xlsx"))
    assert len(openpyxl.load_workbook(path).sheetnames) == 3
    assert [line.id for line in lines_in(path)] == list("01234")


@pytest.mark.parametrize("form", FORMATS)
def test_an_export_starts_before_its_rows_end(form):
    rows = ({"id": number} for number in range(200_000))
    assert all(itertools.islice(write(rows, ["id"], form), 3))
    assert next(rows)["id"] < 100_000
