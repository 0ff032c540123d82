# Copyright (c) 2027 The pureregress maintainers. MIT licence: https://opensource.org/license/mit
"""Least squares on plain lists, exact to the last digit. This file stands alone: copy it.

Every number becomes an integer. The textbook's method is then followed in integers, where
nothing is lost, and only the answer is rounded.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import repeat
from operator import add, mul, sub
from typing import Union

Numbers = Union[Iterable[Union[float, Decimal, Fraction]], "Column"]


class Column:
    """Exact numbers, as integers over one denominator: 1.5 and 2.25 are 6 and 9 over 4.

    Arithmetic goes row by row, and a single number stands for that number in every row.
    """

    def __init__(self, integers: Sequence[int], denominator: int = 1) -> None:
        self.integers, self.denominator = integers, denominator

    @classmethod
    def of(cls, values: Sequence[Fraction | int]) -> Column:
        """Fractions, brought over their common denominator."""
        common = math.lcm(*[value.denominator for value in values])
        return cls([value.numerator * (common // value.denominator) for value in values], common)

    def __len__(self) -> int:
        return len(self.integers)

    def __getitem__(self, row: int) -> Fraction:
        return Fraction(self.integers[row], self.denominator)

    def __add__(self, other: Column | Fraction | int) -> Column:
        common = math.lcm(self.denominator, other.denominator)
        return Column(list(map(add, numerators(self, common), numerators(other, common))), common)

    def __sub__(self, other: Column | Fraction | int) -> Column:
        common = math.lcm(self.denominator, other.denominator)
        return Column(list(map(sub, numerators(self, common), numerators(other, common))), common)

    def __mul__(self, other: Column | Fraction | int) -> Column:
        products = list(map(mul, self.integers, numerators(other, other.denominator)))
        return Column(products, self.denominator * other.denominator)

    def __pow__(self, power: int) -> Column:
        if power == 1:
            return self
        return Column([value**power for value in self.integers], self.denominator**power)

    def mean(self) -> Fraction:
        """x̄ = Σx / n"""
        return Fraction(sum(self.integers), len(self) * self.denominator)

    def centered(self) -> Column:
        """x − x̄, which is (n·x − Σx) / n."""
        n, total = len(self), sum(self.integers)
        return Column([n * value - total for value in self.integers], n * self.denominator)

    def dot(self, other: Column) -> Fraction:
        """Σxy"""
        return Fraction(dot(self.integers, other.integers), self.denominator * other.denominator)


def numerators(values: Column | Fraction | int, denominator: int) -> Iterable[int]:
    """The numerator of each row over a larger denominator."""
    factor = denominator // values.denominator
    if isinstance(values, Column):
        return values.integers if factor == 1 else map(mul, values.integers, repeat(factor))
    return repeat(values.numerator * factor)


def dot(a: Iterable[int], b: Iterable[int]) -> int:
    """Σ aᵢbᵢ, which Python itself has from 3.12 on."""
    return int(math.sumprod(a, b) if hasattr(math, "sumprod") else sum(map(mul, a, b)))


def exact(numbers: Numbers) -> Column:
    """Short floats were typed, and mean their decimals: 0.1 is one tenth. Long ones are binary."""
    if isinstance(numbers, Column):
        return numbers
    values = [v.item() if hasattr(v, "item") else v for v in numbers]  # NumPy's would overflow.
    if not values:
        raise ValueError("A list is empty. Give at least one number.")
    for row, value in enumerate(values):
        if value is None or value != value or value in (math.inf, -math.inf):
            raise ValueError(f"Row {row} (from 0) is {value}. Leave out what is NaN or infinite.")
    were_typed = all(float(f"{v:.15g}") == v for v in values if isinstance(v, float))
    return Column.of(
        [Fraction(str(v) if were_typed and isinstance(v, float) else v) for v in values]
    )


def paired(*lists: Numbers) -> list[Column]:
    """Exact columns that pair up row by row."""
    columns = list(map(exact, lists))
    if len(set(map(len, columns))) > 1:
        raise ValueError(f"The lists have unequal lengths: {list(map(len, columns))}.")
    return columns


def root(value: Fraction) -> float:
    """The float nearest to a square root. `math.sqrt` would round twice."""
    # Take the integer root to 60 bits or more, and set its last bit if anything was cut off.
    # That bit lies below a float's 53, where it can only break a false tie.
    numerator, denominator = value.as_integer_ratio()
    shift = max(0, (122 + denominator.bit_length() - numerator.bit_length()) // 2)
    scaled = numerator << 2 * shift
    whole = math.isqrt(scaled // denominator)
    return (whole | (whole * whole * denominator != scaled)) / (1 << shift)


# The first lesson: center the data, and the best line follows from two sums.


def mean(values: Numbers) -> float:
    """The average, x̄ = Σx / n."""
    return float(exact(values).mean())


def center(values: Numbers) -> list[float]:
    """Each value's distance from the mean, x − x̄."""
    xc = exact(values).centered()
    return [value / xc.denominator for value in xc.integers]


