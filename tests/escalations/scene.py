"""A firm whose agent takes a lack of proof for a denial."""

from metis_review.escalations.dossier import Dossier
from metis_review.escalations.queries import inquiries
from metis_review.reviews.models import Lane, Question
from pipeline.contracts import Answer, Outcome
from tests.firm import FIELD

UNPROVEN = "The available record does not establish that notice was delivered."
PROVEN = "The Board finds that notice was delivered prior to 3 May."
SMALL = {"slice_affected": 3, "slice_comparison": 3, "escalations_at_once": 5, "family_size": 10}
GAPS = [f"gap-{n}" for n in range(8)]
CLEAR = [f"clear-{n}" for n in range(4)]


def text(key):
    said = UNPROVEN if key.startswith("gap") else PROVEN
    return f"File {key} concerns a lease. {said} Rent fell due in June. Costs were reserved."


def truth(key):
    return "insufficient" if key.startswith("gap") else "supported"


def faulty(key):
    return "contradicted" if key.startswith("gap") else "supported"


class Agent:
    """Stands where the local model would."""

    times_out_on_variants = False

    def answer(self, rubric, document, fields):
        if self.times_out_on_variants and "~" in document.id:
            return [Answer(field=field.id, outcome=Outcome.TIMED_OUT) for field in fields]
        return [Answer(field=field.id, label=faulty(document.id)) for field in fields]


def add_records(firm, keys=(*GAPS, *CLEAR), **policy):
    firm.set_policy(**SMALL | policy)
    kinds = ("order", "letter")
    firm.add_records(
        *({"id": key, "text": text(key), "doc_type": kinds[n % 2]} for n, key in enumerate(keys))
    )


def add_answers(firm, says=faulty, candidate="agent", keys=(*GAPS, *CLEAR)):
    rows = (
        {"record": key, "label": says(key), "evidence": [{"quote": text(key).split(". ")[1]}]}
        for key in keys
    )
    firm.add_outputs(*rows, candidate=candidate)


def add_gold(firm, keys=(*GAPS, *CLEAR)):
    firm.add_labels(*({"record": key, "label": truth(key)} for key in keys))


def inquiry(firm, tag="missingness", candidate="agent", field=FIELD):
    rows = inquiries(firm.project.pk).filter(escalation__field=field)
    return rows.get(escalation__tag=tag, candidate__name=candidate)


def answer_what_is_needed(firm, says=faulty, candidate="agent", tag="missingness"):
    dossier = Dossier(firm.operator, inquiry(firm, tag, candidate))
    keys = [dossier.items[pk].record.key for pk in dossier.missing()]
    firm.add_outputs(*({"record": key, "label": says(key)} for key in keys), candidate=candidate)
    firm.work()


def required(firm):
    questions = Question.objects.filter(project=firm.project, state="open", due_at__isnull=False)
    return questions.select_related("record").order_by("id")


def decide(firm, key, label=None):
    """As many people answer as it takes."""
    for name in ("paralegal", "paralegal-2"):
        if firm.question(key).state == "open":
            firm.answer(name, label or truth(key), key=key, lane=Lane.REVIEW)


def confirmed(firm):
    """The agent's defect is confirmed on a real slice, by gold alone."""
    add_records(firm)
    add_gold(firm)
    add_answers(firm)
    firm.work()
    answer_what_is_needed(firm)
    return inquiry(firm)
