#!/bin/bash
# Runs every test_* function of the given files or folders, JOBS at a time, and records TAP.
# Each test has a shell and an empty folder of its own; tests/e2e/lib.sh says what it may use.
# OUT.tap.seconds shows where the time went.
#
# usage: [BUILD=build] [ONLY=REGEX] run-e2e-tests.sh OUT.tap FILE_OR_FOLDER...
set -euo pipefail

ROOT=$(realpath "$(dirname "$0")/..")
BUILD=$(realpath "${BUILD:-$ROOT/build}")
export ROOT BUILD
# Only ends a hang: no test is judged by its speed.
readonly TEST_TIMEOUT=${TEST_TIMEOUT:-600}
readonly SKIPPED=77

results=$1
shift
mkdir -p "$(dirname "$results")"
: >"$results"
: >"$results.seconds"
scratch=$(mktemp -d)
trap 'stop_tests; rm -rf "$scratch"' EXIT

stop_tests() {
    local pid
    for pid in $(jobs -p); do
        kill "$pid" 2>/dev/null || true
    done
    wait
}

# in_test_shell FILE COMMAND...: runs a command after loading the library and a test file.
# `timeout` gives the test a process group, and passes signals on to all of it.
in_test_shell() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    exec timeout --kill-after 10 "$TEST_TIMEOUT" env --default-signal=INT,QUIT \
        bash -c 'source "$ROOT/tests/e2e/lib.sh"; source "$0"; "$@"' "$@" </dev/null
}

run_test() {
    local file=$1 function=$2 name folder status=0 started=$SECONDS
    name="$(basename "$file" .sh): ${function#test_}"
    folder=$(mktemp -d -p "$scratch")
    (cd "$folder" && in_test_shell "$file" "$function") >"$folder.log" 2>&1 &
    trap 'kill $! 2>/dev/null; exit 1' TERM
    wait $! || status=$?
    case $status in
    0) echo "ok - $name" ;;
    "$SKIPPED") echo "ok - $name # SKIP $(tail -n 1 "$folder.log")" ;;
    *) echo "not ok - $name (status $status)" && tail -n 40 "$folder.log" | sed 's/^/#   /' ;;
    esac >"$folder.tap"
    tee -a "$results" <"$folder.tap"
    echo "$((SECONDS - started)) $name" >>"$results.seconds"
    rm -rf "$folder"
}

files=$(find "$@" -name '*.sh' ! -name lib.sh ! -name '*.lib.sh' -exec realpath {} + | sort)
while read -r file; do
    if ! functions=$(in_test_shell "$file" compgen -A function test_); then
        echo "not ok - $file does not load, or has no test_* function" | tee -a "$results"
        continue
    fi
    for function in $functions; do
        [[ $function =~ ${ONLY:-.} ]] || continue
        while (($(jobs -pr | wc -l) >= ${JOBS:-1})); do
            wait -n || true
        done
        run_test "$file" "$function" &
    done
done <<<"$files"
wait
"$ROOT/scripts/count-results.sh" "$results"
