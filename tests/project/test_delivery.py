"""The main job runs from a wheel, from a git URL, and from one file on a locked-down machine."""

import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from helpers import ROOT, command, run

JOB = "fit", ROOT / "docs" / "examples" / "rent.csv", "rent ~ poly(area, 2)"
ISOLATED = sys.executable, "-I", "-S", "-X", "utf8"


def install(source, folder):
    offline = "--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-compile"
    pip = sys.executable, "-m", "pip", "install", *offline
    subprocess.run([*pip, source, "--target", folder / "site"], check=True)


@pytest.fixture(autouse=True)
def one_screen_for_every_process(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")


def assert_runs_the_job(python, folder, **options):
    done = run(*JOB, python=python, cwd=folder, **options)
    assert (done.returncode, done.stdout) == (0, command(*JOB).stdout)


def assert_installed(folder):
    assert (folder / "site" / "pureregress" / "py.typed").exists()
    script = sys.executable, "-S", folder / "site" / "bin" / "pureregress"
    assert_runs_the_job(script, folder, env={"PYTHONPATH": str(folder / "site")})


def names_in(archive):
    with zipfile.ZipFile(archive) as zipped:
        return set(zipped.namelist())


def test_from_a_wheel_which_holds_what_the_single_file_holds(zipapp, tmp_path):
    pytest.importorskip("hatchling")
    # What pip would call, without the start of a second pip.
    hatchling = sys.executable, "-m", "hatchling", "build", "--target", "wheel"
    subprocess.run([*hatchling, "--directory", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    install(wheel, tmp_path)
    assert_installed(tmp_path)
    needed = {name for name in names_in(wheel) if not re.search(r"\.dist-info/|py\.typed", name)}
    assert needed <= names_in(zipapp)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_from_a_git_url(tmp_path):
    pytest.importorskip("hatchling")
    clone = tmp_path / "clone"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests"))
    identity = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        subprocess.run(["git", *identity, *step], cwd=clone, check=True, capture_output=True)
    install(f"git+{clone.as_uri()}", tmp_path)
    assert_installed(tmp_path)


def build(path):
    subprocess.run([*ISOLATED, "-B", ROOT / "tools" / "build_zipapp.py", path], check=True)
    return path


@pytest.fixture(scope="module")
def zipapp(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locked")
    path = build(folder / "pureregress.pyz")
    folder.chmod(0o555)
    yield path
    folder.chmod(0o755)


def test_the_single_file_is_small_and_reproducible(zipapp, tmp_path):
    assert zipapp.stat().st_size < 2_000_000
    assert zipapp.read_bytes() == build(tmp_path / "again.pyz").read_bytes()


def test_the_single_file_is_the_whole_command(zipapp):
    assert_runs_the_job([*ISOLATED, zipapp], zipapp.parent)
    assert "<svg" in run("plot", *JOB[1:], "--renderer", "svg", python=[*ISOLATED, zipapp]).stdout
    assert run("fit", "absent.csv", python=[*ISOLATED, zipapp]).returncode == 1


WHERE_FROM = """
import sys
sys.path.insert(0, sys.argv[1])
import pureregress
print(pureregress.__file__.rpartition(".")[2], len(pureregress.example("cars")))
"""


def test_the_single_file_runs_its_bytecode_and_on_another_python_its_source(zipapp, tmp_path):
    foreign = tmp_path / "foreign.pyz"
    with zipfile.ZipFile(zipapp) as ours, zipfile.ZipFile(foreign, "w") as theirs:
        for name in ours.namelist():
            content = ours.read(name)
            if name.endswith(".pyc"):
                content = b"\0\0" + content[2:]  # The first bytes say which Python it is for.
            theirs.writestr(name, content)
    assert run(zipapp, python=[*ISOLATED, "-c", WHERE_FROM]).stdout == "pyc 50\n"
    assert run(foreign, python=[*ISOLATED, "-c", WHERE_FROM]).stdout == "py 50\n"


AUDITED = """
import os, sys
sys.path.insert(0, sys.argv[1])

def report(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT)
    others = "socket.", "subprocess.", "os.exec", "os.fork", "os.posix_spawn", "os.system"
    if writes or event.startswith(others):
        print("AUDIT", event, file=sys.stderr)

sys.addaudithook(report)
from pureregress.cli import main
sys.exit(main(sys.argv[2:]))
"""


def test_a_fit_opens_no_socket_starts_no_process_and_writes_no_file(zipapp, tmp_path):
    audited = [*ISOLATED, "-c", AUDITED, zipapp]
    done = run(*JOB, python=audited, cwd=zipapp.parent)
    assert (done.returncode, "AUDIT" in done.stderr) == (0, False)
    writing = run("plot", *JOB[1:], "--output", tmp_path / "fit.svg", python=audited)
    assert "AUDIT open" in writing.stderr


def test_the_package_alone_gives_everything_but_the_plots(tmp_path):
    shutil.copytree(ROOT / "pureregress", tmp_path / "pureregress")
    alone = {"python": [sys.executable, "-S", "-m", "pureregress"], "env": {"PYTHONPATH": ""}}
    for words, answer in [("fit", "3.93241"), ("check", "Shapiro"), ("explain", "The slope")]:
        done = run(words, "cars", cwd=tmp_path, **alone)
        assert (done.returncode, answer in done.stdout, "renderers/" in done.stdout) == (0, 1, 1)
    done = run("plot", "cars", "--output", "fit.svg", cwd=tmp_path, **alone)
    assert (done.returncode, "renderers/" in done.stderr) == (1, True)
