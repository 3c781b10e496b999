"""Files that appear whole or not at all, and that only their owner can read."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def replacing(file: Path) -> Iterator[IO[bytes]]:
    descriptor, draft = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(descriptor)
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


def write_whole(file: Path, content: bytes) -> None:
    with replacing(file) as stream:
        stream.write(content)
