"""Tells which reader a file needs, and names the formats that we do not read."""

from enum import StrEnum
from pathlib import PurePosixPath

from metis_review.errors import BadInputError
from metis_review.formats.problems import printable


class Kind(StrEnum):
    """Each value is the media type."""

    JSON = "application/json"
    DELIMITED = "text/csv"
    EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    PDF = "application/pdf"
    WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
    HTML = "text/html"
    EMAIL = "message/rfc822"
    TEXT = "text/plain"
    ZIP = "application/zip"


HEAD_BYTES = 1024
OLE = b"\xd0\xcf\x11\xe0"  # the container of old Office files, and of new ones with a password
ROWS = (Kind.JSON, Kind.DELIMITED, Kind.EXCEL)
ENDINGS = {
    Kind.JSON: ".jsonl .ndjson .json",
    Kind.DELIMITED: ".csv .tsv .tab",
    Kind.EXCEL: ".xlsx .xlsm .xls",
    Kind.PDF: ".pdf",
    Kind.WORD: ".docx",
    Kind.HTML: ".html .htm .xhtml",
    Kind.EMAIL: ".eml",
    Kind.TEXT: ".txt .text .md",
    Kind.ZIP: ".zip",
}
STREAMED = (".jsonl", ".ndjson", ".zip")  # these are never read whole
UNREAD = {
    ".doc": ("an old Word file", "open it in Word and save it as .docx or PDF"),
    ".rtf .odt .wpd .pages .docm": ("a word processor's file", "save it as .docx or PDF"),
    ".ods .numbers .xlsb": ("a spreadsheet", "save it as .xlsx or CSV"),
    ".ppt .pptx .key": ("a presentation", "save it as PDF"),
    ".msg .pst .ost .mbox": ("a mail program's file", "save each message as .eml or PDF"),
    ".png .jpg .jpeg .tif .tiff .gif .heic": ("an image", "save it as PDF, and OCR will read it"),
    ".7z .rar .tar .gz .tgz": ("an archive", "unpack it, or pack it as .zip"),
}
ANY_OTHER = ("an unknown kind of file", "use PDF, DOCX, HTML, .eml, .txt, CSV, Excel or JSON Lines")
ENCRYPTED = "it is encrypted; open it with its password and save a copy without one"


def kind_of(name: str, head: bytes) -> Kind:
    ending = PurePosixPath(name).suffix.lower()
    named = next((kind for kind, endings in ENDINGS.items() if ending in endings.split()), None)
    if head.lstrip().startswith(b"%PDF-"):
        return Kind.PDF
    if head.startswith(OLE) and ending in (".docx", ".xlsx", ".xlsm"):
        raise BadInputError(
            f"it is encrypted, or an old Office file that was renamed; save it as {ending} "
            "without a password"
        )
    if named in (Kind.DELIMITED, Kind.EXCEL):  # these two often bear each other's ending
        return Kind.EXCEL if head.startswith((b"PK\x03\x04", OLE)) else Kind.DELIMITED
    if named:
        return named
    if not ending[1:2].isalpha():  # as in “Smith v. Jones”
        return Kind.TEXT
    what, remedy = next((UNREAD[key] for key in UNREAD if ending in key.split()), ANY_OTHER)
    raise BadInputError(f"it is {what} ({printable(ending)}), which cannot be read; {remedy}")
