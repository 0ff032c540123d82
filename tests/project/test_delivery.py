"""The main job runs from a wheel, from a git URL, and from one file on a locked-down machine."""

import shutil
import subprocess
import sys

import pytest
from helpers import ROOT, run

JOB = "fit", ROOT / "docs" / "examples" / "rent.csv", "rent ~ poly(area, 2)"
ISOLATED = sys.executable, "-I", "-S", "-X", "utf8"


def pip(*arguments):
    pytest.importorskip("hatchling")
    offline = "--quiet", "--no-deps", "--no-index", "--no-build-isolation"
    subprocess.run([sys.executable, "-m", "pip", *arguments, *offline], check=True)


def assert_runs_the_job(python, folder, **options):
    done = run(*JOB, python=python, cwd=folder, **options)
    assert (done.returncode, done.stdout) == (0, run(*JOB).stdout)


def assert_installed(folder):
    assert (folder / "site" / "pureregress" / "py.typed").exists()
    script = sys.executable, "-S", folder / "site" / "bin" / "pureregress"
    assert_runs_the_job(script, folder, env={"PYTHONPATH": str(folder / "site")})


def test_from_a_wheel(tmp_path):
    pip("wheel", ROOT, "--wheel-dir", tmp_path)
    pip("install", *tmp_path.glob("*.whl"), "--target", tmp_path / "site")
    assert_installed(tmp_path)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_from_a_git_url(tmp_path):
    clone = tmp_path / "clone"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests"))
    identity = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        subprocess.run(["git", *identity, *step], cwd=clone, check=True, capture_output=True)
    pip("install", f"git+{clone.as_uri()}", "--target", tmp_path / "site")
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
    assert zipapp.stat().st_size < 300_000
    assert zipapp.read_bytes() == build(tmp_path / "again.pyz").read_bytes()


def test_the_single_file_is_the_whole_command(zipapp):
    assert_runs_the_job([*ISOLATED, zipapp], zipapp.parent)
    assert "<svg" in run("plot", *JOB[1:], "--renderer", "svg", python=[*ISOLATED, zipapp]).stdout
    assert run("fit", "absent.csv", python=[*ISOLATED, zipapp]).returncode == 1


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
