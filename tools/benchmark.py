"""Time pureregress beside its peers, in turn and on fresh data, and print ratios of medians.

    pip install ".[benchmark]"          # and R, for Rscript
    python3 tools/benchmark.py [--runs 5] [WORD ...]

Words choose the rows whose description has them.
"""

import argparse
import gc
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
import pureregress as pr  # noqa: E402

R = "a <- commandArgs(TRUE); print(summary(lm(as.formula(a[2]), read.csv(a[1]))))"
STATSMODELS = """
import sys, pandas, statsmodels.formula.api as smf
print(smf.ols(sys.argv[2], pandas.read_csv(sys.argv[1])).fit().summary())
"""
NUMPY = """
import sys, numpy
data = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
print(numpy.linalg.lstsq(numpy.c_[numpy.ones(len(data)), data[:, 1:]], data[:, 0], rcond=None))
"""
# Rows, numeric predictors, levels of a category, and the target against each peer.
FILES = [
    (100, 1, 0, {"R": 3, "statsmodels": 20}),
    (100_000, 1, 0, {"R": 2, "statsmodels": 8}),
    (1_000_000, 1, 0, {"R": 2, "statsmodels": 2, "NumPy": None}),
    (100_000, 10, 0, {"R": 1, "statsmodels": 2, "NumPy": None}),
    (2_000, 50, 0, {"R": None, "statsmodels": 1}),
    (2_000, 5, 200, {"R": None, "statsmodels": 1 / 3}),
]


def write_table(path: Path, rows: int, predictors: int, levels: int) -> str:
    """Write typed decimals, of varying length as people have them, and return the formula."""
    names = [f"x{k}" for k in range(predictors)] + ["g"] * bool(levels)
    slopes = [random.uniform(-3, 3) for _ in range(predictors)]
    with path.open("w") as file:
        print("y", *names, sep=",", file=file)
        for row in range(rows):
            xs = [round(random.gauss(50, 20), 3) for _ in slopes]
            y = round(sum(b * x for b, x in zip(slopes, xs)) + random.gauss(0, 10), 3)
            level = [f"g{row if row < levels else random.randrange(levels)}"] if levels else []
            print(y, *xs, *level, sep=",", file=file)
    return f"y ~ {' + '.join(names)}"


def process(command: list[str]) -> tuple[float, float]:
    """The seconds that a whole process takes, and its peak memory in MB."""
    # A setting for old OpenBLAS builds would slow the peers down.
    environment = {name: value for name, value in os.environ.items() if "OPENBLAS" not in name}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.NamedTemporaryFile("r") as report:
        measured = ["time", "--format=%M", f"--output={report.name}", *command]
        start = time.perf_counter()
        subprocess.run(measured, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start, int(report.read()) / 1024


def in_turn(contenders: dict[str, Callable], runs: int) -> dict[str, list[float]]:
    """The medians of what each contender measures, after one round to warm up."""
    rounds = [{name: measure() for name, measure in contenders.items()} for _ in range(runs + 1)]
    return {
        name: list(map(statistics.median, zip(*(each[name] for each in rounds[1:]))))
        for name in contenders
    }


def whole_processes(wanted: Callable[[str], bool]) -> Iterator[tuple]:
    for rows, predictors, levels, targets in FILES:
        work = f"file, {rows:,} rows, {predictors} numeric" + f", {levels} levels" * bool(levels)
        if not wanted(work):
            continue
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "data.csv")
            job = [str(path), write_table(path, rows, predictors, levels)]
            commands = {
                "ours": [sys.executable, "-m", "pureregress", "fit", *job, "--no-plot"],
                "R": ["Rscript", "-e", R, *job],
                "statsmodels": [sys.executable, "-c", STATSMODELS, *job],
                "NumPy": [sys.executable, "-c", NUMPY, *job],
            }
            yield (
                work,
                {name: partial(process, commands[name]) for name in ["ours", *targets]},
                targets,
            )


def calls(wanted: Callable[[str], bool]) -> Iterator[tuple]:
    import pandas
    import plotext
    import scipy.stats
    import statsmodels.formula.api as smf

    x = [random.gauss(0, 1) for _ in range(10_000)]
    y = [2 * value + random.gauss(0, 1) for value in x]
    few, data = (x[:30], y[:30]), {"x": x[:1000], "y": y[:1000]}
    frame = pandas.DataFrame(data)

    def line() -> tuple:
        model = pr.fit(x, y)
        return model.slope, model.intercept, model.r_squared

    def inference() -> tuple:
        model = pr.fit(*few)
        return model.standard_errors, model.p_values

    def their_plot() -> str:
        figure = plotext.figure
        figure.clear()
        figure.plot_size(80, 24)
        figure.draw(figure.signal(x, y))
        return str(figure.build())

    for work, ours, peer, theirs, target in [
        ("`fit` with R², 10,000 floats", line, "statistics",
         lambda: (statistics.linear_regression(x, y), statistics.correlation(x, y)), 1),
        ("`fit` with p-values, 30 floats", inference, "SciPy",
         lambda: scipy.stats.linregress(*few), 2),
        ("`lm` and summary, DataFrame of 1,000 rows",
         lambda: pr.lm("y ~ x", frame).summary(), "statsmodels",
         lambda: str(smf.ols("y ~ x", frame).fit().summary()), 10),
        ("`lm` and summary, ours from lists", lambda: pr.lm("y ~ x", data).summary(), "statsmodels",
         lambda: str(smf.ols("y ~ x", frame).fit().summary()), 10),
        ("text plot, 10,000 points", lambda: pr.scatter(x, y).render("text", width=80, height=24),
         "plotext", their_plot, 2),
    ]:  # fmt: skip
        if wanted(work):
            yield work, {"ours": partial(call, ours), peer: partial(call, theirs)}, {peer: target}


def call(function: Callable) -> tuple[float]:
    number, seconds = timeit.Timer(function, "gc.enable()", globals={"gc": gc}).autorange()
    return (seconds / number,)


def shown(seconds: float, megabytes: float = 0) -> str:
    return f"{seconds * 1000:,.{3 if seconds < 0.001 else 1 if seconds < 0.1 else 0}f} ms" + (
        f", {megabytes:.0f} MB" if megabytes else ""
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Time pureregress beside its peers.")
    parser.add_argument("words", nargs="*")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    if not (shutil.which("Rscript") and shutil.which("time")):
        sys.exit("This needs Rscript and GNU time: on Debian, r-base-core and time.")

    def wanted(work: str) -> bool:
        return all(word in work for word in arguments.words)

    print("| work | ours | peer | theirs | times as fast | target |\n|---|--:|---|--:|--:|--:|")
    for jobs in (whole_processes(wanted), calls(wanted)):
        for work, contenders, targets in jobs:
            medians = in_turn(contenders, arguments.runs)
            for peer, target in targets.items():
                ratio = f"{medians[peer][0] / medians['ours'][0]:.2f}"
                cells = work, shown(*medians["ours"]), peer, shown(*medians[peer]), ratio
                print("|", " | ".join([*cells, f"{target:.2g}" if target else ""]), "|", flush=True)


if __name__ == "__main__":
    main()
