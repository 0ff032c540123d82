"""How many of NIST's 15 certified digits each tool gets right, in its worst coefficient.

pip install ".[benchmark]"          # and R, for Rscript
python3 tools/accuracy.py FOLDER    # with NIST's linear regression .dat files in it
"""

import math
import subprocess
import sys
import warnings
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

import nist
import numpy
import statsmodels.api
from sklearn.linear_model import LinearRegression

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import pureregress as pr

R = """
d <- read.csv(file("stdin")); f <- commandArgs(TRUE)
model <- lm(as.formula(f[1]), d)
b <- coef(model)
if (length(f) > 1) {  # Multiply the orthogonal polynomials out, by their recurrence.
  k <- attr(poly(d$x, length(b) - 1), "coefs"); size <- length(b)
  before <- numeric(size); now <- c(1, numeric(size - 1)); plain <- b[1] * now
  for (j in seq_len(size - 1)) {
    after <- c(0, now[-size]) - k$alpha[j] * now - k$norm2[j + 1] / k$norm2[j] * before
    before <- now; now <- after
    plain <- plain + b[j + 1] * now / sqrt(k$norm2[j + 2])
  }
  b <- plain
}
cat(sprintf("%.17g", ifelse(is.na(b), 0, b)))
"""


def in_r(data: dict[str, list[float]], *arguments: str) -> list[float]:
    table = pr.Table(data).to_csv()
    done = subprocess.run(
        ["Rscript", "-e", R, *arguments], input=table, capture_output=True, text=True, check=True
    )
    return list(map(float, done.stdout.split()))


def fits(dataset: nist.Dataset) -> dict[str, Iterable[float]]:
    """Each tool's coefficients: by its defaults, and by its own best way with a polynomial."""
    formula, data = dataset.regression()
    y, *xs = map(numpy.array, dataset.columns)
    degree, has_intercept = nist.DEGREES.get(dataset.name), "0 +" not in formula
    columns = numpy.column_stack([xs[0] ** k for k in range(1, degree + 1)] if degree else xs)
    design = statsmodels.api.add_constant(columns) if has_intercept else columns
    learned = LinearRegression(fit_intercept=has_intercept).fit(columns, y)
    return {
        "pureregress": pr.lm(formula, data).coefficients.values(),
        "R `lm`": in_r(data, formula),
        "R `poly()`": in_r(data, f"y ~ poly(x, {degree})", "plain") if degree else [],
        "NumPy `lstsq`": numpy.linalg.lstsq(design, y, rcond=None)[0],
        "NumPy `Polynomial.fit`": numpy.polynomial.Polynomial.fit(xs[0], y, degree).convert().coef
        if degree
        else [],
        "statsmodels": statsmodels.api.OLS(y, design).fit().params,
        "scikit-learn": [learned.intercept_] * has_intercept + list(learned.coef_),
    }


def digits(value: float, certified: Decimal) -> float:
    """The log relative error, or 15 if the value rounds to the certified one."""
    if Decimal(f"{value:.14e}") == certified:
        return 15
    return max(0, min(15, -math.log10(abs(Decimal(float(value)) / certified - 1))))


def main() -> None:
    warnings.simplefilter("ignore")
    for number, name in enumerate(nist.REGRESSIONS):
        dataset = nist.read(Path(sys.argv[1]), name)
        certified, found = [row[0] for row in dataset.certified(r"B\d+")], fits(dataset)
        if number == 0:
            print("| data set |", " | ".join(found), "|\n|---|" + "--:|" * len(found))
        worst = [min(map(digits, values, certified), default=None) for values in found.values()]
        print(f"| {name} |", " | ".join("" if d is None else f"{d:.1f}" for d in worst), "|")


if __name__ == "__main__":
    main() if len(sys.argv) == 2 else sys.exit(__doc__)
