"""Standard errors that stay right when the spread differs from row to row.

The usual ones give every row the same variance σ². Here each row speaks for itself, through its
leave-one-out residual e / (1 − h). The covariance of b is then the "sandwich"

    (XᵀX)⁻¹ · Xᵀ·diag((w·e / (1 − h))²)·X · (XᵀX)⁻¹.

That is HC3. The older HC1, which Stata has, enlarges every e² alike, by n / df.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from itertools import compress

from ..core import Column, dot
from .diagnostics import Influence
from .hypotheses import MAX_STATEMENTS, Statement, wald_test
from .inference import FTest, Inference
from .least_squares import LeastSquares
from .sums import Sums

# Exact quotients would need a denominator that grows with every row. This many bits of them
# leave every result correctly rounded, unless it is that close to a tie.
_BITS = 128


class RobustInference(Inference):
    """Every test and interval follows from the covariance, so little else has to change."""

    def __init__(
        self,
        fit: LeastSquares,
        names: Sequence[str],
        log_weights: Fraction | int,
        blocks: Iterable[Influence],
        kind: str,
    ) -> None:
        """The blocks together hold all the rows, and one of leverage 1 makes HC3 divide by 0."""
        super().__init__(fit, names, log_weights)
        # Only X's own sums are wanted, and a y of zeros costs the least.
        each = (b.x.sums(Column([0] * b.x.size), _squared_errors(b, kind)) for b in blocks)
        filling = reduce(Sums.plus, each)
        self._filling = filling.take(range(fit.y)).rows()

    @cached_property
    def _halves(self) -> list[Column]:
        """The filling times each row of (XᵀX)⁻¹. Levels leave many zeros, which are skipped."""
        rows = [(list(filter(None, row.integers)), row.integers) for row in self._filling]
        return [
            Column(
                [dot(nonzero, compress(bread.integers, whole)) for nonzero, whole in rows],
                bread.denominator * self._filling[0].denominator,
            )
            for bread in self.fit.inverse_rows
        ]

    def covariance(self, i: int, j: int) -> Fraction:
        return self.fit.inverse_rows[i].dot(self._halves[j])

    def covariance_rows(self) -> list[Column]:
        return self._sandwich

    @cached_property
    def _sandwich(self) -> list[Column]:
        denominator = self.fit.inverse_rows[0].denominator * self._halves[0].denominator
        table: list[list[int]] = []
        for i, row in enumerate(self.fit.inverse_rows):
            known = [above[i] for above in table]  # Half the table is a mirror image.
            table.append(known + [dot(row.integers, half.integers) for half in self._halves[i:]])
        return [Column(row, denominator) for row in table]

    @cached_property
    def overall_test(self) -> FTest:
        if self.fit.df_model > MAX_STATEMENTS:
            return self.test_of(None, self.fit.df_model)
        return wald_test(self, [Statement({k: Fraction(1)}) for k in self.fit.kept if k])


def _squared_errors(rows: Influence, kind: str) -> Column:
    errors = rows.e * rows.w if rows.w else rows.e
    if kind == "HC1":
        errors = _quotients(errors, Column([1] * len(errors)))
        return errors * errors * Fraction(rows.fit.sums.n, rows.fit.df_residual or 1)
    errors = _quotients(errors, rows.slack)
    return errors * errors


def _quotients(errors: Column, divisors: Column) -> Column:
    """Each error over its divisor, with the largest held to `_BITS` bits or more."""
    largest = max(map(abs, errors.integers))
    shift = max(0, _BITS + errors.denominator.bit_length() - largest.bit_length())
    above, below = divisors.denominator << shift, errors.denominator
    pairs = zip(errors.integers, divisors.integers)
    return Column([error * above // (rest * below) for error, rest in pairs], 1 << shift)
