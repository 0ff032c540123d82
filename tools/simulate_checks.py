"""Measure `model.check()` on data whose faults are known. The figures are in docs/checking.md.

    python tools/simulate_checks.py [SHARE [SEED]]

The whole takes several minutes. With a share such as 0.1, fewer tables are made.
"""

import math
import random
import sys
import warnings
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import pureregress as pr

SOUND_TABLES = {12: 500, 30: 500, 100: 500, 1000: 200, 10_000: 20}  # Of each kind, by rows.
FAULTY_TABLES = 200


def uniform(rng, n, low=1, high=10):
    return [rng.uniform(low, high) for _ in range(n)]


def normal(rng, n):
    return [rng.gauss(0, 1) for _ in range(n)]


def skewed(rng, n):
    return [rng.lognormvariate(0, 1) for _ in range(n)]


def table(formula, means, errors, weights=None, **columns):
    """The arguments of `lm`, with y to three decimals, as if it had been measured."""
    y = [round(mean + error, 3) for mean, error in zip(means, errors)]
    return formula, {**columns, "y": y}, weights


def line(x, errors, weights=None):
    return table("y ~ x", [3 + 2 * each for each in x], errors, weights, x=x)


def curve(x, shape, errors):
    return table("y ~ x", map(shape, x), errors, x=x)


def three_predictors(rng, errors, a=None, extra=lambda a: 0):
    a, b = a or uniform(rng, len(errors)), normal(rng, len(errors))
    c = [0.6 * each + rng.gauss(0, 0.8) for each in b]
    means = [1 + 2 * u - v + w + extra(u) for u, v, w in zip(a, b, c)]
    return table("y ~ a + b + c", means, errors, a=a, b=b, c=c)


def groups(rng, n, formula="y ~ x + g", spreads=(1, 1, 1)):
    x, g = uniform(rng, n), [k % 3 for k in rng.sample(range(n), n)]
    errors = [rng.gauss(0, spreads[k]) for k in g]
    means = [2 * k + (each if "x" in formula else 0) for k, each in zip(g, x)]
    return table(formula, means, errors, x=x, g=["abc"[k] for k in g])


def sorted_by(names, arguments):
    formula, data, weights = arguments
    order = sorted(range(len(data["y"])), key=lambda i: [data[name][i] for name in names])
    return formula, {name: [cells[i] for i in order] for name, cells in data.items()}, weights


def with_a_category(rng, arguments):
    formula, data, weights = arguments
    return formula, {**data, "g": [rng.choice("abc") for _ in data["y"]]}, weights


def replicated(n):
    return [1 + k % 4 for k in range(n)]


def parabola(rng, n):
    x = uniform(rng, n)
    return table("y ~ poly(x, 2)", [(each - 4) ** 2 for each in x], normal(rng, n), x=x)


def fanning(rng, x, weights=None):
    return line(x, [rng.gauss(0, each / 2) for each in x], weights)


def series(rng, n, correlation):
    errors = [rng.gauss(0, 1) / math.sqrt(1 - correlation**2)]
    while len(errors) < n:
        errors.append(correlation * errors[-1] + rng.gauss(0, 1))
    return errors


def with_slips(rng, n, *slips):
    errors = normal(rng, n)
    for row, slip in zip(rng.sample(range(n), len(slips)), slips):
        errors[row] = slip
    return errors


def growth(rng, n):
    x = uniform(rng, n)
    return table(
        "y ~ x", [math.exp(1 + 0.4 * each + rng.gauss(0, 0.25)) for each in x], [0] * n, x=x
    )


def crossed(rng, n):
    x, g = uniform(rng, n), [k % 2 for k in range(n)]
    means = [each * (1 + k) for each, k in zip(x, g)]
    return table("y ~ x + g", means, normal(rng, n), x=x, g=["ab"[k] for k in g])


def twins(rng, n):
    a = normal(rng, n)
    b = [each + rng.gauss(0, 0.1) for each in a]
    return table("y ~ a + b", map(sum, zip(a, b)), normal(rng, n), a=a, b=b)


def left_out(rng, n, slope, order=list):
    """Three groups whose means of x and y rise together, with this slope within each."""
    g = order([k % 3 for k in rng.sample(range(n), n)])
    x = [3 * k * (slope < 0) + rng.uniform(1, 5) for k in g]
    means = [8 * k + slope * each for k, each in zip(g, x)]
    return table("y ~ x", means, normal(rng, n), x=x, g=["abc"[k] for k in g])


def power_law(rng, n):
    x = skewed(rng, n)
    return table("y ~ x", [9 * v**0.4 * rng.lognormvariate(0, 0.15) for v in x], [0] * n, x=x)


def yes_or_no(rng, n):
    x = uniform(rng, n)
    return table("y ~ x", [rng.uniform(0, 11) < each for each in x], [0] * n, x=x)


