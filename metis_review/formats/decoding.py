"""Bytes as text, in the encodings that we document."""

from bs4.dammit import UnicodeDammit

from metis_review.errors import BadInputError

MARKED = ("utf-16le", "utf-16be")
UNMARKED = ("utf-8", "windows-1252")
# Mail and web pages that declare these are often in one of the two above.
LOOSE_CLAIMS = ("us-ascii", "ascii", "iso-8859-1", "latin1", "windows-1252", "utf-16")


def decode(content: bytes, declared: str | None = None) -> str:
    """`declared` is the encoding that a web page or an e-mail names for itself."""
    named = [declared] if declared and declared not in LOOSE_CLAIMS else []
    text = UnicodeDammit(content, user_encodings=[*named, *UNMARKED])
    if content and text.original_encoding not in (*named, *UNMARKED, *MARKED):
        raise BadInputError("it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return text.unicode_markup or ""
