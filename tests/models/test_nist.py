"""All 15 certified digits of NIST's reference data, from lists of floats."""

from decimal import Decimal
from math import isnan

import nist
import pytest

import pureregress as pr


def assert_certified(value, certified):
    """Within 0.6 of a unit in the 15th digit, as one of NIST's values sits on a rounding tie."""
    if certified.is_infinite():  # The F of a perfect fit.
        assert isnan(value)
    else:
        unit = Decimal(10) ** (certified.adjusted() - 14) if certified else 0
        assert abs(Decimal(value) - certified) <= unit * Decimal("0.6")


def assert_overall(model, dataset, source):
    assert_certified(model.sigma, dataset.certified("Standard Deviation")[0][0])
    assert_certified(model.r_squared, dataset.certified("R-Squared")[0][0])
    assert_certified(model.f_statistic, dataset.certified(source)[0][-1])


@pytest.mark.parametrize("name", nist.REGRESSIONS)
def test_a_regression(reference_data, name):
    dataset = nist.read(reference_data / "nist", name)
    model, certified = pr.lm(*dataset.regression()), dataset.certified(r"B\d+")
    assert len(certified) == len(model.coefficients)
    for term, (estimate, error) in zip(model.coefficients, certified):
        assert_certified(model.coefficients[term], estimate)
        assert_certified(model.standard_errors[term], error)
    assert_overall(model, dataset, "Regression")


@pytest.mark.parametrize("name", nist.ANALYSES_OF_VARIANCE)
def test_an_analysis_of_variance(reference_data, name):
    dataset = nist.read(reference_data / "nist", name)
    model = pr.lm("y ~ factor(g)", dict(zip("gy", dataset.columns)))
    assert_overall(model, dataset, r"Between [A-Za-z]+")
    for row, source in zip(model.anova().values(), ["Between", "Within"]):
        df, total, mean = dataset.certified(rf"{source} [A-Za-z]+")[0][:3]
        assert row["df"] == df
        assert_certified(row["sum_of_squares"], total)
        assert_certified(row["mean_square"], mean)


@pytest.mark.parametrize("name", nist.UNIVARIATE)
def test_a_mean_and_a_standard_deviation(reference_data, name):
    dataset = nist.read(reference_data / "nist", name)
    notes = dataset._replace(notes=dataset.notes.replace("(exact)", ""))
    described = pr.describe(dataset.columns[0])
    assert_certified(described["mean"], notes.certified("ybar:")[0][0])
    assert_certified(described["std"], notes.certified(" s:")[0][0])
