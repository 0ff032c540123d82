"""Time pureregress beside its peers, in turn and on fresh data, and print ratios of medians.

    pip install ".[benchmark]"          # and R, with its packages lmtest and sandwich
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
from itertools import chain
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
# Rows, numeric predictors, the levels of each category, and the peers.
FILES = [
    (100, 1, [], ["R", "statsmodels"]),
    (100_000, 1, [], ["R", "statsmodels"]),
    (1_000_000, 1, [], ["R", "statsmodels", "NumPy"]),
    (100_000, 10, [], ["R", "statsmodels", "NumPy"]),
    (2_000, 50, [], ["R", "statsmodels"]),
    (2_000, 5, [200], ["R", "statsmodels"]),
    (40_000, 12, [5] * 9, ["R", "statsmodels"]),
]


# Other jobs than the summary, on 80,000 rows of 2 predictors: our words, and R's for the same.
R_START = "a <- commandArgs(TRUE); d <- read.csv(a[1]); m <- lm(as.formula(a[2]), d); "
JOBS = {
    "`fit --rows`": (
        "fit FILE FORMULA --rows",
        "write.csv(cbind(d, fitted(m), resid(m), hatvalues(m), rstandard(m), rstudent(m), "
        "cooks.distance(m)), row.names = FALSE)",
    ),
    "`predict --new` with intervals": (
        "predict FILE FORMULA --new FILE --interval prediction",
        "n <- read.csv(a[1]); "
        "write.csv(cbind(n, predict(m, n, interval = 'prediction')), row.names = FALSE)",
    ),
    "`compare`": (
        "compare FILE y~x0 FORMULA",
        "s <- lm(y ~ x0, d); print(anova(s, m)); for (k in list(s, m)) print(c("
        "unlist(summary(k)[c('r.squared', 'adj.r.squared')]), AIC(k), BIC(k), "
        "sqrt(mean((resid(k) / (1 - hatvalues(k)))^2))))",
    ),
    "`fit --robust`": (
        "fit FILE FORMULA --robust --no-plot",
        "v <- sandwich::vcovHC(m, 'HC3'); print(summary(m)); print(lmtest::coeftest(m, v))",
    ),
    "`check --no-plot`": (
        "check FILE FORMULA --no-plot",
        "suppressMessages(library(lmtest)); print(resettest(m)); print(bptest(m)); "
        "print(dwtest(m)); "
        "print(shapiro.test(resid(m)[1:5000])); print(which.max(abs(rstudent(m)))); "
        "print(which.max(cooks.distance(m)))",
    ),
}


def write_table(path: Path, rows: int, predictors: int, factors: list[int]) -> str:
    """Write typed decimals, of varying length as people have them, and return the formula."""
    names = [f"x{k}" for k in range(predictors)] + [f"g{k}" for k in range(len(factors))]
    slopes = [random.uniform(-3, 3) for _ in range(predictors)]
    with path.open("w") as file:
        print("y", *names, sep=",", file=file)
        for row in range(rows):
            xs = [round(random.gauss(50, 20), 3) for _ in slopes]
            y = round(sum(b * x for b, x in zip(slopes, xs)) + random.gauss(0, 10), 3)
            levels = [f"g{row if row < size else random.randrange(size)}" for size in factors]
            print(y, *xs, *levels, sep=",", file=file)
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


def whole_processes(wanted: Callable[[str], bool], folder: Path) -> Iterator[tuple]:
    path = folder / "data.csv"
    for rows, predictors, factors, peers in FILES:
        work = f"file, {rows:,} rows, {predictors} numeric"
        if factors:
            work += f", {len(factors)} × {factors[0]} levels"
        if wanted(work):
            job = [str(path), write_table(path, rows, predictors, factors)]
            yield work, processes(["-m", "pureregress"], job, peers)
    for name, (ours, theirs) in JOBS.items():
        if wanted(work := f"{name}, 80,000 rows, 2 numeric"):
            given = {"FILE": str(path), "FORMULA": write_table(path, 80_000, 2, [])}
            words = [given.get(word, word) for word in ours.split()]
            yield work, {
                "ours": partial(process, [sys.executable, "-m", "pureregress", *words]),
                "R": partial(process, ["Rscript", "-e", R_START + theirs, *given.values()]),
            }  # fmt: skip
    if wanted(work := "`poly(x, 20)`, 1,000 rows"):
        write_table(path, 1000, 1, [])
        yield work, processes(["-m", "pureregress"], [str(path), "y ~ poly(x0, 20)"], ["R"])
    if wanted(work := "single file, 100 rows, 1 numeric"):
        single = str(folder / "pureregress.pyz")
        subprocess.run([sys.executable, ROOT / "tools" / "build_zipapp.py", single], check=True)
        yield work, processes([single], [str(path), write_table(path, 100, 1, [])], ["R"])


def processes(ours: list[str], job: list[str], peers: list[str]) -> dict[str, Callable]:
    commands = {
        "ours": [sys.executable, *ours, "fit", *job, "--no-plot"],
        "R": ["Rscript", "-e", R, *job],
        "statsmodels": [sys.executable, "-c", STATSMODELS, *job],
        "NumPy": [sys.executable, "-c", NUMPY, *job],
    }
    return {name: partial(process, commands[name]) for name in ["ours", *peers]}


def calls(wanted: Callable[[str], bool], folder: Path) -> Iterator[tuple]:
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

    def their_summary() -> str:
        return str(smf.ols("y ~ x", frame).fit().summary())

    workbook = folder / "data.xlsx"
    pandas.DataFrame({"x": x, "y": y}).round(3).to_excel(workbook, index=False)

    for work, ours, peer, theirs in [
        ("`fit` with R², 10,000 floats", line, "statistics",
         lambda: (statistics.linear_regression(x, y), statistics.correlation(x, y))),
        ("`fit` with p-values, 30 floats", inference, "SciPy",
         lambda: scipy.stats.linregress(*few)),
        ("`lm` and summary, DataFrame of 1,000 rows", lambda: pr.lm("y ~ x", frame).summary(),
         "statsmodels", their_summary),
        ("`read_excel` and `describe`, 10,000 rows", lambda: pr.read_excel(workbook).describe(),
         "pandas", lambda: pandas.read_excel(workbook).describe()),
        ("text plot, 10,000 points", lambda: pr.scatter(x, y).render("text", width=80, height=24),
         "plotext", their_plot),
    ]:  # fmt: skip
        if wanted(work):
            yield work, {"ours": partial(call, ours), peer: partial(call, theirs)}


def call(function: Callable) -> tuple[float]:
    number, seconds = timeit.Timer(function, "gc.enable()", globals={"gc": gc}).autorange()
    return (seconds / number,)


def shown(seconds: float, megabytes: float = 0) -> str:
    time = f"{seconds * 1000:,.0f} ms" if seconds >= 0.1 else f"{seconds * 1000:.3g} ms"
    return f"{time}, {megabytes:.0f} MB" if megabytes else time


def main() -> None:
    parser = argparse.ArgumentParser(description="Time pureregress beside its peers.")
    parser.add_argument("words", nargs="*")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    if not (shutil.which("Rscript") and shutil.which("time")):
        sys.exit("This needs Rscript and GNU time: on Debian, r-base-core and time.")

    def wanted(work: str) -> bool:
        return all(word in work for word in arguments.words)

    print("| work | ours | peer | theirs | times as fast |\n|---|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for work, contenders in chain(whole_processes(wanted, folder), calls(wanted, folder)):
            medians = in_turn(contenders, arguments.runs)
            ours = medians.pop("ours")
            for peer, theirs in medians.items():
                cells = work, shown(*ours), peer, shown(*theirs), f"{theirs[0] / ours[0]:.2f}"
                print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
