"""Makes a record of a document, and of each attachment of an e-mail."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.decoding import decode
from metis_review.formats.documents.html import read_html
from metis_review.formats.documents.mail import read_mail
from metis_review.formats.kinds import HEAD_BYTES, Kind, kind_of
from metis_review.formats.lines import DocumentLine, OnScan, Original, Rejection, validated
from metis_review.formats.problems import printable


def read_document(
    name: str, kind: Kind, content: bytes, on_scan: OnScan = None
) -> Iterator[tuple[str, DocumentLine] | Rejection]:
    """`name` is the record's id, and its first folder is the matter."""
    documents = _documents(name, kind, content, on_scan, depth=0)
    folder, _, rest = name.partition("/")
    # A message and its attachments can leak into each other, so they are one matter.
    matter = folder if rest else name if len(documents) > 1 else None
    for document in documents:
        yield validated(printable(document["id"]), document | {"matter": matter}, DocumentLine)


def _documents(
    name: str, kind: Kind, content: bytes, on_scan: OnScan, depth: int
) -> list[dict[str, Any]]:
    path = PurePosixPath(name)
    original = Original(path.name, kind.value, content)
    stem = path.stem if path.suffix[1:2].isalpha() else path.name
    # Each matter's folder may hold a file of the same name.
    details: dict[str, Any] = {"title": stem if depth else " › ".join([*path.parts[:-1], stem])}
    attached: list[dict[str, Any]] = []
    match kind:
        case Kind.PDF:
            from metis_review.formats.documents.pdf import read_pdf

            text, layout = read_pdf(content, on_scan)
            original = replace(original, **layout._asdict())
        case Kind.WORD:
            from metis_review.formats.documents.word import read_word

            text = read_word(content)
        case Kind.HTML:
            text = read_html(content)
        case Kind.EMAIL:
            mail = read_mail(content)
            text = mail.text
            attached, unread = _attachments(name, mail.attachments, on_scan, depth + 1)
            details = {
                "title": mail.subject or path.stem,
                "date": mail.date,
                "doc_type": "e-mail",
                "unread_attachments": unread or None,
            }
        case _:
            text = decode(content)
    if not text.strip():
        raise BadInputError(
            "it holds no text that can be read; remove it, or add a clear scan as PDF"
        )
    if len(text) > limits.LINE_CHARACTERS:
        raise BadInputError(f"it has more than {limits.LINE_CHARACTERS:,} characters; split it")
    return [{"id": name, "text": text, "file": original, **details}, *attached]


def _attachments(
    message: str, files: dict[str, bytes], on_scan: OnScan, depth: int
) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """One that cannot be read is noted and not refused: nobody can take it out of the message."""
    documents, unread = [], {}
    for name, content in files.items():
        try:
            kind = kind_of(name, content[:HEAD_BYTES])
            if kind in (Kind.EXCEL, Kind.ZIP) or depth > limits.ATTACHMENT_DEPTH:
                raise BadInputError("it is not read inside a message; save it and import it")
            first, *rest = _documents(f"{message}/{name}", kind, content, on_scan, depth)
            documents += [first | {"attached_to": message}, *rest]
        except BadInputError as error:
            unread[name] = str(error)
    return documents, unread
