"""Bytes as text, in the encodings that we document."""

from bs4.dammit import UnicodeDammit

from metis_review.errors import BadInputError

ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "windows-1252")


def decode(content: bytes) -> str:
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    if text.original_encoding not in ENCODINGS or text.unicode_markup is None:
        raise BadInputError("it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return text.unicode_markup
