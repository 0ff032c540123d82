import csv
import io
import json
import os
import signal
import subprocess
import sys

import pytest
from helpers import ROOT, run

import pureregress as pr
from pureregress.cli import main
from pureregress.document import progress

RENT, CARS = (str(ROOT / "docs" / "examples" / name) for name in ("rent.csv", "cars.csv"))


@pytest.fixture
def command(capsys):
    def call(*arguments):
        try:
            code = main(list(map(str, arguments)))
        except SystemExit as exit:
            code = exit.code
        return code, *capsys.readouterr()

    return call


def test_json_is_the_dict_of_the_model_and_warnings_go_to_stderr(command):
    code, out, err = command("fit", RENT, "--json", "rent ~ area")
    assert (code, json.loads(out)) == (0, pr.lm("rent ~ area", pr.read_csv(RENT)).to_dict())
    assert err == "warning: 2 rows were left out for a missing value in rent: lines 40 and 41.\n"


def test_two_columns_need_no_formula(command):
    result = json.loads(command("fit", CARS, "--degree", 2, "--json")[1])
    assert result["formula"] == "dist ~ speed + I(speed^2)"


def test_predictions_at_given_values(command):
    arguments = "rent ~ area + district", "--at", "Area=40", "area=50.5", "--at", "district=west"
    result = json.loads(
        command("predict", RENT, *arguments, "--interval", "confidence", "--json")[1]
    )
    expected = pr.lm(arguments[0], pr.read_csv(RENT)).interval(
        {"area": [40, 50.5], "district": "west"}, "confidence"
    )
    assert [(row["fit"], row["lower"], row["upper"]) for row in result["predictions"]] == expected


def test_a_date_can_be_predicted_at(command, tmp_path):
    (tmp_path / "days.csv").write_text("day,y\n2024-01-01,1\n2024-01-03,2\n2024-01-05,6\n")
    assert command("predict", tmp_path / "days.csv", "--at", "day=2024-01-03")[1].split()[-2:] == [
        "2024-01-03",
        "3",
    ]


def test_a_new_table_comes_back_with_its_cells_as_they_were(command, tmp_path):
    new = tmp_path / "new.csv"
    new.write_text('id,speed,note\n007,10.0,"a, b"\n008,,家\n', "utf-8")
    rows = list(csv.reader(io.StringIO(command("predict", CARS, "--new", new)[1])))
    expected = pr.lm("dist ~ speed", pr.read_csv(CARS)).predict(10)
    assert rows == [
        ["id", "speed", "note", "predicted dist"],
        ["007", "10.0", "a, b", repr(expected)],
        ["008", "", "家", ""],
    ]
    assert command("predict", CARS, "--new", new, "--output", new)[0] == 1


def test_a_plot_goes_to_a_file_but_never_over_the_input(command, tmp_path):
    data = tmp_path / "data.txt"
    data.write_text("x,y\n1,2\n2,3\n3,5\n")
    assert command("plot", data, "--kind", "residuals", "--output", tmp_path / "r.svg")[:2] == (
        0,
        "",
    )
    assert "<svg" in (tmp_path / "r.svg").read_text("utf-8")
    assert (command("plot", data, "--output", data)[0], data.read_text()[:3]) == (1, "x,y")


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["describe", CARS, "--json"], '"mean": 15.4'),
        (["explain", CARS, "--format", "markdown", "--at", 10], "interpolation"),
        (
            ["compare", CARS, "dist ~ speed", "dist ~ poly(speed, 2)", "--plot"],
            "F 2.29603 on 1 and 47",
        ),
        (
            ["plot", CARS, "--interval", "prediction", "--at", "speed=30", "--title", "Stopping"],
            "Stopping",
        ),
        (["predict", CARS, "--at", 10, "speed ～ dist"], "predicted speed"),
        (["--version"], pr.__version__),
        (["predict", "--help"], "examples:\n  pureregress predict"),
    ],
)
def test_each_command_runs(command, arguments, text):
    code, out, _ = command(*arguments)
    assert (code, text in out) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["fit", "absent.csv"], 1, "absent.csv: there is no such file"),
        (["fit", ROOT], 1, "cannot be read"),
        (["fit", RENT], 1, 'pureregress fit FILE "rent ~ area"'),
        (["fit", RENT, "rent ~ aera"], 1, 'Did you mean "area"'),
        (["fit", RENT, "rent ~ area + walk", "--degree", 2], 1, "one plain predictor"),
        (["fit", CARS, "--degree", 25], 1, "too few points"),
        (["fit", CARS, "--width", 3], 1, "width"),
        (["predict", CARS, "--at", "sped=3"], 1, "NAME is speed"),
        (["predict", CARS, "--at", "speed=fast"], 1, '--at: "fast"'),
        (["predict", RENT, "rent ~ area + walk", "--at", "area=3"], 1, "no value for walk"),
        (["predict", CARS, "--at", "10,20"], 1, "another decimal mark"),
        (["fit", CARS, "dist", "~", "speed"], 2, "formula in quotes"),
        (["predict", CARS], 2, "--at"),
        (["compare", CARS, "dist ~ speed"], 2, "two formulas"),
        (["fit", CARS, "--degree", "two"], 2, "--degree"),
        (["fly"], 2, "invalid choice"),
        ([], 2, "commands:"),
    ],
)
def test_bad_input_exits_1_and_bad_usage_2(command, arguments, code, message):
    result = command(*arguments)
    assert (result[:2], message in result[2]) == ((code, ""), True)


