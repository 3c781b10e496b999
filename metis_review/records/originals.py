"""The bytes of original files, in Django's storage. A project keeps each content once."""

import hashlib
from typing import IO, Self

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from metis_review.formats import lines
from metis_review.records.models import Matter, Original


class Shelf:
    """Storage knows no transactions, so an error in the block takes back the files it added.

    Hold the project's import lock for the whole block.
    """

    def __enter__(self) -> Self:
        self._added: list[str] = []
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        for name in self._added if error_type else ():
            default_storage.delete(name)

    def keep(self, matter: Matter, record_id: int, file: lines.Original) -> Original:
        """Stores the bytes, and gives the row that is still to be saved."""
        original = Original(
            project_id=matter.project_id,
            matter_id=matter.pk,
            record_id=record_id,
            name=file.name,
            media_type=file.media_type,
            size=len(file.content),
            sha256=hashlib.sha256(file.content).hexdigest(),
            scanned_boxes=file.scanned_boxes,
        )
        name = original.stored_as
        if not default_storage.exists(name):
            self._added.append(name)
        elif default_storage.size(name) == original.size:
            return original
        default_storage.delete(name)  # a killed import may have written only a part
        default_storage.save(name, ContentFile(file.content))
        return original


def open_original(original: Original) -> IO[bytes]:
    return default_storage.open(original.stored_as)
