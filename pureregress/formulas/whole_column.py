"""poly() and scale(), which must see a whole column before they have a value in any row.

As in R, they see every row that has x, even where y is missing, and take no notice of weights.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction

from ..engine.exact import close_root
from ..engine.least_squares import LeastSquares
from ..engine.rank import is_constant
from ..errors import RegressionError
from ..tables.dataset import Dataset
from .evaluation import Scalings
from .expressions import scale_arguments
from .frame import Frame, Selection
from .plan import Plan, Polynomials, design_for
from .rounding import solve_design
from .syntax import Node, names_in
from .terms import Formula, Variable

# For an expression: the rows that it is to be built on, and the rounding in their columns.
RowsFor = Callable[[Node], tuple[Frame, Mapping[str, int]]]


def rows_in(table: Dataset, plan: Plan, node: Node) -> tuple[Frame, Mapping[str, int]]:
    """A `RowsFor`, once it has its table and its plan."""
    selection = Selection(table)
    selection.read(node, plan.text_columns)
    return selection.frame(), selection.rounding()


def scale_calls(formula: Formula) -> list[Node]:
    """Each scale() of the formula. One inside another comes before it."""
    nodes = [formula.response, *(variable.base for term in formula.terms for variable in term)]
    parts = [part for node in nodes for part in node.walk()]
    return [part for part in reversed(parts) if part.kind == "call" and part.value == "scale"]


def scalings_for(plan: Plan, rows_for: RowsFor) -> Scalings:
    """For each scale(x), the mean and the standard deviation that make it (x − x̄) / s."""
    scalings: dict[str, tuple[Fraction, Fraction]] = {}
    for call in scale_calls(plan.formula):
        frame, roundings = rows_for(call.parts[0])
        (x,) = frame._replace(scalings=scalings).evaluate(call.parts[:1])
        centers, divides = scale_arguments(call)
        center = x.mean() if centers and x else Fraction(0)
        spread = (x - center).dot(x - center)
        rounding = max(roundings.get(name, 0) for name in names_in(call))
        if divides and (len(x) < 2 or is_constant(spread, x.dot(x), rounding)):
            raise RegressionError(
                f"{call.parts[0].text} is constant, so {call.text} would divide by 0. "
                "Leave it out of the formula."
            )
        scalings[call.text] = center, close_root(spread / (len(x) - 1)) if divides else Fraction(1)
    return scalings


def polynomials_for(plan: Plan, rows_for: RowsFor, scalings: Scalings) -> Polynomials:
    return {poly.text: _orthonormal(poly, plan, rows_for, scalings) for poly in plan.polynomials}


def _orthonormal(
    poly: Variable, plan: Plan, rows_for: RowsFor, scalings: Scalings
) -> list[list[Fraction]]:
    """The polynomial of degree k is what the lower powers leave of xᵏ, scaled to length 1."""
    x = poly.base.text
    powers = Plan(Formula(f"I({x}) ~ poly({x}, {poly.degree}, raw = TRUE)"), plan.text_columns)
    (frame, rounding), design = rows_for(poly.base), design_for(powers, {})
    frame = frame._replace(weights=None, scalings=scalings)
    fit = solve_design(design, design.sums(frame), rounding)
    if fit.left_out:
        raise too_few_values(poly.text, x, poly.degree, fit)
    polynomials = [normalized([Fraction(1)], Fraction(frame.size))]
    for degree in range(1, poly.degree + 1):
        lower = fit.fit_of(degree)
        polynomials.append(normalized([*(-b for b in lower.b[:degree]), Fraction(1)], lower.sse))
    return polynomials


def normalized(coefficients: list[Fraction], sum_of_squares: Fraction) -> list[Fraction]:
    """The length is irrational as a rule. Taken to 38 digits, it leaves the same floats."""
    factor = close_root(1 / sum_of_squares)
    return [coefficient * factor for coefficient in coefficients]


def too_few_values(what: str, x: str, degree: int, fit: LeastSquares) -> RegressionError:
    """The error for a polynomial in which a power adds nothing to the lower ones."""
    lost = min(fit.left_out)
    if not fit.left_out[lost].sse:  # Only so many different values make a power follow exactly.
        values = "distinct values" if fit.has_intercept else "distinct values other than 0"
        found = "is constant" if lost == 1 else f"has only {lost - 1 + fit.has_intercept}"
        return RegressionError(
            f"There are too few points for {what}: it needs at least {degree + fit.has_intercept} "
            f"{values}, but {x} {found}. Lower the degree, or add points at other values."
        )
    if lost == 1:
        return RegressionError(
            f"{x} is constant up to rounding, so {what} cannot be fitted. "
            "Give rows with different values."
        )
    return RegressionError(
        f"Some values of {x} lie too close together for {what}: beside its largest values, its "
        f"power {lost} differs from the lower ones by no more than rounding could. Lower the "
        f"degree to {lost - 1}, or spread the points more evenly."
    )
