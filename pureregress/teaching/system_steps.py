"""The working for a curve or for several predictors: the normal equations, and their solution."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from math import ceil
from operator import add

from ..characters import subscript
from ..core import sweep
from ..document import Block, Grid, Highlight, Math, joined, sentence
from ..document.wording import counted
from ..engine.exact import log10_of
from ..models.equation import sum_of_terms
from .calculation import Calculation, Expression
from .worksheet import RowTable, Step, Worksheet, power_of_x, with_gap

_MOST_TO_ELIMINATE = 4  # unknowns
_MOST_TO_WRITE_OUT = 6
_MOST_DIGITS_TO_LOSE = 9

System = list[list[Fraction]]  # Each equation has its coefficients, and then its right-hand side.


def system_steps(sheet: Worksheet) -> Iterator[Step]:
    if sheet.used != sheet.fit.kept:
        why = (
            "The lower powers inside poly() have no coefficients of their own here, so the normal "
            "equations were solved for its orthogonal columns, and then multiplied out."
        )
        yield Step("Solve for the columns of poly()", why, _coefficients(sheet))
        return
    stages = list(_stages(sheet)) if len(sheet.used) <= _MOST_TO_WRITE_OUT else []
    guards = _guard_digits(stages)
    yield _sums_step(sheet, guards[0])
    yield Step(
        "The normal equations",
        "At the best fit, the residuals times any column add up to 0. That makes each row of "
        "sums an equation for the coefficients.",
        [_written(sheet, stages[0], guards[0]) if stages else f"There are {len(sheet.used)}."],
    )
    yield Step(
        "Eliminate",
        "Each equation in turn is used to remove its own unknown from all the others.",
        list(_elimination(sheet, stages, guards)),
    )
    why = "With one unknown left in each equation, the coefficients can be read off."
    yield Step("The solution", why, _coefficients(sheet))


def _stages(sheet: Worksheet) -> Iterator[System]:
    """The equations before each turn and after the last, as the engine's `sweep` leaves them."""
    *sums, _ = sheet.sums.take([*sheet.used, sheet.y]).rows()
    rows, divisor = [list(row.integers) for row in sums], 1
    for done in range(len(rows) + 1):
        system = []
        for i, row in enumerate(rows):
            # An equation that has had its turn is divided through; the others are still sums.
            below = divisor if i < done else divisor * sums[i].denominator
            eliminated = [Fraction(1 if i == j else 0) for j in range(done)]
            system.append(eliminated + [Fraction(entry, below) for entry in row[done:]])
        yield system
        if done < len(rows):
            divisor = sweep(rows, done, divisor)


def _guard_digits(stages: list[System]) -> list[int]:
    """Each turn cancels some leading digits, so the turns before it must show that many more."""
    turns = range(len(stages) - 1)
    lost = [ceil(log10_of(stages[0][k][k] / stages[k][k][k])) for k in turns]
    return [1 + max(lost[turn:]) for turn in turns] + [0]


def _sums_step(sheet: Worksheet, guard: int) -> Step:
    why = "All that the fit needs of the data is each column times each other, added up"
    why += " with the weights." if sheet.is_weighted else " over the rows."
    items: list[Block] = [_sums_table(sheet, guard)]
    if sheet.is_polynomial and sheet.used == [0, 1, 2] and sheet.result.has_rows:
        items[:0] = [_quadratic_table(sheet), "Arranged by column, these totals are:"]
    return Step("Form the sums", why, items)


def _quadratic_table(sheet: Worksheet) -> Grid:
    table, product = RowTable(sheet), sheet.sums.product
    x, y = table.x(), table.y
    table.add_data("x", x, 1)
    table.add_data("y", y, sheet.y)
    if sheet.is_weighted:
        table.add_weighted("x", x, product(0, 1))
        table.add_weighted("y", y, product(0, sheet.y))
    for power in (2, 3, 4):
        table.add_weighted(power_of_x(power), x**power, product(2, power - 2))
    for power in (1, 2):
        table.add_weighted(f"{power_of_x(power)}·y", x**power * y, product(power, sheet.y))
    return table.grid()


def _sums_table(sheet: Worksheet, guard: int) -> Grid:
    is_whole = len(sheet.used) <= _MOST_TO_WRITE_OUT
    columns = [*sheet.used, sheet.y] if is_whole else [*sheet.used[:3], sheet.y]
    rows: list[list[str]] = [[Math("Σ"), *(Math(sheet.symbol(j)) for j in columns)]]
    for i in sheet.chosen(sheet.used):
        sums = [sheet.shown(sheet.sums.product(i, j), guard) for j in columns]
        rows.append([Math(sheet.symbol(i)), *sums])
    if not is_whole:
        for row in rows:
            row.insert(-1, "…")
    return Grid([rows[0], *with_gap(rows[1:], len(sheet.used))])


