#!/usr/bin/env bash
# Runs tools/mutation.py at low priority, in an environment that is made on first use.
set -euo pipefail
cd "$(dirname "$0")/.."
[ -d .venv-mutation ] || python3 -m venv .venv-mutation
[ -x .venv-mutation/bin/mutmut ] ||
  .venv-mutation/bin/pip install -q mutmut==2.5.1 pytest hypothesis mpmath pandas
exec nice .venv-mutation/bin/python tools/mutation.py "$@"