def variation(centered: Column, name: str) -> Fraction:
    """Σ(x − x̄)², which is about to be divided by."""
    if not any(centered.integers):
        raise ValueError(f"{name} is constant. Give at least two different values.")
    return centered.dot(centered)


def best_line(x: Numbers, y: Numbers) -> tuple[Fraction, Fraction]:
    """With both centered, a = Σxy / Σx². The line passes through the means, so b = ȳ − a·x̄."""
    xs, ys = paired(x, y)
    xc, yc = xs.centered(), ys.centered()
    a = xc.dot(yc) / variation(xc, "x")
    return a, ys.mean() - a * xs.mean()


def slope(x: Numbers, y: Numbers) -> float:
    """How much y changes, on the best line, when x grows by one.

    >>> slope([1, 2, 3], [2, 3.9, 6.1])
    2.05
    """
    a, _ = best_line(x, y)
    return float(a)


def intercept(x: Numbers, y: Numbers) -> float:
    """The height of the best line at x = 0."""
    _, b = best_line(x, y)
    return float(b)


def correlation(x: Numbers, y: Numbers) -> float:
    """How closely the points follow a line. With both centered, r = Σxy / √(Σx²·Σy²)."""
    xc, yc = (column.centered() for column in paired(x, y))
    return correlation_of(xc.dot(yc), variation(xc, "x"), variation(yc, "y"))


def correlation_of(sxy: Fraction, sxx: Fraction, syy: Fraction) -> float:
    """r, from the three centered sums."""
    size = root(sxy**2 / (sxx * syy))
    return -size if sxy < 0 else size


def r_squared(measured: Numbers, predicted: Numbers) -> float:
    """The share of the variation that is predicted: R² = 1 − Σ(m − p)² / Σ(m − m̄)²."""
    m, p = paired(measured, predicted)
    errors = m - p
    return float(1 - errors.dot(errors) / variation(m.centered(), "measured"))


def describe(values: Numbers) -> dict[str, float]:
    """The count, the mean, the standard deviation √(Σ(x − x̄)² / (n − 1)), and the quartiles."""
    x = exact(values)
    n, xc, ordered = len(x), x.centered(), Column(sorted(x.integers), x.denominator)
    std = root(xc.dot(xc) / (n - 1)) if n > 1 else math.nan
    described = {"count": n, "mean": mean(x), "std": std}
    for quarter, name in enumerate(["min", "25%", "50%", "75%", "max"]):
        # Where the place falls between two rows, go that far from one to the next.
        place = Fraction(quarter * (n - 1), 4)
        below, above = ordered[math.floor(place)], ordered[math.ceil(place)]
        described[name] = float(below + place % 1 * (above - below))
    return described


# The second lesson: any least-squares fit is the solution of XᵀX·b = Xᵀy. X has a column for each
# coefficient: 1, x and x² for a quadratic. In floats this is the least accurate way to fit, as
# XᵀX squares whatever is delicate about the data. In integers it is exact.

Matrix = list[list[int]]
Equations = tuple[list[list[Fraction]], list[Fraction]]  # The left-hand sides, and the right.


