"""Reads a study folder: a rubric, records, labels, and candidates' outputs and ratings."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from metis_review.errors import BadInputError
from metis_review.formats.lines import L, LabelLine, OutputLine, RatingLine, RecordLine, Rejection
from metis_review.formats.reading import read_lines
from metis_review.formats.settings import read_yaml
from metis_review.rules.clues import Answered, Rated
from metis_review.study.cases import Labelled, Material, check_size
from pipeline.contracts import NOT_EXECUTED, Document, Outcome
from pipeline.rubric import Rubric
from pipeline.validators import validate

Key = tuple[str, str]

ENDINGS = (".jsonl", ".csv", ".xlsx")
LAYOUT = (
    "A study folder holds rubric.yaml, records.jsonl, labels.jsonl and outputs/CANDIDATE.jsonl."
)


def read_study(path: Path, candidate: str, history: Path | None) -> tuple[Material, Material]:
    """The cases to study, and their history, from which any matter that they share is dropped."""
    folder = Folder(path)
    material = folder.material(candidate)
    if history is None:
        return material, Material([], [])
    try:
        earlier = Folder(history)
        past = earlier.material(candidate)
    except BadInputError as error:
        raise BadInputError(f"In the history: {error}") from None
    if shared := earlier.matters_also_in(folder):
        note = f"Matters left out of the history, as the study has them too: {len(shared)}."
        material = replace(material, warnings=[*material.warnings, note])
    return material, past.within(set(past.matters) - shared)


class Folder:
    def __init__(self, path: Path) -> None:
        if not (path / "rubric.yaml").is_file():
            raise BadInputError(f"There is no rubric.yaml in “{path.name}”. {LAYOUT}")
        self._path = path
        self.rubric = read_yaml(path / "rubric.yaml", Rubric.model_validate)
        self._fields = {field.id: field for field in self.rubric.fields}

    @cached_property
    def records(self) -> dict[str, Document]:
        records: dict[str, Document] = {}
        for where, line in self._lines(self._file("records"), RecordLine):
            if line.id in records:
                raise BadInputError(f"{where}: the id “{line.id}” is used twice; keep one.")
            given = line.model_dump(include={"id", "text", "title", "jurisdiction", "date"})
            records[line.id] = Document(**given, matter=line.matter or line.id)
            check_size(len(records))
        return records

    def matters_also_in(self, other: "Folder") -> set[str]:
        """Told by text, since two folders may well number their records alike."""
        texts = {record.text for record in other.records.values()}
        return {record.matter for record in self.records.values() if record.text in texts}

    def material(self, candidate: str) -> Material:
        files = self._files("outputs")
        if candidate not in files:
            known = f"There are: {', '.join(files)}." if files else LAYOUT
            raise BadInputError(f"There are no outputs of a candidate “{candidate}”. {known}")
        labels = self._labels()
        outputs = {name: self._outputs(file) for name, file in files.items()}
        mine = outputs.pop(candidate)
        cases = self._labelled(labels, mine, outputs, self._ratings(candidate, files))
        unanswered = (self.records[record].matter for record, _ in labels.keys() - mine.keys())
        material = Material.of(self.rubric, cases, unanswered)
        if unlabelled := len(mine.keys() - labels.keys()):
            return replace(
                material, warnings=[f"Answers left out for want of a label: {unlabelled:,}."]
            )
        return material

    def _labelled(
        self,
        labels: dict[Key, list[str]],
        mine: dict[Key, list[OutputLine]],
        others: dict[str, dict[Key, list[OutputLine]]],
        ratings: dict[Key, list[Rated]],
    ) -> Iterator[Labelled]:
        """In sorted order, so that the order of the labels tells a policy nothing."""
        for key in sorted(labels.keys() & mine.keys()):
            record, field, answer = self.records[key[0]], self._fields[key[1]], mine[key][0]
            rivals = {name: lines[key][0] for name, lines in others.items() if key in lines}
            answered = Answered(
                field,
                record.text,
                answer,
                validate(self.rubric, field, record, answer),
                ratings[key],
                [each.label for each in mine[key] if each.outcome == Outcome.ANSWERED],
                {name: r.label for name, r in rivals.items() if r.outcome == Outcome.ANSWERED},
            )
            yield Labelled(record.id, record.matter, answered, labels[key])

    def _labels(self) -> dict[Key, list[str]]:
        labels: dict[Key, list[str]] = {}
        for where, line in self._lines(self._file("labels"), LabelLine):
            key = self._key(where, line.record, line.field)
            given = filter(None, (line.label, *line.allowed))
            try:
                allowed = sorted({self._fields[line.field].canonical(each) for each in given})
            except ValueError as error:
                raise BadInputError(f"{where}: {error}") from None
            if labels.setdefault(key, allowed) != allowed:
                raise BadInputError(f"{where}: this case already has another label; keep one.")
            check_size(len(labels))
        return labels

    def _outputs(self, file: Path) -> dict[Key, list[OutputLine]]:
        """Each case's repeats. The first that ran stands, never the best of several."""
        outputs: dict[Key, list[OutputLine]] = defaultdict(list)
        for where, line in self._lines(file, OutputLine):
            outputs[self._key(where, line.record, line.field)].append(line)
        for repeats in outputs.values():
            repeats.sort(key=lambda line: (line.outcome in NOT_EXECUTED, line.repeat))
        return outputs

    def _ratings(self, candidate: str, candidates: Collection[str]) -> dict[Key, list[Rated]]:
        ratings: dict[Key, list[Rated]] = defaultdict(list)
        for name, file in self._files("ratings").items():
            # A name may hold dots: v1.2.judge rates v1.2 where there is one, and not v1.
            rated = (each for each in candidates if name.startswith(f"{each}."))
            if max(rated, key=len, default=None) == candidate:
                judge = name.removeprefix(f"{candidate}.")
                for where, line in self._lines(file, RatingLine):
                    key = self._key(where, line.record, line.field)
                    ratings[key].append(Rated(judge, line.criterion, line.verdict))
        return ratings

    def _key(self, where: str, record: str, field: str) -> Key:
        if record not in self.records:
            raise BadInputError(f"{where}: there is no record “{record}”; add it to the records.")
        if field not in self._fields:
            raise BadInputError(f"{where}: there is no field “{field}”; add it to the rubric.")
        return record, field

    def _lines(self, file: Path, kind: type[L]) -> Iterator[tuple[str, L]]:
        name = file.relative_to(self._path).as_posix()
        for line in read_lines(file, kind, name=name, fields=self.rubric.fields):
            if isinstance(line, Rejection):
                raise BadInputError(f"{line.where}: {line.reason}")
            yield line

    def _file(self, name: str) -> Path:
        if file := self._files("").get(name):
            return file
        raise BadInputError(f"There is no {name}.jsonl in “{self._path.name}”. {LAYOUT}")

    def _files(self, folder: str) -> dict[str, Path]:
        paths = sorted((self._path / folder).glob("[!.]*"))
        return {path.stem: path for path in paths if path.suffix in ENDINGS}
