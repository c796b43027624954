#!/bin/bash
# What 100 trials of whole-program training gain in the interpreter.
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"

TRIALS=${TRIALS:-100}
SETTINGS=$TRIALS
COLUMNS_MEASURED=argument,trials,trials_failed,speedup,low,high,verdict

measure_one() {
    local argument
    argument=$(about "$1" interpreter_argument)
    inline_learn train "$2" -o "$3/train" --whole-program --target interpreter --trials "$TRIALS" \
        -- "$argument" >"$3/train.json"
    cells "$3/train.json" "$argument, .trials, .trials_failed, .speedup, .ci95[0], .ci95[1],
        .verdict"
}

measure_all "$REAL_PROGRAMS"
judge 'Most trials for a program' 'map(.trials) | max' '<= 100'
judge 'Trials that failed' 'map(.trials_failed) | add' '== 0'
# A gain that the wall did not confirm counts as none.
judge 'Confirmed speedup, geometric mean' \
    'map(if .verdict == "faster" then .speedup | log else 0 end) | add / length | exp' '>= 1.18'
finish