def cross_products(columns: Sequence[Sequence[int]], weights: Sequence[int] = ()) -> Matrix:
    """Σuv for every pair of columns, or with weights Σw·u·v."""
    table: Matrix = []
    for i, column in enumerate(columns):
        u = list(map(mul, weights, column)) if weights else column
        known = [row[i] for row in table]  # Σuv = Σvu, so half the table is a mirror image.
        table.append(known + [dot(u, v) for v in columns[i:]])
    return table


def equations_for(columns: Iterable[Numbers], y: Numbers) -> Equations:
    """XᵀX and Xᵀy, where X has these columns."""
    every = paired(*columns, y)
    table = cross_products([column.integers for column in every])
    *rows, _ = [
        [Fraction(total, u.denominator * v.denominator) for total, v in zip(row, every)]
        for row, u in zip(table, every)
    ]
    return [row[:-1] for row in rows], [row[-1] for row in rows]


def normal_equations(x: Numbers, y: Numbers, degree: int = 1) -> Equations:
    """XᵀX and Xᵀy for a polynomial. Row i and column j hold Σxⁱxʲ, and the right side Σxⁱy."""
    if degree < 0:
        raise ValueError(f"The degree must be 0 or more, not {degree}.")
    xs = exact(x)
    return equations_for([xs**power for power in range(degree + 1)], y)


def sweep(rows: Matrix, k: int, divisor: int) -> int:
    """Eliminate unknown k from every other equation, in place, and return the new divisor.

    This is Gauss–Jordan elimination, with every entry standing for entry / divisor. Each new
    entry is a determinant of the original integers, so the division leaves no remainder (Bareiss).

    Column k would be all zeros afterwards. It is put to better use: once every unknown is swept,
    the left-hand side is minus the inverse of the matrix, which gives the standard errors.
    """
    equation = rows[k]
    pivot = equation[k]
    for i, row in enumerate(rows):
        if i != k:
            factor = row[k]
            rows[i] = [(pivot * a - factor * b) // divisor for a, b in zip(row, equation)]
            rows[i][k] = factor
    equation[k] = -divisor
    return pivot


def solve(matrix: Iterable[Numbers], rhs: Numbers) -> list[Fraction]:
    """The exact b for which matrix·b = rhs."""
    totals, lefts = exact(rhs), list(map(exact, matrix))
    if {len(lefts), *map(len, lefts)} != {len(totals)}:
        raise ValueError(f"rhs has {len(totals)} values: give that many rows and columns.")
    rows, divisor = [], 1
    for i, left in enumerate(lefts):  # Multiply each equation through, to make it whole.
        rows.append(list(Column.of([*(left[j] for j in range(len(left))), totals[i]]).integers))
    for k in range(len(rows)):
        usable = next((i for i in range(k, len(rows)) if rows[i][k]), None)
        if usable is None:
            raise ValueError(
                f"The matrix is singular: column {k} (from 0) is constant or follows from those "
                "before it. Lower the degree, or add points at other x."
            )
        rows[k], rows[usable] = rows[usable], rows[k]
        divisor = sweep(rows, k, divisor)
    return [Fraction(row[-1], divisor) for row in rows]


def least_squares(columns: Iterable[Numbers], y: Numbers) -> list[Fraction]:
    """The exact b for which b₀·column₀ + b₁·column₁ + … comes closest to y.

    For an intercept, give a column of ones.
    """
    return solve(*equations_for(columns, y))


def polynomial(x: Numbers, y: Numbers, degree: int = 1) -> list[float]:
    """The a, b, c, … of the best y = a + b·x + c·x² + …

    >>> polynomial([0, 1, 2, 3], [1.2, 1.9, 4.1, 8.0], degree=2)
    [1.21, -0.14, 0.8]
    """
    return list(map(float, solve(*normal_equations(x, y, degree))))


def predict(x: Numbers, y: Numbers, at: Numbers, degree: int = 1) -> list[float]:
    """That polynomial at each new x. It takes the data, as rounded coefficients lose digits."""
    b, new = solve(*normal_equations(x, y, degree)), exact(at)
    return [float(sum(c * new[row] ** k for k, c in enumerate(b))) for row in range(len(new))]
