import datetime

import openpyxl
import pytest

from metis_review.errors import BadInputError
from metis_review.formats.folders import Member
from metis_review.formats.lines import LabelLine, RatingLine, RecordLine
from metis_review.formats.previews import survey
from metis_review.formats.tables.columns import Wanted
from pipeline.contracts import Evidence
from pipeline.rubric import Field
from tests.formats.files import lines_in, rejections_in, saved

CLEAN = 'id,doc_type,date,text\nr1,order,2024-03-31,"Café’s § 4, “sent”"\nr2,,2024-04-02,No\n'
RECORDS = [
    RecordLine(id="r1", doc_type="order", date="2024-03-31", text="Café’s § 4, “sent”"),
    RecordLine(id="r2", date="2024-04-02", text="No"),
]
FIELDS = [
    Field(id="notice", title="Notice sent", claim="Notice was sent."),
    Field(id="signed", question="When?", type="date"),
]


def preview(path):
    return survey([Member(path.name, lambda: path)], Wanted(RecordLine, {}, ())).table


def separated_by(mark):
    return CLEAN.replace(",", mark).replace(f"4{mark} “", "4, “")


def workbook(folder, merge=None, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(folder / "a.xlsx")
    return folder / "a.xlsx"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN.encode("utf-8-sig")),
        ("a.csv", CLEAN.encode("cp1252")),
        ("a.txt", separated_by("\t").encode("utf-16")),
        ("a.CSV", "sep=;\n" + separated_by(";")),
        ("a.csv", separated_by(", ")),
        ("a.csv", "Acme, Inc., records\n,,,\n" + CLEAN.replace("\n", "\r\n\r\n")),
        ("a.csv", CLEAN.replace("\n", ",,\r")),
        ("a.csv", CLEAN.replace("id,doc_type,date,text", "ID ,Doc Type,DATE,Text")),
        ("a.csv", CLEAN.replace("2024-03-31", "31/03/2024").replace("2024-04-02", "2/4/2024")),
        ("a.csv", CLEAN.replace("2024-03-31", "3/31/24").replace("2024-04-02", "4/2/24 9:00")),
        ("a.csv", CLEAN.replace("2024-04-02", "2 April 2024")),
    ],
)
def test_a_table_as_people_save_it_equals_the_clean_one(tmp_path, name, content):
    assert lines_in(saved(tmp_path, name, content)) == RECORDS


@pytest.mark.parametrize(
    ("rows", "line", "cause"),
    [
        ("r1,03/04/2024,x", 2, "more than one date"),
        ("r1,31/03/2024,x\nr2,03/31/2024,x\nr3,03/04/2024,x", 4, "more than one date"),
        ('r1,,"two\nlines"\nr2,,Sent, then lost', 4, "more cells than there are headers"),
        ('r1,,"never closed\nr2,,x', 2, "double quote"),
    ],
)
def test_a_doubtful_row_is_rejected_with_its_line(tmp_path, rows, line, cause):
    [(where, reason)] = rejections_in(saved(tmp_path, "a.csv", f"id,date,text\n{rows}"))
    assert where == f"a.csv, line {line}"
    assert cause in reason


@pytest.mark.parametrize(
    ("headers", "cause"),
    [("id,body,x", "no column “text” .*“body”"), ("id,text,Text", "two columns are headed")],
)
def test_doubtful_headers_refuse_the_file(tmp_path, headers, cause):
    with pytest.raises(BadInputError, match=cause):
        lines_in(saved(tmp_path, "a.csv", f"{headers}\nr1,x,y"))


