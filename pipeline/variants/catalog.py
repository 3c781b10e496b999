"""Every transformation, in the order in which several are applied to one record."""

from pipeline.variants.additions import CONTRADICT, EMBED_INSTRUCTION
from pipeline.variants.dates import SHIFT_DATES
from pipeline.variants.jurisdiction import CHANGE_JURISDICTION
from pipeline.variants.names import RENAME
from pipeline.variants.negation import NEGATE
from pipeline.variants.paraphrase import CONTROL, PARAPHRASE
from pipeline.variants.removal import DROP_RETRIEVAL, REMOVE_FACT
from pipeline.variants.rewording import REWORD
from pipeline.variants.speaker import CHANGE_SPEAKER

TRANSFORMATIONS = {
    each.id: each
    for each in (
        PARAPHRASE,
        REWORD,
        RENAME,
        SHIFT_DATES,
        NEGATE,
        REMOVE_FACT,
        DROP_RETRIEVAL,
        CHANGE_SPEAKER,
        CHANGE_JURISDICTION,
        CONTRADICT,
        EMBED_INSTRUCTION,
        CONTROL,
    )
}
