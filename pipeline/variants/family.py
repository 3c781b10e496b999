"""Choosing a family of variants: which transformations, on which records."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, tee
from random import Random

from allpairspy import AllPairs
from more_itertools import unique_everseen

from pipeline.contracts import Document
from pipeline.variants.catalog import TRANSFORMATIONS
from pipeline.variants.contracts import Effect, Validity, combined
from pipeline.variants.paraphrase import CONTROL
from pipeline.variants.transformation import Source, Transformation

ROOTS = 5
SEARCHED_FOR_AIMED = 30  # sources, before edits of the surface fill the family
# These cost a person's time, so a family holds few of them.
MOST_DOUBTFUL = 2
MOST_TO_RELABEL = 2

Recipe = tuple[Transformation, ...]


@dataclass(frozen=True)
class Draft:
    source: Source
    recipe: Recipe
    document: Document
    validity: Validity
    reason: str  # why it is not valid

    @property
    def effect(self) -> Effect:
        return combined(step.effect for step in self.recipe)

    @property
    def tags(self) -> list[str]:
        return sorted({tag for step in self.recipe for tag in step.tags})


def make(source: Source, recipe: Recipe, seed: int = 0) -> Draft | None:
    """Of the steps that apply, if any do. Without a model, the same input gives the same draft."""
    current, applied, changes = source, [], []
    for step in recipe:
        change = step.change(current, Random(f"{seed} {source.document.id} {step.id}"))
        if change is None or (result := current.after(change)).document == current.document:
            continue
        current = result
        applied.append(step)
        changes.append(change)
    if not changes:
        return None
    worst = max(changes, key=lambda change: list(Validity).index(change.validity))
    return Draft(
        source, tuple(applied), current.document, worst.validity, worst.fault or worst.doubt
    )


def recipes(tags: Collection[str]) -> list[Recipe]:
    """Each tag's transformations alone, then combinations that cover every pair across tags."""
    order = list(TRANSFORMATIONS.values())
    by_tag = [[each for each in order if tag in each.tags] for tag in sorted(set(tags))]
    factors = [levels for levels in by_tag if levels]
    alone = [(each,) for each in order if any(each in levels for levels in factors)]
    rows = AllPairs([[*levels, None] for levels in factors]) if factors[1:] else []
    together = [tuple(each for each in order if each in row) for row in rows]
    return list(unique_everseen(filter(None, [*alone, *together])))


def plan(
    sources: Iterable[Source], tags: Collection[str], size: int = 20, seed: int = 0
) -> list[Draft]:
    """Up to `size` drafts. Sources are read in order, and only as far as needed."""
    controls = min(ROOTS, max(size // 4, size > 1))
    family = _Family(size - controls, seed)
    aimed = recipes(tags)
    # Any mechanism may hang on the surface of the text, so these fill what the tags leave.
    surface = [(t,) for t in TRANSFORMATIONS.values() if t.effect == Effect.SAME and t.tags]
    first, again = tee(sources)
    family.draw_from(islice(first, SEARCHED_FOR_AIMED), aimed)
    # Without these, a transformation that is always in doubt would never be tried.
    tried = {step for draft in family.drafts for step in draft.recipe}
    doubtful = [d for d in family.doubtful if not tried.issuperset(d.recipe)]
    doubtful = doubtful[: min(MOST_DOUBTFUL, size // 10)]
    family.size -= len(doubtful)
    family.draw_from(again, [recipe for recipe in surface if recipe not in aimed])
    drafts = [*family.drafts[: family.size], *doubtful]
    parents = unique_everseen((draft.source for draft in drafts), key=_root)
    made = (make(source, (CONTROL,), seed) for source in islice(parents, controls))
    return list(unique_everseen([*drafts, *filter(None, made)], key=_content))


class _Family:
    def __init__(self, size: int, seed: int) -> None:
        self.size, self._seed = size, seed
        self._share = max(1, size // ROOTS)
        self.drafts: list[Draft] = []
        self.doubtful: list[Draft] = []

    def draw_from(self, sources: Iterator[Source], choices: Sequence[Recipe]) -> None:
        while choices and len(self.drafts) < self.size and (source := next(sources, None)):
            self._draw(source, choices)

    def _draw(self, source: Source, choices: Sequence[Recipe]) -> None:
        """The recipes least used so far come first, until this root has its share."""
        used = Counter(draft.recipe for draft in self.drafts)
        for recipe in sorted(choices, key=used.__getitem__):
            siblings = sum(_root(draft.source) == _root(source) for draft in self.drafts)
            if siblings >= self._share or len(self.drafts) >= self.size:
                return
            effect = combined(step.effect for step in recipe)
            to_relabel = sum(draft.effect == Effect.UNKNOWN for draft in self.drafts)
            if effect == Effect.UNKNOWN and to_relabel >= MOST_TO_RELABEL:
                continue
            draft = make(source, recipe, self._seed)
            if draft is None or any(_repeats(draft, d) for d in (*self.drafts, *self.doubtful)):
                continue
            if draft.validity == Validity.VALID:
                self.drafts.append(draft)
            elif draft.validity == Validity.DOUBTFUL:
                self.doubtful.append(draft)


def _root(source: Source) -> str:
    return source.document.matter or source.document.id


def _repeats(one: Draft, other: Draft) -> bool:
    same_recipe = one.source is other.source and one.recipe == other.recipe
    return same_recipe or _content(one) == _content(other)


def _content(draft: Draft) -> tuple[object, ...]:
    return draft.document.text, draft.document.jurisdiction, draft.document.date
