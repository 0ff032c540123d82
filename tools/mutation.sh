#!/usr/bin/env bash
# Mutates the engine, or the modules that are named, and prints each mutant that the tests miss.
#
#     pip install ".[test]" numpy mutmut==2.5.1
#     tools/mutation.sh [pureregress/core.py ...]
#
# mutmut edits files in place, so each module gets a copy of the project.
set -euo pipefail
cd "$(dirname "$0")/.."
(($#)) || set -- pureregress/core.py pureregress/engine/[a-z]*.py

mutate() {
  copy=$(mktemp -d)
  cp -r pureregress renderers tests tools docs pyproject.toml "$copy" && cd "$copy"
  # The quickest tests that are likely to fail come first.
  tests=$(echo tests/test_core.py tests/engine/test_*.py \
    tests/models/test_{against_r,against_r_packages,hard_cases,model,statements,oracle}.py)
  # mutmut counts only exit code 1 as a kill, and not a syntax error or an endless loop.
  echo "ulimit -t 30; ulimit -v 2000000; python -m pytest -x -q --assert=plain --tb=no $1 $tests \
    || exit 1" >runner
  HYPOTHESIS_PROFILE=mutation PYTHONDONTWRITEBYTECODE=1 OPENBLAS_NUM_THREADS=1 mutmut run \
    --paths-to-mutate "$1" --disable-mutation-types string,fstring --simple-output \
    --runner "bash runner" >log 2>&1 || true
  for id in $(mutmut result-ids survived); do mutmut show "$id" | grep '^[-+@]'; done >missed
  echo "$1: $(mutmut result-ids survived | wc -w) of $(for status in killed timeout suspicious survived; do
    mutmut result-ids $status; done | wc -w) survived" | cat missed -
  rm -rf "$copy"
}
export -f mutate
printf '%s\n' "$@" | xargs -P "$(nproc)" -I {} bash -c 'mutate {}'