def _written(sheet: Worksheet, system: System, guard: int) -> Grid:
    """The equations, with each unknown in a column of its own."""
    unknowns = [sheet.coefficient(k).symbol for k in sheet.used]
    rows = []
    for number, (*left, right) in enumerate(system, 1):
        cells: list[str] = []
        for value, unknown in zip(left, unknowns):
            term = sum_of_terms([(sheet.shown(abs(value), guard), unknown)])
            if value < 0:
                cells.append(Math(f"− {term}"))
            elif value > 0:
                cells.append(Math(f"+ {term}" if any(cells) else term))
            else:
                cells.append("")
        rows.append([f"({number})", *cells, Math("="), Math(sheet.shown(right, guard))])
    return Grid(rows, has_heading=False)


def _elimination(sheet: Worksheet, stages: list[System], guards: list[int]) -> Iterator[Block]:
    if len(sheet.used) > _MOST_TO_ELIMINATE:
        yield f"With {counted(len(sheet.used), 'unknown')}, this is too long to follow."
    elif guards[0] - 1 > _MOST_DIGITS_TO_LOSE:
        yield (
            f"Here that cancels {guards[0] - 1} leading digits, which is no harm to exact "
            "arithmetic but too much for a calculator. Center the predictors to follow it by hand."
        )
    else:
        for turn, (before, after) in enumerate(zip(stages, stages[1:])):
            yield _instruction(sheet, before, turn, guards[turn])
            yield _written(sheet, after, guards[turn + 1])


def _instruction(sheet: Worksheet, system: System, turn: int, guard: int) -> str:
    """Divide (1) by 5, then subtract 15 times it from (2), and add 4 times it to (3):"""
    pivot = sheet.shown(system[turn][turn], guard)
    pieces: list[str] = [sentence("Divide ({k}) by ${pivot}$", k=turn + 1, pivot=pivot)]
    for i, equation in enumerate(system):
        if i == turn or not equation[turn]:
            continue
        if equation[turn] > 0:
            clause = "subtract ${size}$ times it from ({k})"
        else:
            clause = "add ${size}$ times it to ({k})"
        pieces.append(", then " if len(pieces) == 1 else ", and ")
        pieces.append(sentence(clause, size=sheet.shown(abs(equation[turn]), guard), k=i + 1))
    return joined(*pieces, ":")


def _coefficients(sheet: Worksheet) -> list[Calculation | Block]:
    shown = sheet.chosen(sheet.used)
    items: list[Calculation | Block] = [Calculation(sheet.coefficient(k)) for k in shown]
    if len(shown) < len(sheet.used):
        items.append(f"These are the first and the last of {len(sheet.used)} coefficients.")
    return [*items, Highlight(sheet.result.equation)]


# The working for poly(): how R's coefficients multiply out to those of the plain powers.


def polynomial_step(sheet: Worksheet) -> Step:
    title = "The coefficients of poly()"
    why = sentence(
        "R's poly() fits the same curve with columns that are uncorrelated and of length 1. Each "
        "is a mixture of the plain ones, so its coefficients $c$ multiply out to those above."
    )
    if len(sheet.used) > _MOST_TO_WRITE_OUT:
        return Step(title, why, ["The summary lists them."])

    rows = [["", "coefficient", *(Math(sheet.symbol(j)) for j in sheet.used)]]
    terms: dict[int, list[Expression]] = {j: [] for j in sheet.used}
    for k in sheet.fit.kept:
        c = sheet.quantity("c" + subscript(k), sheet.fit.b[k])
        row = [sheet.design.names[k], Math(f"{c.symbol} = {c.shown()}")]
        for j in sheet.used:
            amount = sheet.design.amounts(k).get(j, Fraction(0))
            m = sheet.quantity(f"m{subscript(k)}{subscript(j)}", amount)
            row.append(m.shown())
            if amount:
                terms[j].append(c * m)
        rows.append(row)
    remark = sentence("Each row gives the amounts $m$ of the plain columns in one column of R's.")
    sums = [Calculation(sheet.coefficient(j), reduce(add, terms[j])) for j in sheet.used]
    return Step(title, why, [Grid(rows), remark, *sums])
