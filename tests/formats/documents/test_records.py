import datetime
import io
import re
from email.message import EmailMessage

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from metis_review.errors import BadInputError
from metis_review.formats.kinds import OLE
from tests.formats.files import lines_in, pdf_of, saved, zipped
from tests.shared import SHARED

DOCUMENTS = SHARED / "documents"
PHRASES = re.findall(
    r"^\| `(\S+\.(?:pdf|docx|html|txt))` \|.*\| `([^`]+)`",
    (DOCUMENTS / "SOURCE.md").read_text(encoding="utf-8"),
    re.MULTILINE,
)


@pytest.mark.parametrize(("name", "phrase"), PHRASES)
def test_a_public_document_gives_its_text(name, phrase):
    [record] = lines_in(DOCUMENTS / name)
    assert phrase in " ".join(record.text.split())
    assert record.original.content == (DOCUMENTS / name).read_bytes()
    # Only pictures count as scans, although some of these pages hold invisible spaces.
    assert (1 in record.original.scanned_pages) == ("scan" in name)
    assert ("STIPULATION" in record.text) == ("scan" in name)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", OLE, "old Word file .*save it as .docx or PDF"),
        ("a.docx", OLE, "encrypted"),
        ("a.docx", zipped({"a": "x"}), "no Word file"),
        ("a.xlsx", zipped({"a": "x"}), "no workbook"),
        ("a.pdf", pdf_of("Sent.", password="secret"), "encrypted"),
        ("a.pdf", pdf_of("Sent.")[:200], "damaged"),
        ("a.pdf", pdf_of(""), "holds no text"),
        ("a.txt", "Café, ".encode() + "café".encode("cp1252"), "mixes UTF-8"),
        ("a.txt", b"Sent.\x81\x8d\x90", "not text in UTF-8"),
        ("a.txt", "", "holds no text"),
        ("a.eml", "Just words", "no sender"),
        ("a.eml", "Subject: x\nContent-Type: multipart/encrypted\n\nx", "encrypted"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_document_is_refused_by_name(tmp_path, name, content, cause):
    with pytest.raises(BadInputError, match=f"^{name}: .*{cause}"):
        lines_in(saved(tmp_path, name, content))


def test_plain_text_is_kept_as_it_is(tmp_path):
    text = " 📎 Denied.  See\r\nEx. 4\n"
    assert lines_in(saved(tmp_path, "Smith v. Jones", text))[0].text == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<title>x</title><p>The <b>Bo</b>ard\n denied&nbsp;it.</p>", "The Board denied\xa0it."),
        ("<p>a<br>b<script>x</script><!-- x --></p><p>c", "a\nb\n\nc"),
        ("<table><tr><td>a<td>b<tr><td>c</table><ol start=4><li>d<li>e", "a\tb\nc\n\n4. d\n5. e"),
        ("<pre>a  b\nc</pre>", "a  b\nc"),
        ("<body>a</body></html><p>b</p>", "a\n\nb"),
        ('<meta charset="koi8-r">Суд'.encode("koi8-r"), "Суд"),
        pytest.param("<div>" * 5000 + "a" + "</div>" * 5000 + "b", "a\nb", id="deep"),
    ],
)
def test_a_web_page_reads_as_a_browser_shows_it(tmp_path, markup, text):
    assert lines_in(saved(tmp_path, "a.html", markup))[0].text == text


def test_a_word_file_keeps_clause_numbers_insertions_and_tables(tmp_path):
    document, w = docx.Document(), nsdecls("w")
    document.sections[0].header.paragraphs[0].text = "Draft"
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{form}"/></w:lvl>'
        for depth, (style, form) in enumerate([("upperRoman", "%1."), ("lowerLetter", "%1(%2)")])
    )
    document.part.numbering_part.element.extend(
        [
            parse_xml(f'<w:abstractNum {w} w:abstractNumId="90">{levels}</w:abstractNum>'),
            parse_xml(f'<w:num {w} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'),
        ]
    )
    for depth in (0, 1, 1, 0, 1):
        number = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="90"/></w:numPr>'
        document.add_paragraph("Term")._p.insert(0, parse_xml(f"<w:pPr {w}>{number}</w:pPr>"))
    changed = document.add_paragraph("It shall ")._p
    changed.append(parse_xml(f"<w:del {w}><w:r><w:delText>always</w:delText></w:r></w:del>"))
    changed.append(parse_xml(f"<w:ins {w}><w:r><w:t>not</w:t></w:r></w:ins>"))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Fee", "$5"), strict=True):
        cell.text = text
    document.save(content := io.BytesIO())
    assert lines_in(saved(tmp_path, "a.docx", content.getvalue()))[0].text.split("\n\n") == [
        *("Draft", "I. Term", "I(a) Term", "I(b) Term", "II. Term", "II(a) Term"),
        *("It shall not", "Fee\t$5"),
    ]


def test_a_tick_in_a_table_stays_under_its_heading(tmp_path):
    rows = [["", "Yes", "No"], ["Served", "", "X"], ["Signed", "X", ""], ["", "", "X"]]
    markup = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    saved(tmp_path, "form.html", f"<table>{markup}</table>".encode())
    document = docx.Document()
    for cells, row in zip(document.add_table(4, 3).rows, rows, strict=True):
        for cell, text in zip(cells.cells, row, strict=True):
            cell.text = text
    document.save(tmp_path / "form.docx")

    texts = [line.text for line in lines_in(tmp_path)]

    assert texts == ["\tYes\tNo\nServed\t\tX\nSigned\tX\n\t\tX"] * 2


def test_a_message_and_its_attachments_are_one_matter(tmp_path):
    message, earlier = EmailMessage(), EmailMessage()
    earlier["Subject"] = "Earlier"
    message["Subject"], message["Date"] = "Café notice", "Sun, 31 Mar 2024 23:30:00 -0700"
    message.set_content("See attached.")
    message.add_alternative("<p>See attached.</p>", subtype="html")
    message.add_attachment(pdf_of("Sent."), "application", "pdf", filename="notice.pdf")
    message.add_attachment(OLE, "application", "msword", filename="old.doc")
    message.add_attachment(b"logo", "image", "png", cid="<logo>")
    message.add_attachment(earlier)
    mail, notice, forwarded = lines_in(saved(tmp_path, "a.eml", message.as_bytes()))
    assert (mail.title, mail.date) == ("Café notice", datetime.date(2024, 3, 31))
    assert mail.text.endswith("Attachments: notice.pdf, old.doc, attachment.eml\n\nSee attached.")
    assert list(mail.metadata["unread_attachments"]) == ["old.doc"]
    assert (notice.id, notice.text, forwarded.title) == ("a.eml/notice.pdf", "Sent.", "Earlier")
    assert {mail.matter, notice.matter, forwarded.matter} == {"a.eml"}
