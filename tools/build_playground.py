"""Build the playground: one page that holds Python and the package, and so loads nothing.

python3 tools/build_playground.py pureregress.html

It needs npm, to fetch the Pyodide that docs/playground/package-lock.json pins.
"""

import argparse
import base64
import gzip
import hashlib
import html
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from build_zipapp import ROOT, archive, sources, write

SOURCE = ROOT / "docs" / "playground"
PYODIDE_FILES = [
    "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip",
]  # fmt: skip


def in_base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def pyodide() -> dict[str, bytes]:
    pin = json.loads(text_of("package-lock.json"))["packages"]["node_modules/pyodide"]
    npm, package = shutil.which("npm"), f"pyodide@{pin['version']}"
    if not npm:
        sys.exit("npm is needed, to fetch Pyodide. It comes with Node.js.")
    with tempfile.TemporaryDirectory() as folder:
        command = [npm, "pack", "--loglevel=error", "--prefer-offline", package]
        if subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL).returncode:
            sys.exit(f"npm could not fetch {package}. The first build needs the network.")
        content = next(Path(folder).iterdir()).read_bytes()
    if f"sha512-{in_base64(hashlib.sha512(content).digest())}" != pin["integrity"]:
        sys.exit(f"The {package} that npm fetched is not the one in package-lock.json.")
    with tarfile.open(fileobj=io.BytesIO(content)) as tar:
        return {name: tar.extractfile(f"package/{name}").read() for name in PYODIDE_FILES}


def text_of(name: str) -> str:
    return (SOURCE / name).read_text("utf-8")


def page() -> str:
    own = {path.name: text_of(path.name).encode() for path in SOURCE.glob("*.py")}
    files = {**pyodide(), "pureregress.zip": archive({**sources(), **own})}
    packed = {name: in_base64(gzip.compress(content, mtime=0)) for name, content in files.items()}
    script = text_of("page.js")
    parts = {
        "style": text_of("style.css"),
        "script": script,
        # The page's policy lets no other script run in it.
        "hash": f"sha256-{in_base64(hashlib.sha256(script.encode()).digest())}",
        "files": json.dumps({"worker": in_base64(text_of("worker.js").encode()), **packed}),
        "licences": html.escape(
            f"pureregress: {text_of('../../LICENSE')}\n\n{text_of('licences.txt')}"
        ),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], text_of("index.html"))


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the playground as one page.")
    parser.add_argument("out", type=Path, help="such as pureregress.html")
    write(parser.parse_args().out, page().encode())


if __name__ == "__main__":
    main()
