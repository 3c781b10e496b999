"""Where the marks of a plot go. `audits/_intervals.html` draws them as SVG."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

LEFT, RIGHT, ROW_HEIGHT = 210, 560, 30


class Row(NamedTuple):
    name: str
    estimate: Mapping[str, Any]  # a stored `Estimate`
    limit: float | None = None
    bounded: bool = True  # otherwise only what was observed is drawn


def intervals(rows: Sequence[Row]) -> dict[str, Any]:
    """Bounds as a line, what was observed as a mark, and a limit as a tick, in points."""
    ends = [("lower", "upper") if row.bounded else ("best", "worst") for row in rows]
    values = [0.0, 0.01, *(row.limit for row in rows if row.limit is not None)]
    for row, names in zip(rows, ends, strict=True):
        values += [row.estimate[name] for name in (*names, "best", "worst")]
    step = next(
        each for each in (1, 2, 5, 10, 20, 50) if (max(values) - min(values)) * 100 <= 6 * each
    )
    low, high = math.floor(min(values) * 100 / step), math.ceil(max(values) * 100 / step)

    def x(share: float) -> int:
        return round(LEFT + (share * 100 / step - low) / (high - low) * (RIGHT - LEFT))

    bottom = len(rows) * ROW_HEIGHT
    return {
        "bottom": bottom,
        "height": bottom + 24,
        "ticks": [{"x": x(n * step / 100), "points": n * step} for n in range(low, high + 1)],
        "rows": [
            {name: x(row.estimate[name]) for name in ("best", "worst")}
            | {"from": x(row.estimate[first]), "to": x(row.estimate[last])}
            | {"y": number * ROW_HEIGHT + ROW_HEIGHT // 2}
            | {"limit": 0 if row.limit is None else x(row.limit)}
            | {"row": row, "low": row.estimate[first], "high": row.estimate[last]}
            for number, (row, (first, last)) in enumerate(zip(rows, ends, strict=True))
        ],
    }
