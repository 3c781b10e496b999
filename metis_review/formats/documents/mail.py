"""The text and the attachments of an e-mail."""

import datetime
import email
import email.errors
import email.policy
import mimetypes
import re
from collections.abc import Iterator
from email.message import MIMEPart
from typing import NamedTuple, cast

from metis_review.errors import BadInputError
from metis_review.formats.decoding import decode
from metis_review.formats.documents.html import text_of_html
from metis_review.formats.problems import printable

HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")
ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
LONGEST_NAME = 100
# The standard library lets these escape from malformed headers.
FROM_BAD_HEADERS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class Mail(NamedTuple):
    text: str
    subject: str
    date: datetime.date | None  # in the sender's time zone
    attachments: dict[str, bytes]


def read_mail(content: bytes) -> Mail:
    try:
        content = content.removeprefix(b"\xef\xbb\xbf").lstrip()
        return _mail(email.message_from_bytes(content, policy=email.policy.default))
    except (RecursionError, email.errors.MessageError, *FROM_BAD_HEADERS):
        raise BadInputError("it is a damaged message; save it again as .eml or PDF") from None


def _mail(message: MIMEPart) -> Mail:
    if message.get_content_type() in ENCRYPTED:
        raise BadInputError("it is encrypted or sealed; open it in a mail program and save a PDF")
    headers = {name: printable(str(message[name])) for name in HEADERS if message[name]}
    if not headers:
        raise BadInputError("it has no sender, date or subject; save the message again as .eml")
    bodies: list[str] = []
    attachments: dict[str, bytes] = {}
    for part in _parts(message):
        if _is_body(part):
            bodies.append(_text_of(part))
        elif not (part.get_content_maintype() == "image" and part["Content-ID"]):  # a logo
            name = _name_of(part)
            name = f"{len(attachments) + 1} {name}" if name in attachments else name
            attachments[name] = _content_of(part)
    if attachments:
        headers["Attachments"] = ", ".join(attachments)
    heading = "\n".join(f"{name}: {value}" for name, value in headers.items())
    sent = getattr(message["Date"], "datetime", None)
    text = "\n\n".join([heading, *filter(None, bodies)])
    return Mail(text, headers.get("Subject", ""), sent.date() if sent else None, attachments)


def _parts(part: MIMEPart) -> Iterator[MIMEPart]:
    """Of the alternative forms of a body, only one is kept."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    leaves = [leaf for child in part.iter_parts() for leaf in _parts(child)]
    if part.get_content_subtype() == "alternative":
        bodies = [leaf for leaf in leaves if _is_body(leaf) and _text_of(leaf)]
        form = bodies[0].get_content_type() if bodies else ""
        leaves = [leaf for leaf in leaves if not _is_body(leaf) or leaf.get_content_type() == form]
    yield from leaves


def _is_body(part: MIMEPart) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and not part.is_attachment() and not part.get_filename()


def _text_of(part: MIMEPart) -> str:
    text = decode(_content_of(part), part.get_content_charset())
    if part.get_content_subtype() == "html":
        return text_of_html(text)
    return text.replace("\r\n", "\n").strip()


def _content_of(part: MIMEPart) -> bytes:
    if part.is_multipart():
        return cast(MIMEPart, part.get_payload(0)).as_bytes()
    return cast(bytes, part.get_payload(decode=True))


def _name_of(part: MIMEPart) -> str:
    ending = mimetypes.guess_extension(part.get_content_type()) or ".bin"
    name = re.sub(r"[/\\]", "-", printable(part.get_filename() or f"attachment{ending}"))
    if part.get_content_type() == "message/rfc822":
        name = name.removesuffix(".eml") + ".eml"
    return name[-LONGEST_NAME:].strip()
