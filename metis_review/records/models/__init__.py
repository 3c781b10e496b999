from metis_review.records.models.bands import Band, BandedUpTo
from metis_review.records.models.matters import (
    InMatter,
    Matter,
    Partition,
    Sealing,
    Tie,
    Wall,
    WallChange,
)
from metis_review.records.models.records import OTHER_PARENTS, PURGED, OnCase, Original, Record

__all__ = [
    "OTHER_PARENTS",
    "PURGED",
    "Band",
    "BandedUpTo",
    "InMatter",
    "Matter",
    "OnCase",
    "Original",
    "Partition",
    "Record",
    "Sealing",
    "Tie",
    "Wall",
    "WallChange",
]
