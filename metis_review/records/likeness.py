"""When two texts count as the same, and the hashes by which to find them among millions."""

import hashlib
import re
import struct
import unicodedata

WORD = re.compile(r"\w+")
SHORT_WORDS = 50  # below this one word can carry the meaning, so only a copy is a duplicate
NEAR = 0.85  # the share of runs of three words that the two texts have in common
BANDS, ROWS = 16, 8  # a pair at the threshold shares a band 99.4% of the time

Shingles = frozenset[str]


def shingles(text: str) -> Shingles:
    """Letter case, punctuation and white space make no difference."""
    words = WORD.findall(unicodedata.normalize("NFKC", text).casefold()) or text.split()
    if len(words) < SHORT_WORDS:
        return frozenset([" ".join(words)])
    return frozenset(map(" ".join, zip(words, words[1:], words[2:], strict=False)))


def are_near(one: Shingles, other: Shingles) -> bool:
    shared = len(one & other)
    return shared >= NEAR * (len(one) + len(other) - shared)


def bands(of: Shingles, project_id: int) -> list[int]:
    from rensa import RMinHash

    minhash = RMinHash(num_perm=BANDS * ROWS, seed=0)
    minhash.update(list(of))
    slots = minhash.digest()
    packed = (
        struct.pack(f"<qB{ROWS}I", project_id, band, *slots[band * ROWS : (band + 1) * ROWS])
        for band in range(BANDS if len(of) > 1 else 1)
    )
    return [
        int.from_bytes(hashlib.blake2b(band, digest_size=8).digest(), signed=True)
        for band in packed
    ]
