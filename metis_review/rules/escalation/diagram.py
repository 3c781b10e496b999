"""`python -m metis_review.rules.escalation.diagram` prints the diagram for the docs."""

import sys
from collections import defaultdict

from metis_review.rules.escalation.machine import ENDINGS, WIDENINGS
from metis_review.rules.escalation.terms import End, Hold, Scope


def mermaid() -> str:
    reasons = defaultdict(list)
    for transition in (*WIDENINGS, *ENDINGS):
        for source in transition.sources:
            reasons[source.name, transition.target.name].append(transition.because)
    lines = [
        *(f"{scope.name}: {scope.name} {scope.words}" for scope in Scope),
        *(f"{end.name}: {end}" for end in End),
        f"[*] --> {Scope.E0.name}: a signal",
        *(f"{a} --> {b}: {', or '.join(why)}" for (a, b), why in sorted(reasons.items())),
        *(f"{each.name} --> {End.ACCEPTED.name}: an attorney signs" for each in list(Scope)[1:]),
        f"note left of {Scope.E0.name}: Any scope may hold for {', '.join(Hold)}",
    ]
    return "```mermaid\nstateDiagram-v2\n" + "".join(f"    {line}\n" for line in lines) + "```\n"


if __name__ == "__main__":
    sys.stdout.write(mermaid())
