"""Each kind of file, damaged at random, is read or refused with a reason."""

import io
import zipfile
from contextlib import suppress

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metis_review.errors import BadInputError
from metis_review.formats.lines import RecordLine, Rejection
from metis_review.formats.reading import read_lines
from metis_review.formats.settings import read_yaml
from pipeline.rubric import Rubric
from tests.formats.files import pdf_of, rejections_in, saved, zipped

MAIL = (
    b"From: Landlord <a@firm.example>\nTo: b@firm.example\nDate: 3 May 2024 10:00 +0000\n"
    b"Subject: =?utf-8?q?Notice?=\nContent-Type: multipart/mixed; boundary=b\n\n"
    b"--b\nContent-Type: text/plain; charset=utf-8\n\nSent.\n"
    b"--b\nContent-Disposition: attachment; filename=a.txt\nContent-Transfer-Encoding: base64\n\n"
    b"U2VudC4=\n--b--\n"
)
RUBRIC = (
    b"name: N\nfields:\n- id: a\n  claim: It was sent.\n- {id: b, question: When, type: date}\n"
)
PIECES = [
    b"",
    b"\0",
    b"\xff",
    b'"',
    b"<",
    b"\n",
    b"=",
    b"9" * 30,
    b"-1",
    "\u202e".encode(),
    b"&#0;",
]
DAMAGE = st.lists(
    st.tuples(st.integers(0, 10**6), st.integers(0, 6), st.sampled_from(PIECES)),
    min_size=1,
    max_size=3,
)


def office_file(document):
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def word():
    document = docx.Document()
    document.add_paragraph("Notice was sent.", style="List Number")
    document.add_table(1, 2).cell(0, 0).text = "Rent"
    return office_file(document)


def excel():
    book = openpyxl.Workbook()
    for row in (["id", "text", "date"], [1, "Sent.", "2024-05-03"]):
        book.active.append(row)
    return office_file(book)


FILES = {
    "a.jsonl": lambda: b'{"id": "a", "text": "Sent.", "date": "2024-05-03", "n": [1.5]}\n' * 2,
    "a.csv": lambda: b'id,text,date\na,"Sent,\nby hand.",2024-05-03\nb,Lost.,\n',
    "a.html": lambda: b'<meta charset="utf-8"><title>A</title><ol start="2"><li>Sent.<br></ol>',
    "a.eml": lambda: MAIL,
    "a.txt": lambda: "Sent, déjà.".encode("utf-16"),
    "a.pdf": lambda: pdf_of("Notice was sent."),
    "a.zip": lambda: zipped({"m/a.txt": "Sent.", "b.txt": "Lost."}),
    "a.docx": word,
    "a.xlsx": excel,
}


def damaged(content, damage):
    for place, length, piece in damage:
        at = place % (len(content) + 1)
        content = content[:at] + piece + content[at + length :]
    return content


def read(path):
    with suppress(BadInputError):
        for item in read_lines(path, RecordLine):
            if not isinstance(item, Rejection):
                assert "\\u0000" not in item[1].model_dump_json(exclude={"original"})


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_read_or_refused_with_a_reason(tmp_path, name):
    whole = FILES[name]()
    assert not isinstance(
        next(iter(read_lines(saved(tmp_path, name, whole), RecordLine))), Rejection
    )

    @settings(max_examples=5 if name == "a.pdf" else 40)
    @given(DAMAGE)
    def check(damage):
        read(saved(tmp_path, name, damaged(whole, damage)))

    check()


@pytest.mark.parametrize(
    ("name", "part"), [("a.docx", "word/document.xml"), ("a.xlsx", "xl/worksheets/sheet1.xml")]
)
def test_an_office_file_that_is_damaged_inside_is_read_or_refused(tmp_path, name, part):
    with zipfile.ZipFile(io.BytesIO(FILES[name]())) as archive:
        parts = {each: archive.read(each) for each in archive.namelist()}

    @settings(max_examples=25)
    @given(DAMAGE)
    def check(damage):
        read(saved(tmp_path, name, zipped(parts | {part: damaged(parts[part], damage)})))

    check()


@given(damage=DAMAGE)
def test_a_damaged_rubric_is_read_or_refused_by_its_name(tmp_path, damage):
    path = saved(tmp_path, "rubric.yaml", damaged(RUBRIC, damage))

    try:
        said = read_yaml(path, Rubric.model_validate).model_dump_json()
    except BadInputError as error:
        said = None if "rubric.yaml" in str(error) else pytest.fail(str(error))

    assert "\\u0000" not in (said or "")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.eml", MAIL.replace(b"2024", b"9" * 30)),
        ("a.jsonl", '{"id": "a", "text": "Sent."}'.encode("utf-16")[:-1]),
    ],
)
def test_an_endless_year_or_half_a_character_is_refused(tmp_path, name, content):
    try:
        (refusal,) = rejections_in(saved(tmp_path, name, content))
    except BadInputError as error:
        refusal = error

    assert name in str(refusal)
