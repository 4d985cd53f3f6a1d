#!/usr/bin/env bash
# Lints all the JavaScript, runs the browser tests whose file names match, and ends with a count.
# usage: [SUITE=page] scripts/test_web.sh [PATTERN]
set -uo pipefail
cd "$(dirname "$0")/.." || exit

passed=0 failed=0
check() {
    echo "-- $*"
    if "node_modules/.bin/$1" "${@:2}"; then ((++passed)); else ((++failed)); fi
}

if (($# == 0)); then
    check eslint --max-warnings 0 .
    check tsc --checkJs -p tsconfig.json
fi

report=build/web-results.tap
rm -f $report
node --test --test-reporter=spec --test-reporter-destination=stdout \
    --test-reporter=tap --test-reporter-destination=$report "tests/${SUITE:-web}"/*"${1:-}"*.test.js
status=$?
count() { awk -v word="$1" '$1 == "#" && $2 == word { n = $3 } END { print n + 0 }' $report; }
passed=$((passed + $(count pass))) failed=$((failed + $(count fail) + $(count cancelled)))
((status == 0 || failed > 0)) || failed=1
skipped=$(count skipped)
((skipped)) || skipped=
echo "$passed passed, $failed failed${skipped:+, $skipped skipped}"
((failed == 0))
