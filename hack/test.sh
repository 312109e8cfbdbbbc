#!/usr/bin/env bash
# Runs the tests of some packages, and ends with what was skipped, which go test alone would hide.
set -euo pipefail
cd "$(dirname "$0")/.."

log=.tools/test.log
status=0
# Some tests build programs, or run Kettle, which the test cache cannot see.
go test -count=1 -timeout=40m -v "$@" 2>&1 | tee "$log" | { grep --line-buffered -E '^(ok|FAIL)\s' || true; } || status=$?
if [[ $status != 0 ]]; then
  grep -vE '^\s*(=== |--- PASS|\?\s)' "$log" | tail -n 400
  echo "The whole output is in $log."
fi

count() { grep -cE "^\s*--- $1: " "$log" || true; }
sed -nE 's/^\s*--- SKIP: (\S+).*/skipped: \1/p' "$log" | awk 'NR <= 40; NR == 41 { print "skipped: and more" }'
if [[ -z ${PDI_HOME:-} ]]; then
  echo "NOT TESTED ON REAL KETTLE: set PDI_HOME to a Pentaho Data Integration 9.4 folder to run those tests."
fi
echo "$(count PASS) passed, $(count FAIL) failed, $(count SKIP) skipped"
exit $status
