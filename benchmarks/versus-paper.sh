#!/bin/bash
# The default learner after 100 trials beside the inlining paper's after 500, under C1.
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"
# shellcheck source=benchmarks/rounds.lib.sh
source benchmarks/rounds.lib.sh

use_target c1
REAL_PROGRAMS='h2 jsoup'
TRIALS=${TRIALS:-100}
ROUNDS=${ROUNDS:-40}
check_rounds "$ROUNDS"
SETTINGS="$TRIALS $ROUNDS"
COLUMNS_MEASURED=learner,trials,winner,recoveries,verdict,status,rounds,speedup,low,high

# learn PROGRAM JAR FOLDER LEARNER OPTION...: leaves the jar of its winner, whatever the verdict, in
# FOLDER/LEARNER.
learn() {
    local trained=$3/$4.train profile=()
    [[ -f $trained/summary.json ]] ||
        inline_learn train "$2" -o "$trained" --target c1 --whole-program "${@:5}" \
            -- "$(training_argument "$1")" >/dev/null
    [[ ! -f $trained/profile.csv ]] || profile=(--profile "$trained/profile.csv")
    mkdir -p "$3/$4"
    inline_learn apply "$2" -o "$3/$4/$1.jar" --whole-program --weights "$trained/weights.csv" \
        --decisions "$trained/decisions.csv" "${profile[@]}" >/dev/null
}

measure_one() {
    local learner argument
    argument=$(about "$1" "$ARGUMENT")
    install -D -m 644 "$2" "$3/original/$1.jar"
    learn "$@" default --trials "$TRIALS"
    learn "$@" paper --trials $((5 * TRIALS)) --paper
    run_once "$1" "$3" original "$argument" >/dev/null
    time_rounds "$1" "$3" "$argument" "$ROUNDS" original default paper
    for learner in default paper; do
        echo "$learner,$(cells "$3/$learner.train/summary.json" '.trials, .winner, .recoveries, .verdict'),$(summarize "$3/$argument.times" "$learner")"
    done
}

measure_all "$REAL_PROGRAMS"
judge "The default learner's low end over --paper's high end" \
    'group_by(.program) | map(map({(.learner): .}) | add | .default.low / .paper.high) | min' '> 1'
finish
