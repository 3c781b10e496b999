"""The same words from a weaker source: an allegation, or a note that nobody signed."""

import re
from random import Random

from pipeline.variants.contracts import Effect
from pipeline.variants.paraphrase import phrase
from pipeline.variants.removal import loose_end, passages
from pipeline.variants.transformation import Change, Edit, Source, Transformation

DECIDER = r"board|court|tribunal|panel|arbitrator|judge|commission"
FINDING = phrase(
    rf"(?:the (?:{DECIDER})|we|I) (?:\w+ )?(?:finds?|concludes?|holds?|determines?)(?= that)"
)
OWN_VOICE = re.compile(rf"\b(?=[A-Z])(?i:{DECIDER})\b(?! of\b)|\sv\.\s")
OBLIGATION = phrase(r"shall|agreement|agrees?|undertakes?|hereby|will|(?-i:may)|must")
ALLEGES = "one party alleges, and the other disputes,"
IN_A_DRAFT = "One party proposed the following wording, which was never agreed"
IN_A_NOTE = "An unsigned note of unknown origin says"


def change_speaker(source: Source, _random: Random) -> Change | None:
    edits, doubt = [], loose_end(source)
    for passage in passages(source):
        start, end = source.unnumbered(passage)
        words = source.text[start:end]
        if (found := FINDING.search(words)) and not source.is_quoted(start + found.start()):
            speaker = ALLEGES if found.start() else ALLEGES.capitalize()
            edits.append(Edit(start + found.start(), start + found.end(), speaker))
            words = words.replace(found[0], "", 1)
        else:
            origin = IN_A_DRAFT if OBLIGATION.search(words) else IN_A_NOTE
            edits += [Edit(start, start, f"{origin}: “"), Edit(end, end, "”")]
        if OWN_VOICE.search(words):
            doubt = doubt or "The passage still speaks in the voice of a tribunal."
    return Change(edits, doubt) if edits else None


CHANGE_SPEAKER = Transformation(
    id="change-speaker",
    version=1,
    name="Change the speaker or provenance",
    description="A finding becomes one party's allegation, a term becomes a proposal that was "
    "never agreed, and any other statement is put down to an unsigned note.",
    checks="The statement keeps its words. It is doubtful if it is part of a list or an "
    "argument, defines a term, "
    "still speaks as the tribunal, or is relied on by the next sentence.",
    effect=Effect.UNKNOWN,
    tags=("attribution",),
    change=change_speaker,
)
