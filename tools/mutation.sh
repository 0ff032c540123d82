#!/usr/bin/env bash
# Mutates the numeric modules, or those that are named, and prints each mutant that the tests miss.
#
#     pip install ".[test]" numpy mutmut==2.5.1
#     tools/mutation.sh [pureregress/basics.py ...]
#
# mutmut edits files in place, so each module gets a copy of the project.
set -euo pipefail
cd "$(dirname "$0")/.."
(($#)) || set -- pureregress/models/{wide,solution,diagnostics,inference,orthogonal,rows,sums,elimination,rank}.py \
  pureregress/arithmetic/{distributions,conversion,column,exact}.py pureregress/{basics,normal_equations}.py

mutate() {
  copy=$(mktemp -d)
  cp -r pureregress renderers tests tools docs pyproject.toml "$copy" && cd "$copy"
  # Each module meets the tests that are about it, with the likeliest to fail first.
  models=$(echo tests/models/test_{against_r,model,hard_cases,comparison,wide,streaming}.py)
  case $1 in
    */distributions.py) tests=tests/arithmetic/test_distributions.py ;;
    */wide.py) tests=tests/models/test_wide.py ;;
    */models/*) tests="$models tests/test_oracle.py tests/reports/test_working.py" ;;
    *) tests="tests/arithmetic/test_numbers_in.py tests/test_oracle.py tests/models/test_against_r.py" ;;
  esac
  # mutmut counts only exit code 1 as a kill, and not a syntax error or an endless loop.
  echo "ulimit -t 30; ulimit -v 2000000; python -m pytest -x -q --assert=plain --tb=no $1 $tests \
    -k 'not (streamed_file or too_late or latex)' || exit 1" >runner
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
