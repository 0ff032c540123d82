"""The working for a curve or for several predictors: the normal equations, and their solution."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from math import ceil
from operator import add

from ..display.numbers import significant
from ..display.text import subscript
from ..models.equation import log10_of, sum_of_terms
from ..normal_equations import sweep
from .calculation import DIGITS, Expression, Line, Quantity, precise_root
from .steps import Item, Step
from .worksheet import Worksheet, shortened, shown, with_gap

_MOST_TO_ELIMINATE = 4  # unknowns
_MOST_TO_WRITE_OUT = 6
_MOST_DIGITS_TO_FOLLOW = 16


def system_steps(sheet: Worksheet) -> Iterator[Step]:
    kept = sheet.exact.kept
    if sheet.used == kept and len(sheet.design.names) == sheet.y:
        digits = _digits_for_each_turn(sheet)
        yield _sums(sheet, digits[0])
        yield _equations(sheet, digits[0])
        yield from _elimination(sheet, digits)
    else:
        why = (
            "The lower powers inside poly() have no coefficients of their own here, so the normal "
            "equations were solved for its orthogonal columns, and then multiplied out."
        )
        yield Step("Solve for the columns of poly()", why, [])
    lines: list[Item] = [Line(sheet.coefficient(sheet.used[i])) for i in shortened(len(sheet.used))]
    if len(lines) < len(sheet.used):
        lines.append(f"These are the first and the last of {len(sheet.used)} coefficients.")
    why = "With one unknown left in each equation, the coefficients can be read off."
    yield Step("The solution", why, [*lines, sheet.model.equation])


def _digits_for_each_turn(sheet: Worksheet) -> list[int]:
    """Each turn cancels some leading digits, so the turns before it must show that many more."""
    exact = sheet.exact
    if len(exact.kept) > _MOST_TO_WRITE_OUT:
        return [DIGITS]
    lost = [
        ceil(log10_of(exact.cross_product(k, k) / before[i][i]))
        for (i, k), before in zip(enumerate(exact.kept), _stages(sheet))
    ]
    return [DIGITS + 1 + max(lost[turn:]) for turn in range(len(lost))] + [DIGITS]


def _stages(sheet: Worksheet) -> Iterator[list[list[Fraction]]]:
    """The equations before each sweep and after the last, as `sweep` itself leaves them."""
    exact = sheet.exact
    columns, divisor = [*exact.kept, sheet.y], 1
    rows = [[exact.plain_matrix[i][j] for j in columns] for i in exact.kept]
    scales = [exact.scales[k] for k in columns]
    for done in range(len(rows) + 1):
        # A swept equation has been divided through; the others are still sums of products.
        units = [
            s if i < done else Fraction(1, s * exact.sums.weight_scale)
            for i, s in enumerate(scales)
        ]
        yield [
            [
                Fraction(i == j) if j < done else Fraction(entry, divisor * scales[j]) * units[i]
                for j, entry in enumerate(row)
            ]
            for i, row in enumerate(rows)
        ]
        if done < len(rows):
            divisor = sweep(rows, done, divisor)


def _sums(sheet: Worksheet, digits: int) -> Step:
    kept = sheet.exact.kept
    rows = [kept[i] for i in shortened(len(kept))]
    columns = [*(kept if len(kept) <= _MOST_TO_WRITE_OUT else kept[:3]), sheet.y]
    gap = ["…"] * (len(columns) <= len(kept))

    def across(cells: list[str]) -> list[str]:
        return [*cells[:-1], *gap, cells[-1]]

    body = [
        across(
            [sheet.symbol(i), *(shown(sheet.exact.cross_product(i, j), digits) for j in columns)]
        )
        for i in rows
    ]
    times = ", times the weight," if sheet.is_weighted else ""
    return Step(
        "Form the sums",
        f"All that the fit needs of the data is each column times each other{times} summed over "
        "the rows.",
        [[across(["Σ", *map(sheet.symbol, columns)]), *with_gap(body, len(kept))]],
    )


def _equations(sheet: Worksheet, digits: int) -> Step:
    kept = sheet.exact.kept
    why = (
        "At the best fit the residuals are uncorrelated with every column, so each row of sums "
        "is an equation for the coefficients."
    )
    if len(kept) > _MOST_TO_WRITE_OUT:
        return Step("The normal equations", why, [f"There are {len(kept)} of them."])
    return Step("The normal equations", why, [_written(sheet, next(_stages(sheet)), digits)])


def _written(sheet: Worksheet, equations: list[list[Fraction]], digits: int) -> list[list[str]]:
    """A system of equations, with the unknowns in columns."""
    unknowns = [sheet.coefficient(k).symbol for k in sheet.exact.kept]
    grid = [["", *unknowns, "", ""]]
    for number, (*left, right) in enumerate(equations, 1):
        cells: list[str] = []
        for value, unknown in zip(left, unknowns):
            term = sum_of_terms([(shown(abs(value), digits), unknown)])
            sign = "− " if value < 0 else "+ " * any(cells)
            cells.append(sign + term if value else "")
        grid.append([f"({number})", *cells, "=", shown(right, digits)])
    return grid


def _elimination(sheet: Worksheet, digits: list[int]) -> Iterator[Step]:
    kept = sheet.exact.kept
    why = "Each equation in turn is used to remove its own unknown from all the others."
    if len(kept) > _MOST_TO_ELIMINATE:
        yield Step("Eliminate", why, [f"With {len(kept)} unknowns, this is too long to follow."])
        return
    if digits[0] > _MOST_DIGITS_TO_FOLLOW:
        remark = (
            f"Here that cancels {digits[0] - DIGITS - 1} leading digits, which is no harm to exact "
            "arithmetic but too much for a calculator. Center the predictors to follow it by hand."
        )
        yield Step("Eliminate", why, [remark])
        return
    stages, items = list(_stages(sheet)), list[Item]()
    for turn, (before, after) in enumerate(zip(stages, stages[1:])):
        multiples = [
            f"{shown(row[turn], digits[turn])} times it from ({i + 1})"
            for i, row in enumerate(before)
            if i != turn and row[turn]
        ]
        then = f", then subtract {', and '.join(multiples)}" if multiples else ""
        items.append(f"Divide ({turn + 1}) by {shown(before[turn][turn], digits[turn])}{then}:")
        items.append(_written(sheet, after, digits[turn + 1]))
    yield Step("Eliminate", why, items)


def polynomial_step(sheet: Worksheet) -> Step:
    """How R's coefficients for poly() multiply out to those of the plain powers."""
    exact, mixing = sheet.exact, sheet.exact.mixing
    why = (
        "R's poly() fits the same curve with columns that are uncorrelated and of length 1, each "
        "a mixture of the plain ones, so its coefficients c multiply out to those above."
    )
    if len(sheet.used) > _MOST_TO_WRITE_OUT:
        return Step("The coefficients of poly()", why, ["The summary lists them."])
    grid = [["", "coefficient", *map(sheet.symbol, sheet.used)]]
    parts: dict[int, list[Expression]] = {j: [] for j in sheet.used}
    for k in exact.kept:
        length = mixing.scales[k] * precise_root(mixing.norms.get(k, Fraction(1)))
        amounts = exact.in_plain_units([int(j == k) for j in range(sheet.y + 1)])
        c = Quantity("c" + subscript(k), exact.coefficient(k) * length / mixing.scales[k])
        grid.append([sheet.design.names[k], f"{c.symbol} = {significant(c.value)}"])
        for j in sheet.used:
            grid[-1].append(significant(amounts[j] / length))
            if amounts[j]:
                parts[j].append(c * Quantity(f"m{subscript(k)}{subscript(j)}", amounts[j] / length))
    lines = [Line(sheet.coefficient(j), reduce(add, terms)) for j, terms in parts.items() if terms]
    remark = "Each row of the table gives the amounts m of the plain columns in one column of R's."
    return Step("The coefficients of poly()", why, [grid, remark, *lines])
