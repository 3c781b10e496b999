"""Bytes as text, in the encodings that we document."""

import re

from metis_review.errors import BadInputError

MARKED = ("utf-16le", "utf-16be")
UNMARKED = ("utf-8", "windows-1252")
# Mail and web pages that declare these are often in one of the two above.
LOOSE_CLAIMS = ("us-ascii", "ascii", "iso-8859-1", "latin1", "windows-1252", "utf-16")
# How UTF-8's quotes, dashes and accents look when they are read as Windows-1252.
GARBLED = re.compile("â€|[ÂÃ][\xa1-\xbf]")


def decode(content: bytes, declared: str | None = None) -> str:
    """`declared` is the encoding that a web page or an e-mail names for itself."""
    from bs4.dammit import UnicodeDammit

    if not content:
        return ""
    named = [declared] if declared and declared not in LOOSE_CLAIMS else []
    text = UnicodeDammit(content, user_encodings=[*named, *UNMARKED])
    encoding, decoded = text.original_encoding, text.unicode_markup or ""
    if text.contains_replacement_characters or encoding not in (*named, *UNMARKED, *MARKED):
        raise BadInputError("it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    if encoding == "windows-1252" and GARBLED.search(decoded):
        raise BadInputError("it mixes UTF-8 with another encoding; save all of it as UTF-8")
    return decoded
