"""What counts as one matter, and which matters are known to depend on each other."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from metis_review.errors import BadInputError
from metis_review.formats.lines import Lines, RecordLine, Rejection
from metis_review.formats.problems import quoted
from metis_review.formats.tables.headers import plain
from metis_review.formats.writing import cell_text
from metis_review.records.models import Matter

AS_GIVEN = ""  # the column `matter`, or the subfolder
EACH_RECORD = "record"
TIME_BLOCKS = {"month": "{year}-{month:02}", "quarter": "{year}-Q{quarter}", "year": "{year}"}
LONGEST_NAME = 300


@dataclass(frozen=True)
class Grouping:
    kind: Matter.Kind = Matter.Kind.MATTER
    by: str = AS_GIVEN  # one of the words above, or a column
    tie_by: str = ""  # a column

    @property
    def matter_kind(self) -> str:
        return (Matter.Kind.TIME_BLOCK if self.by in TIME_BLOCKS else self.kind).value

    def apply(self, lines: Lines[RecordLine]) -> Iterator[tuple[str, RecordLine] | Rejection]:
        """The lines, each naming the matter that it belongs to."""
        message_matter = None
        for item in lines:
            if self.by == AS_GIVEN or isinstance(item, Rejection):
                yield item
                continue
            where, line = item
            # Attachments follow their message, in the lines and into its matter.
            if not (line.original and "attached_to" in line.metadata):
                message_matter = None
            try:
                message_matter = message_matter or self._matter_of(line)
                yield where, line.model_copy(update={"matter": message_matter})
            except BadInputError as error:
                yield Rejection(where, str(error))

    def tie_of(self, line: RecordLine) -> str:
        value = _cell(line, self.tie_by) if self.tie_by else ""
        return value and f"{plain(self.tie_by)}: {value.casefold()}"[:LONGEST_NAME]

    def _matter_of(self, line: RecordLine) -> str:
        if self.by == EACH_RECORD:
            return line.id
        if self.by in TIME_BLOCKS:
            if line.date is None:
                raise BadInputError("it has no date to put it in a time block; give it one")
            year, month = line.date.year, line.date.month
            return TIME_BLOCKS[self.by].format(year=year, month=month, quarter=(month + 2) // 3)
        if not 0 < len(key := _cell(line, self.by)) <= LONGEST_NAME:
            raise BadInputError(
                f"{quoted(self.by)} must name its matter, in up to {LONGEST_NAME} characters"
            )
        return key


def plain_key(line: RecordLine) -> str | None:
    """What every spelling of its matter shares. None where the record is its own matter."""
    if line.matter is None or line.matter == line.id:
        return None
    return " ".join(unicodedata.normalize("NFKC", line.matter).casefold().split()).rstrip(".")


def check_spelling(matter: str, first: str) -> None:
    """A slip of the hand would split one matter in two, and a draw might seal only one half."""
    if first != matter:
        raise BadInputError(
            f"its matter {quoted(matter)} is also spelt {quoted(first)}; spell both alike, "
            "or if they are two matters, give them names that differ more"
        )


def _cell(line: RecordLine, column: str) -> str:
    cells = line.metadata | dict(line)
    found = (value for name, value in cells.items() if plain(name) == plain(column))
    return " ".join(cell_text(next(found, None)).split())
