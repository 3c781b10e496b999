"""Offsets from a file, through a selection in Chromium, to an export."""

import json
from itertools import count

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from metis_review.formats.lines import LabelLine, RecordLine
from metis_review.formats.reading import read_lines
from metis_review.formats.writing import write
from metis_review.records.actions import import_records
from tests.firm import FIELD
from tests.formats.files import lines_in, saved
from tests.screens.steps import select_text, send

WORDS = st.sampled_from(
    ["📎", "👩🏽‍⚖️", "𝒜", "e\u0301", "n\u0303\u0323", "<b>&amp;", "notice", "שלום"]
)
GAPS = st.sampled_from(["", " ", "  ", "\r\n", "\r\n\r\n", "\n", "\r", "\t", "\xa0", ".  "])
STRETCHES = st.lists(st.tuples(WORDS, GAPS).map("".join), min_size=4, max_size=12).map("".join)
# Each passage has a stretch before it and one inside it.
PASSAGES = st.lists(st.tuples(STRETCHES, STRETCHES), min_size=3, max_size=3)
FILES = {
    "txt": lambda key, text: text.encode("utf-8-sig"),
    "jsonl": lambda key, text: json.dumps({"id": key, "text": text}),
    "csv": lambda key, text: b"".join(write([{"id": key, "text": text}], ["id", "text"], "csv")),
}


def test_offsets_survive_import_selection_and_export(page, firm, tmp_path):
    firm.sign_in(page, "paralegal")
    numbers = count()

    @settings(max_examples=6, phases=[Phase.generate])
    @given(PASSAGES)
    def survives(passages):
        number, text, expected = next(numbers), "", []
        for at, (before, inside) in enumerate(passages):
            quote, text = f"from{at} {inside}to{at}", f"{text}{before} "
            expected.append({"start": len(text), "end": len(text) + len(quote), "quote": quote})
            text += quote + " "
        form = list(FILES)[number % len(FILES)]
        key = f"r{number}.{form}"
        file = saved(tmp_path, key, FILES[form](key, text))
        import_records(firm.operator, read_lines(file, RecordLine))
        firm.doubt(key)
        firm.wait()

        page.goto(firm.url("review"))
        send(page, "1")
        for passage in reversed(expected):
            select_text(page, passage["quote"])
            page.keyboard.press("s")
        send(page)

        gold = firm.export("gold")[-1]
        assert (gold["record"], gold["field"], gold["evidence"]) == (key, FIELD, expected)
        assert firm.export("records")[-1]["text"] == text
        table = b"".join(write([gold], ["record", "field", "label", "evidence"], "csv"))
        [label] = lines_in(saved(tmp_path, "gold.csv", table), LabelLine)
        assert [text[each.start : each.end] for each in label.evidence] == [
            passage["quote"] for passage in expected
        ]

    survives()