@pytest.mark.parametrize("name", ["fit", "explain"])
def test_output_is_ascii_on_request_or_where_it_must_be(name):
    asked, forced = run(name, CARS, "--ascii"), run(name, CARS, env={"PYTHONIOENCODING": "ascii"})
    assert (asked.returncode, asked.stdout.isascii(), asked.stdout) == (0, True, forced.stdout)
    assert "R^2" in asked.stdout
    assert "\\u" not in asked.stdout


@pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")
class TestProcess:
    def start(self, *arguments):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen(
            [sys.executable, "-m", "pureregress", *arguments],
            cwd=ROOT,
            # A job in the background ignores Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **pipes,
        )

    def test_a_closed_pipe_ends_quietly(self):
        with self.start("fit", "-") as process:
            process.stdout.close()
            process.stdin.write(b"x,y\n1,2\n2,3\n3,5\n")
            process.stdin.close()
            assert (process.stderr.read(), process.wait()) == (b"", 141)

    def test_ctrl_c_ends_quietly(self):
        with self.start("fit", "-") as process:
            process.stdin.write(b"1,2\n" * 100_000)  # More than a pipe holds, so it is being read.
            process.send_signal(signal.SIGINT)
            assert (process.communicate()[1], process.returncode) == (b"", 130)

    @pytest.mark.parametrize(
        ("formula", "cell"),
        [
            ("y ~ x", "1e99999999"),
            ("y ~ x", "1" * 10**7),
            ("y ~ id", "1"),
            ("y ~ factor(y) * factor(x)", "1"),
        ],
        ids=range(4),
    )
    def test_what_is_past_a_limit_is_refused_in_little_memory(self, formula, cell):
        import resource

        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))

        rows = "".join(f"n{k},{k % 401},{k % 409}\n" for k in range(50_000))
        done = run(
            "fit",
            "-",
            formula,
            input=f"id,x,y\n{rows}last,{cell},1\n",
            preexec_fn=cap if sys.platform == "linux" else None,
        )
        assert (done.returncode, done.stderr.count("\n"), "memory" in done.stderr) == (1, 1, False)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_long_work_shows_progress_on_a_terminal_and_then_clears_it(
    is_terminal, monkeypatch, capsys
):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    pr.lm("y ~ x", {"x": range(10_000), "y": [k % 7 for k in range(10_000)]})
    shown = capsys.readouterr().err
    assert ("Summing: 0%\r" in shown, shown.endswith(" \r")) == (is_terminal, is_terminal)


@pytest.mark.parametrize(
    ("cells", "at", "text"),
    [
        (["1000,5", "2000", "3000"], "1.500", "ambiguous"),
        (["1,5", "2", "3"], "2,000", "predicted y"),
        (["13/01/2024", "14/01/2024", "15/02/2024"], "01/02/2024", "predicted y"),
        (["2024-01-01T09:00+09:00", "2024-01-01T11:00Z"], "2024-01-01T10:00", "no time zone"),
    ],
)
def test_new_values_are_read_as_the_file_was(command, tmp_path, cells, at, text):
    (tmp_path / "old.csv").write_text(
        "x;y\n" + "".join(f"{x};{k * k}\n" for k, x in enumerate(cells))
    )
    _, out, err = command("predict", tmp_path / "old.csv", "--at", at)
    assert (text in out + err, "extrapolation" in err) == (True, False)
