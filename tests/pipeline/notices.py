"""A small fictional case for the pipeline's tests."""

from pipeline.contracts import Document
from pipeline.rubric import Rubric

RUBRIC = Rubric(
    fields=[
        {"id": "delivered", "claim": "The notice was delivered."},
        {"id": "paid", "claim": "The tenant paid the rent."},
    ],
    rules=[
        {
            "id": "silence",
            "text": "Silence is not a denial.",
            "check": {"when": "none-stated", "label": "insufficient"},
        },
        {"id": "exceptions", "text": "Read a clause with its exceptions."},
        {"id": "receipts", "text": "A receipt proves payment.", "fields": ["paid"]},
    ],
)
DELIVERED, PAID = RUBRIC.fields
LETTER = Document(id="letter", text="The notice was delivered by hand. The office closed at noon.")
