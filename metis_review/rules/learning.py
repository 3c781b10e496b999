"""A logistic model whose weights stay near zero until decisions move them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit
from threadpoolctl import ThreadpoolController

from metis_review.rules.inputs import Feature

Vector = NDArray[np.float64]

# On vectors this short more threads only spin, and take the processor from the web server.
_threads = ThreadpoolController()


class Row(NamedTuple):
    columns: NDArray[np.int32]
    values: Vector
    start: float  # its score before any decision


class Model:
    def __init__(self) -> None:
        self._columns: dict[Feature, int] = {}
        self._weights: Vector = np.zeros(0)

    def row(self, features: Mapping[Feature, float], start: float) -> Row:
        columns = [self._columns.setdefault(each, len(self._columns)) for each in features]
        return Row(np.array(columns, np.int32), np.array([*features.values()], np.float64), start)

    def matrix(self, rows: Sequence[Row]) -> csr_array:
        ends = np.cumsum([0, *(len(row.columns) for row in rows)])
        columns = np.concatenate([np.zeros(0, np.int32), *(row.columns for row in rows)])
        values = np.concatenate([np.zeros(0), *(row.values for row in rows)])
        return csr_array((values, columns, ends), shape=(len(rows), len(self._columns)))

    def weight(self, feature: Feature) -> float:
        column = self._columns.get(feature, len(self._weights))
        return float(self._weights[column]) if column < len(self._weights) else 0

    def learned(self, matrix: csr_array) -> Vector:
        """What decisions have added to each row's score."""
        return np.asarray(matrix @ self._padded()[: matrix.shape[1]])

    def fit(self, rows: Sequence[Row], wrong: Sequence[bool], votes: Sequence[float]) -> None:
        """The likeliest weights under a standard normal prior. The order of rows is no matter."""
        whole = self.matrix(rows)
        used = np.flatnonzero(np.bincount(whole.indices))
        matrix = whole[:, used]
        transposed = matrix.T
        start, errors, vote = np.array([r.start for r in rows]), np.array(wrong), np.array(votes)
        curvature = vote

        def loss(weights: Vector) -> tuple[float, Vector]:
            nonlocal curvature
            scores = start + matrix @ weights
            expected = expit(scores)
            curvature = vote * expected * (1 - expected)
            misfit = vote @ (np.logaddexp(0, scores) - errors * scores)
            return misfit + weights @ weights / 2, transposed @ (
                vote * (expected - errors)
            ) + weights

        def bend(_: Vector, step: Vector) -> Vector:
            return np.asarray(transposed @ (curvature * (matrix @ step)) + step)

        with _threads.limit(limits=1):
            best = minimize(loss, self._padded()[used], method="Newton-CG", jac=True, hessp=bend)
        self._weights = np.zeros(len(self._columns))
        self._weights[used] = best.x

    def _padded(self) -> Vector:
        return np.pad(self._weights, (0, len(self._columns) - len(self._weights)))
