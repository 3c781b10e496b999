from pipeline.contracts import Document, Span
from pipeline.rubric import Field, Rubric, Rule
from pipeline.variants.catalog import TRANSFORMATIONS
from pipeline.variants.family import make
from pipeline.variants.transformation import Source

CLAIM = Field(id="delivered", claim="Notice was delivered.")
BUNDLE = Rule(id="post", text="Posting is delivery.", jurisdiction="Brevane")


def source(text, *, field=CLAIM, rules=(BUNDLE,), allowed=("supported",), model=None, **details):
    """The deciding passage stands between «these»."""
    plain = text.replace("«", "").replace("»", "")
    spans = [Span(text.index("«"), text.index("»") - 1)] if "«" in text else []
    document = Document(**{"id": "r", "text": plain} | details)
    return Source(document, Rubric(fields=(field,), rules=rules), field, spans, allowed, model)


def made(name, text, seed=0, **options):
    return make(source(text, **options), (TRANSFORMATIONS[name],), seed)
