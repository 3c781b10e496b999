"""Every transformation, in the order in which several are applied to one record."""

from pipeline.variants.additions import CONTRADICT, EMBED_INSTRUCTION
from pipeline.variants.paraphrase import CONTROL, PARAPHRASE
from pipeline.variants.removal import DROP_RETRIEVAL, REMOVE_FACT

TRANSFORMATIONS = {
    each.id: each
    for each in (
        PARAPHRASE,
        REMOVE_FACT,
        DROP_RETRIEVAL,
        CONTRADICT,
        EMBED_INSTRUCTION,
        CONTROL,
    )
}
