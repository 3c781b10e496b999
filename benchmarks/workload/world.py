"""What is true of each case, and how the scripted agent, judge and reviewers get it wrong.

Each draw is keyed by its case, so the order in which the product asks changes no answer.
"""

from random import Random

from benchmarks.workload.contracts import (
    CONTRADICTED,
    INSUFFICIENT,
    LABELS,
    SUPPORTED,
    Wording,
    write_contracts,
)
from metis_review.variants.models import Variant
from pipeline.variants.contracts import Effect

CONTRACTS = 400
# By field and wording: what the agent says instead, and the tag under which that is repaired.
MISTAKES = {
    ("assignment", Wording.SILENT): (CONTRADICTED, "missingness"),
    ("audit", Wording.SILENT): (CONTRADICTED, "missingness"),
    ("set-off", Wording.WAIVED): (SUPPORTED, "negation"),
    ("termination", Wording.INDIRECT): (INSUFFICIENT, "abstention"),
}
MISTAKEN_SHARE = {"v1": 0.6, "v2": 0.3, "v3": 0.15, "v4": 0.05}  # of the cases so worded
SLIPS = 0.005  # of all cases, drawn anew for each version

JUDGE_REJECTS_RIGHT = 0.03
JUDGE_REJECTS_WRONG = 0.7
JUDGE_REJECTS_A_GUESS = 0.25  # it too tends to take silence for a denial


class World:
    def __init__(self, seed):
        self.seed, self.contracts = seed, write_contracts(CONTRACTS, seed)

    def wording(self, key, field):
        """A variant reads as its edit leaves it: a conflict or a mere proposal settles nothing."""
        root, is_variant, _ = key.partition("~")
        before = self.contracts[root].wordings[field]
        variant = Variant.objects.get(record__key=key) if is_variant else None
        if variant is None or variant.effect == Effect.SAME:
            return before
        if variant.effect == Effect.DIFFERS:
            return Wording.DENIED if before.label == SUPPORTED else Wording.GRANTED
        return Wording.SILENT

    def output(self, version, key, field):
        root, wording = key.partition("~")[0], self.wording(key, field)
        label = self._slip(wording.label, SLIPS, version, key, field)
        mistake = MISTAKES.get((field, wording))
        if mistake and self._random("mistake", root, field).random() < MISTAKEN_SHARE[version]:
            label = mistake[0]
        clause = self.contracts[root].clauses[field]
        cited = [clause] if clause and key == root and label != INSUFFICIENT else []
        return {"record": key, "field": field, "label": label, "evidence": cited, "simulated": True}

    def rating(self, output):
        key, field, label = output["record"], output["field"], output["label"]
        truth = self.wording(key, field).label
        wrong = JUDGE_REJECTS_A_GUESS if truth == INSUFFICIENT else JUDGE_REJECTS_WRONG
        chance = JUDGE_REJECTS_RIGHT if label == truth else wrong
        rejects = self._random("judge", key, field, label).random() < chance
        verdict = "reject" if rejects else "accept"
        return {"record": key, "field": field, "verdict": verdict, "simulated": True}

    def judgment(self, name, error_rate, record, field):
        """A label, and where the deciding sentence stands if the record still has it."""
        label = self._slip(
            self.wording(record.key, field).label, error_rate, name, record.key, field
        )
        clause = self.contracts[record.key.partition("~")[0]].clauses[field]
        start = record.text.find(clause) if clause else -1
        return label, [(start, start + len(clause))] if start >= 0 else []

    def _slip(self, truth, rate, *case):
        random = self._random("slip", *case)
        others = [label for label in LABELS if label != truth]
        return random.choice(others) if random.random() < rate else truth

    def _random(self, *parts):
        return Random(repr((self.seed, *parts)))
