"""Pictures of the method itself: centering, the misses, and the sum of their squares."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..characters import quoted
from ..document.wording import significant
from ..engine.exact import sqrt, to_float
from ..errors import RegressionError
from ..models.equation import sum_of_terms
from ..models.result import Result, StraightLine
from . import captions, fits, residual_plots
from .figure import Figure
from .fits import CURVE, DATA
from .layers import Coordinates, Label, Layer, Line, Points, Reference
from .variables import arrangement, has_legible_curves, predictor, strip_numbers, strokes

_X, _Y = 1, 2  # The columns of a straight line's sums. Column 0 is the ones.
_GUESS, _MISSES = 2, 3  # Groups.
_STEPS = 100  # To each side of a parabola.
_STRIPS = 5000  # Across a plot. No picture shows what lies side by side within one.


class Guess(NamedTuple):
    slope: Fraction
    intercept: Fraction

    @classmethod
    def of(cls, given: Any) -> Guess:
        try:
            slope, intercept = Coordinates().numbers(given, "guess")
            return cls(Fraction(repr(slope)), Fraction(repr(intercept)))  # 0.1 is one tenth.
        except ValueError:
            raise RegressionError(
                f"The guess is {quoted(str(given))}. Give two numbers, the slope and then the "
                "intercept, as in (2, 0.5)."
            ) from None

    def sum_of_squares(self, result: Result) -> Fraction:
        """Σ(y − b − a·x)², multiplied out so that it needs only the sums."""
        factors = list(enumerate([-self.intercept, -self.slope, Fraction(1)]))
        terms = (u * v * result.sums.product(i, j) for i, u in factors for j, v in factors)
        return sum(terms, Fraction(0))


def centered(result: Result, settings: dict[str, Any]) -> Figure:
    """The data with its means moved to the origin, where the line is just ŷ = a·x."""
    line = _plain_line(result)
    if line is None or not result.design.has_intercept:
        raise _not_a_line(result, 'The plot "centered" needs a straight line with an intercept')
    # These are the weighted means if the fit is weighted: the line passes through no others.
    x_mean, y_mean = to_float(result.sums.mean(_X)), to_float(result.sums.mean(_Y))
    x = predictor(result, line.name)
    xs = [value - x_mean for value in x.values]
    ends = [min(xs), max(xs)]
    label = f"ŷ = {sum_of_terms([(significant(line.slope), 'x')])}"
    mean = "weighted mean" if result.record.weights else "mean"
    unit = " in days" if x.is_date else ""
    defaults = {"xlabel": f"{x.name} − {mean}{unit}", "ylabel": f"{result.response} − {mean}"}
    heights = [to_float(line.slope) * end for end in ends]
    return Figure(
        Reference(x=0),
        Reference(y=0),
        Points(xs, [y - y_mean for y in result.observed], "centered", DATA),
        Line(ends, heights, label, CURVE, note=captions.quality(result)),
        **{**defaults, **settings},
    )


def misses(result: Result, settings: dict[str, Any], guess: Any = None) -> Figure:
    """Each residual as a stroke from its point to the fit, or to a line that was guessed."""
    if guess is not None:
        return _misses_of_guess(result, settings, Guess.of(guess))
    total = f"{_sum_name(result)} = {significant(result.solution.sse)}"
    if result.undoes_log:
        total += f" for {result.design.response.text}"
    if not has_legible_curves([result]):
        # Against the prediction, any model is the 1:1 line.
        misses = _miss_strokes(
            Points(result.fitted, result.observed, group=_MISSES), result.fitted, settings
        )
        figure = residual_plots.observed([result], settings)
        return figure.add(misses._replace(label="misses e", note=total))
    plan = arrangement([result], "misses")
    seen, fitted = (plan.points(ys, "", _MISSES) for ys in (result.observed, result.fitted))
    layers = [_miss_strokes(points, on_fit.y, settings) for points, on_fit in zip(seen, fitted)]
    figure = fits.fit([result], settings)
    return figure.add(*(layer._replace(label="misses e", note=total) for layer in layers))


def _misses_of_guess(result: Result, settings: dict[str, Any], guess: Guess) -> Figure:
    line = _plain_line(result)
    if line is None:
        raise _not_a_line(result, "A guess is a straight line")
    plan, name = arrangement([result], "misses"), _sum_name(result)
    xs, ys = plan.x.values, plan.y.values

    def drawn(own: Guess | StraightLine, label: str, total: Fraction, group: int) -> Line:
        ends = [min(xs), max(xs)]
        heights = [to_float(own.intercept + own.slope * Fraction(end)) for end in ends]
        terms = [(significant(own.intercept), ""), (significant(own.slope), line.name)]
        label = f"{label}: {result.response} = {sum_of_terms(terms)}"
        return Line(ends, heights, label, group, note=f"{name} = {significant(total)}")

    slope, intercept = to_float(guess.slope), to_float(guess.intercept)
    guessed = [intercept + slope * x for x in xs]
    misses = _miss_strokes(Points(xs, ys, group=_GUESS), guessed, settings)
    notes = [captions.rows_fitted(result)] if result.record.where else []
    return Figure(
        Points(xs, ys, "observed", DATA),
        misses._replace(label="the guess's misses e"),
        drawn(guess, "guess", guess.sum_of_squares(result), _GUESS),
        drawn(line, "best", result.solution.sse, CURVE),
        **{**plan.settings, "notes": notes, **settings},
    )


def loss(result: Result, settings: dict[str, Any], guess: Any = None) -> Figure:
    """Σe² for each slope a, which is the parabola SSE + Σx²·(a − best a)² with x centered."""
    line, sums = result.line, result.sums
    if line is None or result.aliased:
        raise _not_a_line(result, 'The plot "loss" needs a straight line')
    has_intercept, name = result.design.has_intercept, _sum_name(result)
    sxx = sums.centered_product(_X, _X) if has_intercept else sums.product(_X, _X)
    least = result.solution.sse

    def height(slope: Fraction) -> Fraction:
        return least + sxx * (slope - line.slope) ** 2

    # The parabola rises to twice its least value, to that of a level line, and past any guess.
    tops = [2 * least, height(Fraction(0))]
    marks = _mark(line.slope, least, "least", name, CURVE, "star")
    gaps: list[Layer] = []
    if guess is not None:
        tried = Guess.of(guess)
        total, on_curve = tried.sum_of_squares(result), height(tried.slope)
        tops.append(max(total, on_curve) * Fraction(6, 5))
        marks += _mark(tried.slope, total, "guessed", name, _GUESS, "cross")
        if abs(total - on_curve) > max(tops) / 1000:
            ends = [to_float(tried.slope)], [to_float(total)], [to_float(on_curve)]
            gap = f"its intercept adds {significant(total - on_curve)}"
            gaps.append(strokes(*ends, _GUESS)._replace(label=gap))
    reach = Fraction(sqrt((max(tops) - least) / sxx) or 1)
    slopes = [line.slope + reach * Fraction(step, _STEPS) for step in range(-_STEPS, _STEPS + 1)]
    label = "with the best intercept for each slope" if has_intercept else "through the origin"
    parabola = Line(
        list(map(to_float, slopes)),
        [to_float(height(slope)) for slope in slopes],
        f"{name} {label}",
        DATA,
    )
    defaults = {"xlabel": "slope", "ylabel": name, "notes": captions.quality(result)}
    floor = {} if settings.get("ylog") else {"ylim": (0, None)}
    return Figure(*marks, parabola, *gaps, **{**defaults, **floor, **settings})


def _mark(
    slope: Fraction, total: Fraction, word: str, name: str, group: int, marker: str
) -> list[Layer]:
    x, y = to_float(slope), to_float(total)
    label = f"{word} {name} = {significant(total)} at slope {significant(slope)}"
    return [Points([x], [y], label, group, marker), Label(x, y, word)]


def _miss_strokes(points: Points, fitted: Sequence[float], settings: dict[str, Any]) -> Line:
    """A stroke from each point to the fit, but for those of a crowd that longer ones hide."""
    is_magnified = settings.get("xlim") is not None or settings.get("xlog")
    if len(fitted) <= 2 * _STRIPS or is_magnified:
        return strokes(points.x, points.y, fitted, points.group)
    e = [y - fit for y, fit in zip(points.y, fitted)]
    highest: dict[int, int] = {}  # For each strip, the row with the highest residual.
    lowest: dict[int, int] = {}
    for row, strip in enumerate(strip_numbers(points.x, _STRIPS)):
        if e[row] >= e[highest.get(strip, row)]:
            highest[strip] = row
        if e[row] <= e[lowest.get(strip, row)]:
            lowest[strip] = row
    rows = sorted({*highest.values(), *lowest.values()})
    xs, ys, ends = ([column[row] for row in rows] for column in (points.x, points.y, fitted))
    return strokes(xs, ys, ends, points.group)


def _sum_name(result: Result) -> str:
    return "Σw·e²" if result.record.weights else "Σe²"


def _plain_line(result: Result) -> StraightLine | None:
    """The fit, if it is straight on a plot of the response against a column."""
    line = result.line
    is_plain = line and line.name in result.predictors and not result.undoes_log
    return line if is_plain else None


def _not_a_line(result: Result, need: str) -> RegressionError:
    return RegressionError(
        f'{need}, and {result.design.formula} is not one. Fit y ~ x, or use the kind "fit".'
    )
