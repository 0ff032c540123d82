"""Regression the slow and obvious way, in Fractions. It shares no code with the package."""

import math
from decimal import Context, Decimal
from fractions import Fraction

from hypothesis import strategies as st


def meaning(values):
    """What a column's numbers stand for: floats are decimals if all of them print short."""
    floats = [v for v in values if isinstance(v, float)]
    are_short = all(len(Decimal(repr(v)).normalize().as_tuple().digits) <= 15 for v in floats)
    return [
        Fraction(repr(v)) if isinstance(v, float) and are_short else Fraction(v) for v in values
    ]


def mean(v):
    return sum(v) / len(v)


def centered(v):
    middle = mean(v)
    return [a - middle for a in v]


def dot(u, v):
    return sum(a * b for a, b in zip(u, v))


def root(value):
    """The nearest float to a square root, by way of 80 digits."""
    context = Context(prec=80)
    return float(context.divide(value.numerator, value.denominator).sqrt(context))


def signed_root(square, sign):
    return math.copysign(root(square), -1 if sign < 0 else 1)


def solve(matrix, rhs):
    rows = [[*map(Fraction, row), Fraction(b)] for row, b in zip(matrix, rhs)]
    for k in range(len(rows)):
        usable = [i for i in range(k, len(rows)) if rows[i][k]]
        if not usable:
            return None
        rows[k], rows[usable[0]] = rows[usable[0]], rows[k]
        rows[k] = [a / rows[k][k] for a in rows[k]]
        for i, row in enumerate(rows):
            if i != k:
                rows[i] = [a - row[k] * b for a, b in zip(row, rows[k])]
    return [row[-1] for row in rows]


class Fit:
    """y on the given columns, of which the first is all ones."""

    def __init__(self, columns, y, weights=None):
        w = weights or [1] * len(y)
        weighted = [[a * b for a, b in zip(w, column)] for column in columns]
        self.gram = [[dot(u, v) for v in columns] for u in weighted]
        self.b = solve(self.gram, [dot(u, y) for u in weighted])
        if self.b is None:
            return
        self.fitted = [dot(self.b, row) for row in zip(*columns)]
        self.residuals = [a - b for a, b in zip(y, self.fitted)]
        self.sse = dot(w, [e * e for e in self.residuals])
        self.sst = dot(w, [(a - Fraction(dot(w, y)) / sum(w)) ** 2 for a in y])
        self.df = len(y) - len(columns)

    def variances(self):
        size = len(self.b)
        inverse = [solve(self.gram, [i == k for i in range(size)])[k] for k in range(size)]
        return [self.sse / self.df * v for v in inverse]


def powers(x, degree):
    return [[a**k for a in x] for k in range(degree + 1)]


typed_floats = st.builds(
    lambda m, e: float(f"{m}e{e}"), st.integers(-(10**6), 10**6), st.integers(-8, 4)
)
kinds_of_number = [
    st.integers(-(10**20), 10**20),
    typed_floats,
    st.builds(lambda m, e: float(f"{m}e{e}"), st.integers(-(10**15), 10**15), st.integers(-40, 20)),
    st.floats(-1e6, 1e6).filter(lambda v: v == 0 or abs(v) > 1e-30),
    st.decimals(-1000, 1000, places=4),
    st.fractions(-100, 100, max_denominator=30),
]


def columns(size):
    """A column of one kind of number, or of all kinds mixed."""
    kinds = [*kinds_of_number, st.one_of(kinds_of_number)]
    return st.one_of(st.lists(kind, min_size=size, max_size=size) for kind in kinds)


def pairs(fewest=2):
    return st.integers(fewest, 10).flatmap(lambda size: st.tuples(columns(size), columns(size)))
