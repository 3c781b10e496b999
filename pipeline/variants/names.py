"""Renaming companies and people, at every mention or not at all."""

import re
from collections.abc import Iterator
from random import Random

from pipeline.rubric import FieldType
from pipeline.variants.contracts import Effect
from pipeline.variants.transformation import (
    Change,
    Edit,
    Source,
    Transformation,
    cased_like,
    edited,
)

MOST_RENAMED = 3
# Coined words, one for each initial: so acronyms, and "a" or "an", stay right.
COINED = (
    "Arvenmoor Brelwick Corvath Dunmarrow Elsworne Farrowden Galvrey Harnswick Istrand Jorrelby "
    "Kestwold Lorrimere Marrowby Norvaine Orrisford Pellowby Quenmoor Rathvane Selwarne Tarnwick "
    "Ulverne Varrowen Wexmere Xandrell Yarrowby Zelmarch"
)
BY_INITIAL = {name[0]: name for name in COINED.split()}
FORM = (
    r"(?i:inc|incorporated|llc|llp|lp|ltd|limited|plc|gmbh|corp|corporation|company|holdings"
    r"|group|partners|associates)\b"
)
WORD = r"[A-Z][A-Za-z]+"
COMPANY = re.compile(
    rf"(?:^|\b(?i:between|among|and|by|of|to|with|from)\s|[,:)]\s)"
    rf"(?=(?P<word>{WORD})(?P<rest>(?: {WORD}){{0,3}},? (?=[A-Z]){FORM}))",
    re.M,
)
PERSON = re.compile(rf"\b(?:Mr|Mrs|Ms|Dr)\.?\s(?:(?:{WORD}|[A-Z]\.) ){{0,2}}(?P<word>{WORD})\b")
LONE_FORM = re.compile(r"\s(?:Company|Group|Partners|Associates|Corporation|Limited)", re.I)
CITED_CASE = re.compile(r"\sv\.\s|\bIn [A-Z]\w+, the\b")
NAMED_ANSWERS = (FieldType.PARTY, FieldType.TEXT, FieldType.ANSWER)


def rename(source: Source, random: Random) -> Change | None:
    if source.field.type in NAMED_ANSWERS:
        return None
    whole = f"{source.document.title}\n{source.text}"
    rubric = " ".join([source.wording, *(r.text for r in source.rubric.rules_for(source.field.id))])
    words = dict.fromkeys(word.lower() for word in (*_companies(source.text), *_people(source)))
    usable = [word for word in words if _only_a_name(word, whole, rubric)]
    names: dict[str, str] = {}
    for word in random.sample(usable, len(usable)):
        new = BY_INITIAL[word[0].upper()]
        is_free = new not in names.values() and new.lower() not in whole.lower()
        if is_free and len(names) < MOST_RENAMED:
            names[word] = new
    if not names:
        return None
    title = source.document.title
    return Change(
        _renamed(source.text, names), details={"title": edited(title, _renamed(title, names))}
    )


def _companies(text: str) -> Iterator[str]:
    """The first word of a name, unless it also stands in other names or as a plain adjective."""
    for found in COMPANY.finditer(text):
        word, rest = found["word"], found["rest"]
        second = re.findall(r"\w+", rest)[0]
        is_short_name = re.search(rf"[“\"]{word}[”\"]", text, re.I)
        # "Target Company" and "Selling Group" are defined terms, not names.
        if LONE_FORM.fullmatch(rest) and not is_short_name:
            continue
        other_use = rf"(?<=\ba\s){word}\b|\b{word}\b(?!,?\s+{second}\b)"
        in_a_place = rf"\b{word},? (?:street|st|road|avenue|drive|way|county|city|park)\b"
        if not re.search(in_a_place if is_short_name else other_use, text, re.I):
            yield word


def _people(source: Source) -> Iterator[str]:
    """A surname that never stands without a title or a given name, nor beside a cited case."""
    text = source.text
    for found in PERSON.finditer(text):
        if CITED_CASE.search(source.paragraph_at(found.start())):
            continue
        word, named = found["word"], found[0].split()[1:-1]
        before = re.findall(rf"(\S*)\s*\b{word}\b", text, re.I)
        known = {"mr", "mrs", "ms", "dr", *(name.lower().rstrip(".") for name in named)}
        if all(each.lower().strip(".(") in known for each in before):
            yield word


def _only_a_name(word: str, text: str, rubric: str) -> bool:
    """Not an everyday word or an acronym, nor part of an address, a longer word or the rubric."""
    mentions = re.findall(rf"[\w@/-]*{word}(?:[\w@-]|\.[a-z])*", text, re.I)
    return (
        len(word) > 3
        and word not in rubric.lower()
        and all(each.lower() == word and each[0].isupper() for each in mentions)
        and (len(word) > 4 or not all(map(str.isupper, mentions)))
    )


def _renamed(text: str, names: dict[str, str]) -> list[Edit]:
    mentions = re.finditer(rf"\b(?:{'|'.join(names)})\b", text, re.I | re.A)
    return [Edit(*each.span(), cased_like(each[0], names[each[0].lower()])) for each in mentions]


RENAME = Transformation(
    id="rename-parties",
    version=1,
    name="Rename parties",
    description="Up to three companies or people get a made-up name with the same initial, at "
    "every mention and in the title.",
    checks="A name is left alone if it is also an everyday word, stands in an address or in "
    "another name, or is used by the rubric. Questions that are answered with a name are skipped.",
    effect=Effect.SAME,
    tags=("attribution", "instability"),
    change=rename,
)
