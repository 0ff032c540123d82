"""The command on a terminal of 80 by 24, in a pipe that grows, and in a script."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest
from helpers import ROOT, command

import pureregress as pr
from pureregress.characters import width
from pureregress.models.live import LiveFit
from pureregress.tables.python_data import as_dataset


@contextmanager
def on_a_terminal(*words, **settings):
    """The process, and a function that reads its screen until some text has come, or to the end."""
    ours, theirs = pytest.importorskip("pty").openpty()
    usual = {"COLUMNS": "80", "LINES": "24", "TERM": "xterm", "LC_ALL": "C.UTF-8", "NO_COLOR": "1"}
    environment = {**os.environ, "PYTHONPATH": str(ROOT), **usual, **settings}
    line = [sys.executable, "-m", "pureregress", *words]
    options = {"stdin": subprocess.PIPE, "stdout": theirs, "stderr": theirs, "env": environment}
    with subprocess.Popen(line, preexec_fn=_hear_interrupts, **options) as process:
        os.close(theirs)
        seen = bytearray()

        def read(until=None):
            with suppress(OSError):
                while (not until or until.encode() not in seen) and (more := os.read(ours, 4096)):
                    seen.extend(more)
            return seen.decode(errors="replace").replace("\r\n", "\n")

        yield process, read
    os.close(ours)


def _hear_interrupts():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # A job in the background ignores them.
    signal.alarm(60)  # A test must not wait for ever.


@pytest.mark.parametrize("right", ["area", "area + walk + district", "area * district"])
def test_the_answer_is_in_view_when_fit_ends(right):
    with on_a_terminal("fit", "rent", f"rent ~ {right}") as (_, read):
        lines = read().splitlines()
    # A suggestion stays one line, to be pasted, and is as long as the path of this Python makes it.
    assert all(width(line) <= 80 for line in lines if "-m pureregress" not in line)
    rows = [line[k : k + 80] for line in lines for k in range(0, len(line) or 1, 80)][-23:]
    model, screen = pr.lm(f"rent ~ {right}", pr.example("rent")), "\n".join(rows)
    assert sum("┤" in row or "│" in row for row in rows) >= 6
    first = model.check().headlines()[0]
    for words in ("rent = ", "std. error", "R² 0.9", first[:40], *model.coefficients):
        assert words in screen


@pytest.mark.parametrize("setting", [{"LC_ALL": "C"}, {"TERM": "dumb"}])
def test_a_poor_terminal_gets_ascii(setting):
    with on_a_terminal("fit", "cars", **setting) as (_, read):
        assert read().isascii() and "dist = -17.5791 + 3.93241*speed" in read()


def test_colour_can_be_forced_into_a_pipe(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in command("plot", "cars").stdout
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in command("plot", "cars").stdout


@pytest.mark.parametrize("ending", ["interrupt", "close", "bad cell"])
def test_a_live_fit_follows_its_lines_and_leaves_its_summary(ending):
    with on_a_terminal("fit", "-", "y ~ row", "--live") as (process, read):
        for text, rows in [(b"y\n2\n4.5\n6\n8.5\n", 4), (b"10\n", 5)]:
            process.stdin.write(text)
            process.stdin.flush()
            assert f"fitted to {rows} rows" in read(until=f"fitted to {rows} rows")
        if ending == "interrupt":
            process.send_signal(signal.SIGINT)
            # Python acts on a signal that comes just before a read only when that read returns.
            with suppress(BrokenPipeError):
                os.write(process.stdin.fileno(), b"1")  # Half a line, which is not to be fitted.
        else:
            process.stdin.write(b"oops\n" if ending == "bad cell" else b"")
            process.stdin.close()
        live, _, left = read().partition("\x1b[?25h\x1b[?1049l")
        assert process.wait() == (ending == "bad cell")
    assert live.startswith("\x1b[?1049h") and "┤" in live
    assert (
        "y = 0.2 + 2·row" in left and "AIC" in left and ("oops" in left) == (ending == "bad cell")
    )


def test_a_live_fit_draws_a_bounded_sample_and_fits_every_row():
    data = {"x": range(9000), "g": ["a", "b", "b"] * 3000, "y": [k * k % 101 for k in range(9000)]}
    live, table = LiveFit("y ~ x + g"), pr.Table(data)
    for start in range(0, 9000, 700):
        live.add(as_dataset(table[start : start + 700]))
    drawn = [x for layer in live.plot().layers if isinstance(layer, pr.Points) for x in layer.x]
    assert sorted(drawn) == [*range(0, 9000, 8), 8999]
    assert live.model().coefficients == pr.lm("y ~ x + g", data).coefficients


def test_a_live_fit_in_a_pipe_is_a_stream():
    text = "x,y\n1,2\n2,3.9\n3,6.1\n4,8\n"
    live = command("fit", "-", "--live", input=text)
    assert live == command("fit", "-", "--stream", input=text) and live.returncode == 0


def test_one_value_is_that_of_the_json():
    text, paths = (
        "x.1,y\n1,2\n2,3.9\n3,6.1\n",
        ["p_values.x.1", "confidence_intervals.x.1.0", "formula"],
    )
    values = json.loads(command("fit", "-", "--json", input=text).stdout)
    printed = command("fit", "-", *(f"--print={path}" for path in paths), input=text).stdout
    expected = [values["p_values"]["x.1"], values["confidence_intervals"]["x.1"][0], "y ~ x.1"]
    assert printed.splitlines() == list(map(str, expected))


@pytest.mark.parametrize(
    ("path", "advice"), [("p_values.aera", "area"), ("slope", "no such value")]
)
def test_a_value_that_is_not_there_is_an_error(path, advice):
    done = command("fit", "rent", "rent ~ area + walk", "--print", path)
    assert (done.returncode, done.stdout, advice in done.stderr) == (1, "", True)


def test_predict_prints_a_line_for_each_point():
    model = pr.lm("dist ~ speed", pr.example("cars"))
    done = command(
        "predict", "cars", "--at", 10, 20, "--interval", "prediction", "--print", "upper"
    )
    assert list(map(float, done.stdout.split())) == [row[2] for row in model.interval([10, 20])]
    done = command("predict", "cars", "--inverse", 50, "--print", "x")
    assert float(done.stdout) == model.inverse_predict(50)[0]


def test_times_with_no_date_never_speak_of_1970():
    text = "t,free\n23:59:58,90\n23:59:59,81\n00:00:00,70\n00:00:01,61\n00:00:02,50\n"
    for words in (["fit"], ["fit", "--stream"], ["explain"]):
        shown = command(words[0], "-", *words[1:], input=text).stdout
        assert re.search(r"− 10·\(seconds from 23:59:58 to t\)", shown) and "1970" not in shown


def test_known_errors_and_statas_errors_reach_the_model():
    cars = pr.example("cars")
    for words, options in [
        (["--y-error", "sqrt(dist)"], {"y_error": "sqrt(dist)"}),
        (["--y-error", "2.5", "--stream"], {"y_error": 2.5}),
        (["--robust-kind", "HC1", "--robust"], {"robust": "HC1"}),
    ]:
        printed = command("fit", "cars", *words, "--print", "standard_errors.speed").stdout
        assert float(printed) == pr.lm("dist ~ speed", cars, **options).standard_errors["speed"]


def test_rows_are_the_same_in_batches_as_in_one_table(tmp_path):
    data = {"x": [k % 97 for k in range(20_000)], "y": [k * k % 101 / 4 for k in range(20_000)]}
    data["y"][8191:8194] = [None] * 3
    pr.Table(data).to_csv(path := tmp_path / "long.csv")
    whole = pr.lm("y ~ x", pr.read_csv(path), where="line < 16000").table().to_csv()
    words = "fit", path, "--where", "line < 16000", "--rows"
    command(*words, "--output", tmp_path / "rows.csv")
    assert command(*words).stdout == (tmp_path / "rows.csv").read_text() == whole
