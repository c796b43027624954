#!/bin/bash
# Start-up with the built-in plan model, on the real programs that took no part in making it.
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"

REAL_PROGRAMS="$(further fitted)$(further held-out)"
ROUNDS=${ROUNDS:-30}
SETTINGS=$ROUNDS
COLUMNS_MEASURED=c2_off,against,speedup,low,high

measure_one() {
    local argument rival
    local -A flags=([null_plan]=-XX:+TieredCompilation [c1_only]=-XX:TieredStopAtLevel=1)
    argument=$(about "$1" jit_argument)
    inline_learn profile "$2" -o "$3/profile.csv" -- $((argument / 2)) >/dev/null
    inline_learn apply "$2" --profile "$3/profile.csv" -o "$3/null.jar" >/dev/null
    inline_learn apply "$2" --profile "$3/profile.csv" --plans builtin -o "$3/planned.jar" >"$3/apply.json"
    for rival in null_plan c1_only; do
        inline_learn compare "$3/null.jar" "$3/planned.jar" --runs "$ROUNDS" --jvm-arg-a "${flags[$rival]}" \
            --jvm-arg-b "@$(realpath "$3/planned.jar.jvmargs")" -- "$argument" >"$3/$rival.json"
        echo "$(cells "$3/apply.json" .c2_off),$rival,$(cells "$3/$rival.json" '.speedup, .ci95[]')"
    done
}

measure_all "$REAL_PROGRAMS"
judge Start-up 'map(select(.against == "null_plan") | .speedup | log) | add / length | exp' '>= 1.12'
finish
