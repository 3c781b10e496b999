"""Streams an Excel workbook. The libraries for this send nothing until the last row is in."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import chain, islice

from metis_review.formats.tables.escapes import EXCEL_ROWS, pieces

Cell = str | float

SHEET_BYTES = 1_900_000_000  # what a zip can hold in one file without its 64-bit extension
SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
MEDIA = "application/vnd.openxmlformats"
SHEET_START = (
    f'<worksheet xmlns="{MAIN}"><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    '</sheetView></sheetViews><sheetFormatPr defaultColWidth="24" defaultRowHeight="15"/>'
    "<sheetData>"
)
# Excel writes what XML cannot hold as _x001F_, so text that looks like that is escaped too.
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


class _Outbox(io.RawIOBase):
    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, chunk: bytes) -> int:  # type: ignore[override]
        self.chunks += [chunk] if chunk else []
        return len(chunk)

    def taken(self) -> list[bytes]:
        chunks, self.chunks = self.chunks, []
        return chunks


def write_workbook(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    outbox, remaining, sheets = _Outbox(), iter(rows), 0
    with zipfile.ZipFile(outbox, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        while (first := list(islice(remaining, 1))) or not sheets:
            sheets += 1
            with archive.open(f"xl/worksheets/sheet{sheets}.xml", "w") as sheet:
                size = sheet.write(SHEET_START.encode())
                for row in islice(chain([columns], first, remaining), EXCEL_ROWS):
                    size += sheet.write(_row(row).encode())
                    yield from outbox.taken()
                    if size > SHEET_BYTES:
                        break
                sheet.write(b"</sheetData></worksheet>")
        for name, content in _index(range(1, sheets + 1)).items():
            archive.writestr(name, content)
    yield from outbox.taken()


def _row(cells: Sequence[Cell]) -> str:
    own: list[str] = []
    beyond: list[str] = []
    for cell in cells:
        if isinstance(cell, str):
            first, *rest = map(_text_cell, pieces(cell))
            own.append(first)
            beyond += rest
        else:
            own.append(f"<c><v>{cell}</v></c>")
    return f"<row>{''.join(own + beyond)}</row>"


def _text_cell(text: str) -> str:
    """An inline string is never taken for a formula."""
    if not text:
        return "<c/>"
    text = NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    return f'<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _index(sheets: range) -> dict[str, str]:
    def each(template: str) -> str:
        return "".join(template.format(n=number) for number in sheets)

    def relations(items: str) -> str:
        return (
            f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{items}</Relationships>'
        )

    def part(name: str, kind: str) -> str:
        media_type = f"{MEDIA}-officedocument.spreadsheetml.{kind}+xml"
        return f'<Override PartName="/xl/{name}.xml" ContentType="{media_type}"/>'

    def link(key: str, kind: str, target: str) -> str:
        return f'<Relationship Id="{key}" Type="{RELATIONS}/{kind}" Target="{target}.xml"/>'

    return {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{MEDIA}-package.relationships+xml"/>'
        + part("workbook", "sheet.main")
        + each(part("worksheets/sheet{n}", "worksheet"))
        + "</Types>",
        "_rels/.rels": relations(link("rId1", "officeDocument", "xl/workbook")),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}">'
        "<bookViews><workbookView/></bookViews><sheets>"
        + each('<sheet name="Sheet{n}" sheetId="{n}" r:id="rId{n}"/>')
        + "</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": relations(
            each(link("rId{n}", "worksheet", "worksheets/sheet{n}"))
        ),
    }
