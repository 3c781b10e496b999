"""When two texts count as the same, and the hashes by which to find them among millions."""

import re
import struct
import unicodedata

SHORT_WORDS = 50  # below this one word can carry the meaning, so only a copy is a duplicate
NEAR = 0.85  # the share of runs of three words that the two texts have in common
BANDS, ROWS = 16, 8  # a pair at the threshold shares a band 99.4% of the time
PRIME = 2**63 - 25  # the largest that a column of big integers holds

# Bytes are split three times as quickly as a pattern finds words.
WIDE_PUNCTUATION = re.compile(r"[^\x00-\x7f\w]")
BLANKING = bytes(n if n > 127 or re.match(r"\w", chr(n)) else ord(" ") for n in range(256))

Shingles = frozenset[bytes]


def shingles(text: str) -> Shingles:
    return frozenset(_runs(text))


def are_near(one: Shingles, other: Shingles) -> bool:
    shared = len(one & other)
    return shared >= NEAR * (len(one) + len(other) - shared)


def bands(text: str, project_id: int) -> list[int]:
    from rensa import RMinHash

    minhash = RMinHash(num_perm=BANDS * ROWS, seed=0)
    minhash.update(runs := _runs(text))
    slots = struct.pack(f"<{BANDS * ROWS}I", *minhash.digest())
    rows = struct.unpack(f"{4 * ROWS}s" * BANDS, slots)[: BANDS if len(runs) > 1 else 1]
    # The slots are hashes already, so a remainder mixes them well enough.
    return [(int.from_bytes(row) + project_id) % PRIME for row in rows]


def _runs(text: str) -> list[bytes]:
    """Letter case, punctuation and white space make no difference."""
    plain = WIDE_PUNCTUATION.sub(" ", unicodedata.normalize("NFKC", text).casefold())
    words = plain.encode().translate(BLANKING).split() or [each.encode() for each in text.split()]
    if len(words) < SHORT_WORDS:
        return [b" ".join(words)]
    return list(map(b" ".join, zip(words, words[1:], words[2:], strict=False)))
