"""Build the whole program as one file, the same byte for byte from the same source and Python.

python3 tools/build_zipapp.py pureregress.pyz

Python cannot keep bytecode for what it finds in a zip file, and compiling on every run would take
longer than a small fit. So each source has its .pyc beside it. Another version of Python passes
over the .pyc, and uses the source.
"""

import argparse
import io
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ROOT / "pureregress", ROOT / "renderers" / "pureregress_renderers"
# The entry point that `zipapp -m` writes would lose the exit code.
MAIN = b"import sys\n\nfrom pureregress.cli import main\n\nsys.exit(main())\n"


def sources() -> dict[str, bytes]:
    files = {"__main__.py": MAIN, "LICENSE": (ROOT / "LICENSE").read_bytes()}
    for package in PACKAGES:
        for path in [*package.rglob("*.py"), *package.rglob("*.csv")]:
            files[path.relative_to(package.parent).as_posix()] = path.read_bytes()
    return {name: content.replace(b"\r\n", b"\n") for name, content in files.items()}


def bytecode(files: dict[str, bytes]) -> dict[str, bytes]:
    """The .pyc of each source, with no trace of when or where it was made."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        options = ["-q", "-b", "-o0", "-d", "pureregress.pyz", "--invalidation-mode=unchecked-hash"]
        # In a process of its own, because before Python 3.11 the bytes depend on the hash seed.
        subprocess.run(
            [sys.executable, "-m", "compileall", *options, folder],
            env={**os.environ, "PYTHONHASHSEED": "0"},
            check=True,
        )
        compiled = Path(folder).rglob("*.pyc")
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in compiled}


def archive(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    content.write(b"#!/usr/bin/env python3\n")
    with zipfile.ZipFile(content, "w") as zipped:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            zipped.writestr(entry, files[name], zipfile.ZIP_DEFLATED, 9)
    return content.getvalue()


def write(out: Path, content: bytes) -> None:
    """Write the file as the package does, or stop with the reason why it cannot be written."""
    sys.path.insert(0, str(ROOT))
    from pureregress import RegressionError
    from pureregress.tables.saving import save

    try:
        save(out, content)
    except RegressionError as error:
        sys.exit(str(error))


def main() -> None:
    parser = argparse.ArgumentParser(description="Build pureregress as one file.")
    parser.add_argument("out", type=Path, help="such as pureregress.pyz")
    out = parser.parse_args().out
    files = sources()
    write(out, archive({**files, **bytecode(files)}))
    out.chmod(0o755)


if __name__ == "__main__":
    main()
