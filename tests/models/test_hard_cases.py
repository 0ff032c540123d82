"""Small inputs on which floats or a naive exact solver go wrong, with answers to 20 digits."""

import json
from math import isnan
from pathlib import Path

import pytest
from helpers import table

import pureregress as pr

CASES = json.loads((Path(__file__).parent.parent / "fixtures" / "hard_cases.json").read_text())
REFUSALS = {
    "slope_1e400": "about 1e400, which is beyond the range of a float. Rescale",
    "constant_x": "x is constant over",
    "constant_x_rounding": "x is constant up to rounding",
    "n_1": "One row is too few",
    "inf_in_y": r'(line 5|Row 3 \(from 0\)): "?inf"? in column "y" is infinite',
}


def from_file(columns):
    return table("\n".join(map(",".join, [columns, *zip(*columns.values())])))


def from_python(columns):
    def value(cell):
        return (
            None
            if cell == "NA"
            else int(cell)
            if cell.isdigit()
            else cell
            if cell in "abuv"
            else float(cell)
        )

    return {name: list(map(value, cells)) for name, cells in columns.items()}


@pytest.mark.parametrize("load", [from_file, from_python])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_hard_case(case, load):
    arguments = case["formula"], load(case["columns"]), case.get("weights")
    if "error" in case:
        with pytest.raises(pr.RegressionError, match=REFUSALS[case["name"]]):
            pr.lm(*arguments)
        return
    model = pr.lm(*arguments)
    assert (model.n, model.df_residual) == (case["n"], case["df_residual"])
    assert (model.aliased, bool(model.warnings)) == (case["aliased"], case["warns"])
    for key in case.get("undefined", []):
        value = getattr(model, key)
        assert all(map(isnan, value.values() if isinstance(value, dict) else [value]))
    json.dumps(model.to_dict(), allow_nan=False)
    assert "nan" not in model.summary() + model.explain().render()

    cells = [cell for column in case["columns"].values() for cell in column]
    if load is from_python and any("." in cell and len(cell.strip("0.")) > 16 for cell in cells):
        return  # Floats of 16 or 17 digits mean their binary values, not the cells.
    for key, tolerance in [("coefficients", 0), ("standard_errors", 0), ("p_values", 1e-12)]:
        if key in case:
            expected = {name: float(value) for name, value in case[key].items()}
            assert getattr(model, key) == pytest.approx(expected, rel=tolerance, abs=0)
    if "r_squared" in case:
        assert model.r_squared == float(case["r_squared"])
