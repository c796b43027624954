#!/bin/bash
# What each pass saves: the instructions, calls and allocations that run without it, and the code's size.
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"

COLUMNS_MEASURED=without,instructions,calls,allocations,code_bytes
readonly LIBRARIES=${JAVA_LIBRARIES:-/usr/share/java}

# count JAR ARGUMENT
count() {
    "$JAVA" -cp "$BUILD/tools/bench-tools.jar:$LIBRARIES/asm.jar:$LIBRARIES/asm-tree.jar" \
        CountInstructions "$@" 2>&1 >/dev/null | tail -n 1 | grep -E '^[0-9]+,'
}

measure_one() {
    local pass passes counts argument
    argument=$(about "$1" interpreter_argument)
    passes=$({ "$tool" apply "$2" -o "$3/out.jar" --disable-pass none 2>&1 || true; } |
        sed -n 's/,//g; s/.*the passes are //p' | grep .)
    inline_learn profile "$2" --target interpreter -o "$3/profile.csv" -- "$argument" >"$3/profile.json"
    for pass in '' $passes; do
        inline_learn apply "$2" -o "$3/out.jar" --whole-program --target interpreter \
            --profile "$3/profile.csv" ${pass:+--disable-pass "$pass"} >"$3/out.json"
        counts=$(count "$3/out.jar" "$argument")
        echo "${pass:-nothing},$counts,$(cells "$3/out.json" .code_bytes_out)"
    done
    counts=$(count "$2" "$argument")
    echo "inline-learn,$counts,$(cells "$3/out.json" .code_bytes_in)"
}

measure_all "$REAL_PROGRAMS"
echo 'Mean percent more instructions, calls, allocations and bytes without each pass:'
# shellcheck disable=SC2016 # The variables are jq's.
figure 'group_by(.program) | map((.[] | select(.without == "nothing")) as $all | .[] | . as $row
        | {without, more: [("instructions", "calls", "allocations", "code_bytes") | $row[.] / $all[.] - 1]})
    | group_by(.without)[] | select(.[0].without != "nothing")
    | "  \(.[0].without) \(map(.more) | transpose | map(add / length * 10000 | round / 100) | join(" "))"'
finish
