"""Fictional supply agreements, whose answers are known because code wrote them."""

from dataclasses import dataclass
from enum import Enum
from random import Random

SUPPORTED, CONTRADICTED, INSUFFICIENT = LABELS = ("supported", "contradicted", "insufficient")

# Each field asks whether the Customer may do this.
RIGHTS = {
    "assignment": "assign this Agreement to an affiliate",
    "audit": "inspect the books of account",
    "termination": "terminate for convenience",
    "renewal": "renew the term for another year",
    "set-off": "set off disputed sums against invoices",
    "resale": "resell the goods outside the territory",
}
RUBRIC = {
    "name": "Fictional supply agreements",
    "fields": [
        {"id": field, "title": field.capitalize(), "claim": f"The Customer may {right}."}
        for field, right in RIGHTS.items()
    ],
}


class Wording(Enum):
    """How a contract deals with a right: the answer, how many in 100 are so, and the sentence."""

    GRANTED = SUPPORTED, 35, "{customer} may {right} upon {days} days' notice to {supplier}."
    INDIRECT = SUPPORTED, 10, "{supplier} consents in advance should {customer} wish to {right}."
    DENIED = CONTRADICTED, 20, "{customer} shall not {right} prior to paying {supplier} in full."
    WAIVED = CONTRADICTED, 10, "{customer} waives, in favour of {supplier}, any right to {right}."
    SILENT = INSUFFICIENT, 25, ""

    def __init__(self, label, weight, sentence):
        self.label, self.weight, self.sentence = label, weight, sentence


GOODS = ("valves", "linen", "timber", "lenses", "resin", "cables", "flour", "tiles", "pumps")
SYLLABLES = ("bar", "cal", "dun", "fen", "gar", "hol", "kel", "lor", "mar", "nor", "tor", "wyn")
FILLER = (
    "{supplier} shall deliver {number} crates of {goods} to {customer} in each month.",
    "{customer} shall pay {supplier} within {days} days of each invoice.",
    "Risk in the {goods} passes to {customer} at loading bay {number}.",
    "{supplier} shall keep {number} crates in stock for {customer} at all times.",
    "In the event that the {goods} are damaged, {supplier} shall replace them in {days} days.",
    "Notices to {customer} shall be in writing and quote reference {number}.",
)


@dataclass(frozen=True)
class Contract:
    key: str
    text: str
    wordings: dict[str, Wording]
    clauses: dict[str, str]  # the sentence that decides each field, if there is one

    @property
    def line(self):
        return {"id": self.key, "text": self.text, "doc_type": "contract", "source": "Fictional"}


def write_contracts(count, seed):
    random = Random(seed)
    return {key: _write(key, random) for key in (f"contract-{n}" for n in range(count))}


def _write(key, random):
    customer, supplier = ("".join(random.sample(SYLLABLES, 3)).title() for _ in range(2))
    terms = {"customer": customer, "supplier": supplier, "goods": random.choice(GOODS)}

    def fill(sentence, **more):
        numbers = {"days": random.randrange(10, 91), "number": random.randrange(100, 9000)}
        return sentence.format(**terms, **numbers, **more)

    drawn = random.choices(list(Wording), [each.weight for each in Wording], k=len(RIGHTS))
    wordings = dict(zip(RIGHTS, drawn, strict=True))
    clauses = {field: fill(each.sentence, right=RIGHTS[field]) for field, each in wordings.items()}
    body = [*filter(None, clauses.values()), *map(fill, FILLER)]
    random.shuffle(body)
    opening = (
        f"This fictional agreement is between {supplier} Limited, the Supplier, "
        f"and {customer} Limited, the Customer."
    )
    numbered = (f"{number}. {clause}" for number, clause in enumerate(body, start=1))
    return Contract(key, "\n\n".join([opening, *numbered]), wordings, clauses)
