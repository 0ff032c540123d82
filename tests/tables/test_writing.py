"""CSV, files and streams: written in full or with an error, and never at the cost of the data."""

import errno
import io
import json
import os
import subprocess
import sys
from argparse import Namespace

import pytest
from helpers import ROOT, command, table

import pureregress as pr
from pureregress import cli
from pureregress.cli.output import deliver

CARS = ROOT / "docs" / "examples" / "cars.csv"
RENT = ROOT / "docs" / "examples" / "rent.csv"
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell and its devices")


@pytest.fixture
def flats():
    return table("area,ward,rent\n40,east,900\n50.50,west,\n60,east,1300\n")


def shell(line, folder):
    """A shell's line, in which `pr` is the command."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "CARS": str(CARS), "RENT": str(RENT)}
    script = f'pr() {{ "{sys.executable}" -m pureregress "$@"; }}; {line}'
    return subprocess.run(
        ["sh", "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )


def test_cells_go_back_as_they_were_and_new_ones_match():
    read = table('"";id;x\n"a";007;1,50\n"b";"p;q";NA\n')
    read["new"] = [0.25, None]
    assert read.to_csv() == ';id;x;new\na;007;1,50;0,25\nb;"p;q";NA;\n'


def test_new_text_cannot_become_a_spreadsheet_formula():
    assert pr.Table({"=a": ["=1+1", "-5", "@x"]}).to_csv() == "'=a\n'=1+1\n-5\n'@x\n"


def test_a_space_that_keeps_a_cell_from_being_a_formula_is_kept():
    assert table("x,note\n1, =1+1\n2,b\n").to_csv() == "x,note\n1, =1+1\n2,b\n"
    assert table("x  note\n1  =1+1\n2  b\n").to_csv() == "x,note\n1,'=1+1\n2,b\n"


@pytest.mark.parametrize(
    ("text", "encoding", "option"),
    [
        ("speed,名\n10,豚\n", "utf-8", None),
        ("\ufeffspeed,名\n10,豚\n", "utf-8", None),
        ("\ufeffspeed,名\n10,豚\n", "utf-8", "utf-8-sig"),
        ("speed,名\n10,豚\n", "cp932", "cp932"),
        ("sep=;\nspeed;é;é\n10;µ;1,5\n", "cp1252", "cp1252"),
        ("\ufeffspeed\t名\n10\t豚\n", "utf-16-le", "utf-16"),
        ("\ufeffspeed\t名\n10\t豚\n", "utf-16-be", "utf-16"),
    ],
)
def test_a_file_is_written_back_byte_for_byte(tmp_path, text, encoding, option):
    source, copy = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_bytes(text.encode(encoding))
    pr.Table(pr.read_csv(source, encoding=option))[:].to_csv(copy)
    assert copy.read_bytes() == source.read_bytes()


def test_predictions_keep_the_encoding_in_a_file_and_are_utf8_in_a_pipe(tmp_path):
    new, out = tmp_path / "new.csv", tmp_path / "out.csv"
    new.write_bytes("speed,名\n10,豚\n".encode("cp932"))
    words = "predict", CARS, "--new", new, "--encoding", "cp932"
    command(*words, "--output", out)
    assert out.read_bytes().decode("cp932") == command(*words).stdout
    assert "10,豚," in out.read_text("cp932")


def test_text_that_the_encoding_lacks_is_not_lost(tmp_path):
    read = pr.read_csv(io.BytesIO("x,é\n1,2\n".encode("cp1252")), encoding="cp1252")
    read["豚"] = [3]
    with pytest.warns(pr.RegressionWarning, match='UTF-8, because cp1252 has no "豚"'):
        read.to_csv(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == "x,é,豚\n1,2,3\n".encode("utf-8-sig")


def test_the_input_is_never_overwritten(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("x,y\n1,2\n")
    os.link(path, tmp_path / "twin.csv")
    for target in (path, tmp_path / "twin.csv"):
        for changed in (pr.read_csv(path).center(), pr.Table(pr.read_csv(path))[[True]]):
            with pytest.raises(pr.RegressionError, match="the file the data came from"):
                changed.to_csv(target)
    assert path.read_text() == "x,y\n1,2\n"


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, flats, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "out.csv"
    flats.to_csv(path)
    monkeypatch.setattr(os, "replace", fail)
    with pytest.raises(pr.RegressionError, match="No space left"):
        flats[:1].to_csv(path)
    assert (list(tmp_path.iterdir()), len(pr.read_csv(path))) == ([path], 3)


def test_a_read_only_file_is_not_replaced(tmp_path, flats):
    path = tmp_path / "kept.csv"
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(pr.RegressionError, match="read-only"):
        flats.to_csv(path)
    assert path.read_text() == "old"


def test_a_file_that_excel_holds_open_gets_advice_to_close_it(tmp_path, flats, monkeypatch):
    def locked(draft, target):
        raise PermissionError(errno.EACCES, "Access is denied", draft, None, target)

    monkeypatch.setattr(os, "replace", locked)
    with pytest.raises(pr.RegressionError, match=r"open in Excel.*close it") as caught:
        flats.to_csv(tmp_path / "open.csv")
    assert "folder" not in str(caught.value).partition("open.csv")[2]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent/a.csv", "no such folder"),
        (".", "is a folder"),
        ("new/", "not the name of a file"),
        ("", "not the name of a file"),
        ("a.xlsx", "End the name with .csv"),
        (io.StringIO(), "not this StringIO"),
    ],
)
def test_a_name_that_cannot_be_written_gets_its_own_advice(
    tmp_path, monkeypatch, flats, name, message
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(pr.RegressionError, match=message):
        flats.to_csv(name)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("encoding", ["cp1252", "cp932", "ascii"])
def test_a_document_is_utf8_whatever_the_stream_and_follows_what_was_printed(monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    print("first", end=" ")
    deliver(Namespace(), "Σ 豚\n")
    assert sys.stdout.buffer.getvalue().decode() == "first Σ 豚\n"


@pytest.mark.parametrize(
    "words",
    [
        ["plot", "--renderer", "svg"],
        ["explain", "--format", "markdown"],
        ["explain", "--format", "latex"],
    ],
    ids=" ".join,
)
def test_each_document_is_the_same_bytes_in_an_old_code_page(monkeypatch, tmp_path, words):
    path = tmp_path / "data.csv"
    path.write_text("é,豚\n1,2\n2,3\n3,7\n", "utf-8")
    expected = command(*words, path).stdout
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert cli.main([*words, str(path)]) == 0
    assert sys.stdout.buffer.getvalue().decode() == expected


def test_a_terminal_is_sent_no_control_character_and_no_picture(monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    deliver(Namespace(), b"a\x1b[31m\tb\n")
    assert capsys.readouterr().out == "a\\x1b[31m\tb\n"
    with pytest.raises(pr.RegressionError, match="--output"):
        deliver(Namespace(), b"\x89PNG")


def test_the_json_of_many_predictions_keeps_each_beside_its_row():
    speeds = [str(4 + k % 20) if k % 7 else "NA" for k in range(9000)]
    done = command("predict", CARS, "--new", "-", "--json", input="\n".join(["speed", *speeds]))
    model = pr.lm("dist ~ speed", pr.read_csv(CARS))
    fits = {str(speed): model.predict(speed) for speed in range(4, 24)}
    rows = [{"at": {"speed": speed}, "fit": fits.get(speed)} for speed in speeds]
    assert json.loads(done.stdout) == {"response": "dist", "interval": None, "predictions": rows}


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (OverflowError(), 1, "beyond the range of a float"),
        (MemoryError(), 1, "does not fit in memory"),
        (KeyError("\x1b[31m"), 70, "a fault in pureregress"),
    ],
)
def test_whatever_goes_wrong_there_is_one_line_and_no_traceback(monkeypatch, error, code, message):
    def fail(_):
        raise error

    monkeypatch.setattr("pureregress.cli.arguments.run_command", fail)
    done = command("fit", CARS)
    assert (done.returncode, done.stderr.count("\n"), message in done.stderr) == (code, 1, True)


@posix
def test_output_to_a_stream_that_the_shell_opened_is_appended(tmp_path):
    (tmp_path / "log").write_text("before\n")
    (tmp_path / "link").symlink_to("/dev/fd/3")
    predict = 'pr predict "$CARS" --at 10 --output'
    shell(f"{predict} /dev/stdout >> log; {predict} link 3>> log", tmp_path)
    log = (tmp_path / "log").read_text()
    assert (log.split()[0], log.count("predicted dist")) == ("before", 2)


@posix
def test_the_file_behind_standard_input_is_not_replaced(tmp_path):
    (tmp_path / "new.csv").write_text("speed\n10\n")
    done = shell('pr predict "$CARS" --new - --output new.csv < new.csv', tmp_path)
    assert (done.returncode, (tmp_path / "new.csv").read_text()) == (1, "speed\n10\n")


@posix
@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("ulimit -f 8; {predict} > out.csv; echo $? >&2", "1"),
        ("({predict}; echo $? >&2) | head -c 10", "141"),
        ("{predict} >&-; echo $? >&2", "1"),
    ],
)
def test_output_that_is_cut_short_is_never_a_success(tmp_path, line, code):
    (tmp_path / "new.csv").write_text("speed\n" + "10\n" * 9000)
    predict = 'pr predict "$CARS" --new new.csv'
    done = shell("export PYTHONUNBUFFERED=1; " + line.format(predict=predict), tmp_path)
    assert (done.stderr.split()[-1], "Traceback" in done.stderr) == (code, False)


@posix
def test_a_log_of_both_streams_has_each_warning_once(tmp_path):
    done = shell('pr fit "$RENT" "rent ~ area" --no-plot 2>&1', tmp_path)
    assert done.stdout.count("2 rows were left out") == 1


@pytest.mark.parametrize(
    "words",
    [
        ["fit", "--no-plot"],
        ["fit", "--no-plot", "--ascii"],
        ["fit", "--json"],
        ["explain", "--at", "x=99", "z=198"],
        ["explain", "--format", "markdown"],
        ["predict", "--at", "x=99", "z=198"],
        ["plot"],
    ],
    ids=" ".join,
)
def test_a_terminal_shows_each_warning_once(monkeypatch, tmp_path, words):
    class Terminal(io.TextIOWrapper):
        def isatty(self):
            return True

    path = tmp_path / "tied.csv"
    path.write_text("x,z,y\n1,2,2\n2,4,\n3,6,7\n4,8,6\n5,10,11\n")
    terminal = Terminal(io.BytesIO(), "utf-8", write_through=True)
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.setattr(sys, "stderr", terminal)
    assert cli.main([words[0], str(path), "y ~ x + z", *words[1:]]) == 0
    screen = " ".join(terminal.buffer.getvalue().decode().split())
    assert screen.count("for a missing value") == screen.count("adds nothing new") == 1
    assert screen.count("x = 99 is outside the range") == ("--at" in words)