SOUND = {
    "a line": lambda r, n: line(uniform(r, n), normal(r, n)),
    "skewed x": lambda r, n: line(skewed(r, n), normal(r, n)),
    "replicated x": lambda r, n: line(replicated(n), normal(r, n)),
    "a parabola": parabola,
    "three predictors": lambda r, n: three_predictors(r, normal(r, n)),
    "three groups": lambda r, n: groups(r, n, "y ~ g"),
    "a line for each group": lambda r, n: groups(r, n, "y ~ x * g"),
    "an idle category": lambda r, n: with_a_category(r, line(uniform(r, n), normal(r, n))),
    "weights": lambda r, n: fanning(r, uniform(r, n), "1/x^2"),
    "sorted by x": lambda r, n: sorted_by("x", line(uniform(r, n), normal(r, n))),
    "sorted by y": lambda r, n: sorted_by("y", line(normal(r, n), normal(r, n))),
    "sorted by x, then y": lambda r, n: sorted_by("xy", line(replicated(n), normal(r, n))),
    "sorted by group, then y": lambda r, n: sorted_by("gy", groups(r, n)),
}
FAULTY = {
    "response": {"yes or no": yes_or_no},
    "omitted": {
        "a reversed slope": lambda r, n: left_out(r, n, -1),
        "a table sorted by group": lambda r, n: left_out(r, n, 2, sorted),
    },
    "curvature": {
        "a parabola": lambda r, n: curve(uniform(r, n), lambda x: 0.2 * x * x, normal(r, n)),
        "a parabola, sorted": lambda r, n: curve(
            sorted(uniform(r, n)), lambda x: 0.2 * x * x, normal(r, n)
        ),
        "a parabola in skewed x": lambda r, n: curve(skewed(r, n), lambda x: x * x, normal(r, n)),
        "a logarithm": lambda r, n: curve(uniform(r, n), lambda x: 6 * math.log(x), normal(r, n)),
        "an S, sorted": lambda r, n: curve(
            sorted(uniform(r, n, -3, 3)), lambda x: 5 * math.tanh(x), normal(r, n)
        ),
        "a logarithm, sorted, little noise": lambda r, n: curve(
            range(1, n + 1), lambda x: 30 * math.log(x), normal(r, n)
        ),
        "a wave, sorted": lambda r, n: curve(
            sorted(uniform(r, n)), lambda x: 3 * math.sin(x), normal(r, n)
        ),
        "a zigzag in replicated x": lambda r, n: curve(
            [k % 7 for k in range(n)], lambda x: x + 2 * (x % 2), normal(r, n)
        ),
        "growth by a factor": growth,
        "a power of skewed x": power_law,
        "an interaction": crossed,
        "one of three predictors": lambda r, n: three_predictors(
            r, normal(r, n), extra=lambda a: 0.2 * a * a
        ),
    },
    "spread": {
        "in proportion to x": lambda r, n: fanning(r, uniform(r, n)),
        "the same, sorted": lambda r, n: fanning(r, sorted(uniform(r, n))),
        "the same, in skewed x": lambda r, n: fanning(r, skewed(r, n)),
        "one group of three, 4 times": lambda r, n: groups(r, n, spreads=(1, 1, 4)),
    },
    "outlier": {
        "one row, by 6σ": lambda r, n: line(uniform(r, n), with_slips(r, n, 6)),
        "one row, by 100σ": lambda r, n: three_predictors(r, with_slips(r, n, 100)),
        "three rows, by 8σ": lambda r, n: line(uniform(r, n), with_slips(r, n, 8, -8, 8)),
    },
    "influence": {
        "a far x, 10σ off": lambda r, n: line([*uniform(r, n - 1), 30], [*normal(r, n - 1), -10]),
        "a slipped decimal point": lambda r, n: table(
            "y ~ x", [*(x := uniform(r, n - 1)), 7], normal(r, n), x=[*x, 70]
        ),
    },
    "dependence": {
        "0.6, in time": lambda r, n: line(list(range(n)), series(r, n, 0.6)),
        "0.9, in time": lambda r, n: line(list(range(n)), series(r, n, 0.9)),
        "0.7, x at random": lambda r, n: line(uniform(r, n), series(r, n, 0.7)),
    },
    "normality": {
        "exponential errors": lambda r, n: line(
            uniform(r, n), [r.expovariate(1) for _ in range(n)]
        ),
        "t errors, 3 df": lambda r, n: line(
            uniform(r, n), [r.gauss(0, 1) / math.sqrt(r.gammavariate(1.5, 2) / 3) for _ in range(n)]
        ),
        "lognormal errors": lambda r, n: line(uniform(r, n), skewed(r, n)),
    },
    "collinearity": {"a VIF of 100": twins},
}


def kinds_found(model):
    return [finding.kind for finding in model.check().findings]


def false_alarms(make, rng, n, tables):
    return sum(bool(kinds_found(pr.lm(*make(rng, n)))) for _ in range(tables))


def report_sound(share, seed):
    """The share of all the sound tables that got a finding, and that of the worst kind."""
    print("| rows | tables | false alarms | in the worst kind |")
    print("|---" * 4 + "|")
    for n, tables in SOUND_TABLES.items():
        runs = math.ceil(tables * share)
        rates = [
            false_alarms(make, random.Random(f"{seed} {name} {n}"), n, runs) / runs
            for name, make in SOUND.items()
        ]
        figures = f"{sum(rates) / len(rates):.1%} | {max(rates):.1%}"
        print(f"| {n:,} | {runs * len(rates):,} | {figures} |", flush=True)


def report_faulty(share, seed):
    print("| fault in 100 rows | named first | findings |")
    print("|---" * 3 + "|")
    runs = math.ceil(FAULTY_TABLES * share)
    for kind, makers in FAULTY.items():
        for name, make in makers.items():
            rng = random.Random(f"{seed} {name}")
            found = [kinds_found(pr.lm(*make(rng, 100))) for _ in range(runs)]
            right = sum(kinds[:1] == [kind] for kinds in found)
            figures = f"{right / runs:.0%} | {sum(map(len, found)) / runs:.2f}"
            print(f"| `{kind}`: {name} | {figures} |", flush=True)


def main(share="1", seed="2"):
    warnings.simplefilter("ignore", pr.RegressionWarning)
    report_sound(float(share), seed)
    print()
    report_faulty(float(share), seed)


if __name__ == "__main__":
    main(*sys.argv[1:])
