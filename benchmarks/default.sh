#!/bin/bash
# One training of 500 trials with no other option, and the share of it outside JVM runs.
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"

TRIALS=${TRIALS:-500}
# Short runs make the share outside the JVM larger, and the training quicker.
ARGUMENT=${ARGUMENT:-400}
SETTINGS="$TRIALS $ARGUMENT"
COLUMNS_MEASURED=argument,trials,trials_failed,speedup,low,high,verdict,seconds,jvm_seconds,worker_idle_share

measure_one() {
    # The share is that of one sitting, so a resumed training would give it for only a part.
    rm -rf "$3/train"
    inline_learn train "$2" -o "$3/train" --trials "$TRIALS" -- "$ARGUMENT" >"$3/train.json"
    cells "$3/train.json" "$ARGUMENT, .trials, .trials_failed, .speedup, .ci95[0], .ci95[1], .verdict,
        .seconds, .jvm_seconds, .worker_idle_share"
}

measure_all math
judge 'Trials finished' 'map(.trials) | min' '>= 500' 1
judge 'Trials that failed' 'map(.trials_failed) | add' '== 0' 1
judge 'Percent of the time outside JVM runs, per worker' 'map(100 * .worker_idle_share) | max' '< 10' 1
finish
