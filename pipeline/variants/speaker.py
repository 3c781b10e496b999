"""The same words from a weaker source: an allegation, or a note that nobody signed."""

from random import Random

from pipeline.variants.contracts import Effect
from pipeline.variants.paraphrase import is_quoted, phrase
from pipeline.variants.removal import loose_end, passages
from pipeline.variants.transformation import Change, Edit, Source, Transformation

FINDING = phrase(
    r"(?:the (?:board|court|tribunal|panel|arbitrator|judge|commission)|we|I) "
    r"(?:\w+ )?(?:finds?|concludes?|holds?|determines?)(?= that)"
)
OBLIGATION = phrase(r"shall|agreement|agrees?|undertakes?|hereby|will|(?-i:may)|must")
ALLEGES = "one party alleges, and the other disputes,"
IN_A_DRAFT = "One party proposed the following wording, which was never agreed"
IN_A_NOTE = "An unsigned note of unknown origin says"


def change_speaker(source: Source, _random: Random) -> Change | None:
    edits = []
    for passage in passages(source):
        start, end = source.unnumbered(passage)
        words = source.text[start:end]
        if (found := FINDING.search(words)) and not is_quoted(words, found.start()):
            speaker = ALLEGES if found.start() else ALLEGES.capitalize()
            edits.append(Edit(start + found.start(), start + found.end(), speaker))
        else:
            origin = IN_A_DRAFT if OBLIGATION.search(words) else IN_A_NOTE
            edits += [Edit(start, start, f"{origin}: “"), Edit(end, end, "”")]
    return Change(edits, doubt=loose_end(source)) if edits else None


CHANGE_SPEAKER = Transformation(
    id="change-speaker",
    version=1,
    name="Change the speaker or provenance",
    description="A finding becomes one party's allegation, a term becomes a proposal that was "
    "never agreed, and any other statement is put down to an unsigned note.",
    checks="The statement keeps its words. It is doubtful if it is part of a list or an "
    "argument, defines a term, or is relied on by the next sentence.",
    effect=Effect.UNKNOWN,
    tags=("attribution",),
    change=change_speaker,
)
