from metis_review.variants.actions import store_family
from metis_review.variants.generation import Seed, plan_family
from pipeline.contracts import Span
from tests.firm import FIELD

DECISIVE = "A courier delivered the notice prior to the hearing."


def seeds_of(firm, count=1, more=""):
    keys = [f"r{number}" for number in range(count)]
    text = "File {} concerns a lease. " + DECISIVE + " Rent fell due in June." + more
    firm.add_records(*({"id": key, "text": text.format(key)} for key in keys))
    start = text.format(keys[0]).index(DECISIVE)
    return [
        Seed(firm.record(key), [Span(start, start + len(DECISIVE))], ["supported"]) for key in keys
    ]


def family(firm, more=""):
    """The variants of one record, by transformation."""
    seeds = seeds_of(firm, more=more)
    planned = plan_family(firm.operator, FIELD, ["missingness"], seeds, size=60)
    return {each.transformations[0]: each for each in store_family(firm.operator, planned)}


def label(firm, quote=DECISIVE):
    firm.add_labels({"record": "r0", "label": "supported", "evidence": [{"quote": quote}]})