def test_a_preview_shows_the_headers_that_a_mapping_then_uses(tmp_path):
    path = saved(tmp_path, "a.csv", "Export\nBates;Body;Matter;text\nA-1;Sent, twice;Acme;old\n")
    shown = preview(path)
    assert shown.headers == ["Bates", "Body", "Matter", "text"]
    assert shown.rows == [["A-1", "Sent, twice", "Acme", "old"]]
    assert (shown.columns, shown.lines) == ({"matter": "Matter", "text": "text"}, 1)
    [record] = lines_in(path, columns={"id": "Bates", "text": "Body"})
    assert (record.id, record.text, record.matter) == ("A-1", "Sent, twice", "Acme")
    assert record.metadata == {"text (column 4)": "old"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,text,date\nr,No,soon"),
        ("a.jsonl", '{"id": "r", "text": "No", "date": "soon"}'),
    ],
)
def test_a_column_that_bears_our_name_can_be_left_unmapped(tmp_path, name, content):
    [record] = lines_in(saved(tmp_path, name, content), columns={"date": ""})
    assert (record.date, list(record.metadata.values())) == (None, ["soon"])


def test_a_preview_finds_headers_that_are_all_unknown(tmp_path):
    path = saved(tmp_path, "a.csv", "Export, May\n\nBates;Body\nA-1;Sent, twice\nA-2;No\n")
    assert preview(path).headers == ["Bates", "Body"]
    assert preview(saved(tmp_path, "a.jsonl", '{"no": 1}')).rows == [["1"]]
    assert preview(saved(tmp_path, "a.txt", "A letter.")) is None


def test_labels_may_have_a_column_for_each_field(tmp_path):
    path = saved(tmp_path, "a.csv", "ID,NOTICE SENT,signed\nr1,Supported,13/1/2024\nr2,,2/1/2024")
    assert [(x.record, x.field, x.label) for x in lines_in(path, LabelLine, fields=FIELDS)] == [
        ("r1", "notice", "Supported"),
        ("r1", "signed", "2024-01-13"),
        ("r2", "signed", "2024-01-02"),
    ]


def test_a_misspelt_field_does_not_lose_its_labels(tmp_path):
    path = saved(tmp_path, "a.csv", "record,notise,signed\nr1,supported,")
    with pytest.raises(BadInputError, match=r"“notise” is no field .* “notice”"):
        lines_in(path, LabelLine, fields=FIELDS)


def test_cells_may_hold_a_plain_quote_a_list_or_a_percentage(tmp_path):
    path = saved(tmp_path, "a.csv", "record,field,allowed,evidence\nr1,Notice,a; b,[T]he notice")
    [line] = lines_in(path, LabelLine, fields=FIELDS)
    assert (line.field, line.allowed) == ("notice", ("a", "b"))
    assert line.evidence == (Evidence(quote="[T]he notice"),)
    path = saved(tmp_path, "b.csv", "record;field;verdict;probability\nr1;f;Accept;8,5%")
    assert lines_in(path, RatingLine)[0].probability == 0.085


def test_a_workbook_gives_its_numbers_dates_and_merged_cells(tmp_path):
    rows = [[], [None, "Title"], [None, "id", "matter", "date", "text"]]
    rows += [[None, 1, "Acme", datetime.date(2024, 3, 4), "x"], [None, 2, None, None, "y"]]
    records = lines_in(workbook(tmp_path, Notes=[["Read me"]], Data=rows, merge="C4:C5"))
    assert [(one.id, one.matter) for one in records] == [("1", "Acme"), ("2", "Acme")]
    assert records[0].date == datetime.date(2024, 3, 4)


def test_an_error_cell_is_rejected_with_its_row(tmp_path):
    [(where, reason)] = rejections_in(workbook(tmp_path, Data=[[], ["id", "text"], [1, "#N/A"]]))
    assert where == "a.xlsx, sheet Data, row 3"
    assert "#N/A" in reason


def test_two_fitting_sheets_need_a_choice(tmp_path):
    path = workbook(tmp_path, Old=[["id", "text"], [1, "x"]], New=[["id", "text"], [1, "y"]])
    with pytest.raises(BadInputError, match="“Old” and “New”"):
        lines_in(path)
    assert [record.text for record in lines_in(path, sheet="New")] == ["y"]


def test_a_stray_far_cell_is_refused_before_memory_is_spent(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(BadInputError, match="stray cells"):
        lines_in(tmp_path / "a.xlsx")
