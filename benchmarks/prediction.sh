#!/bin/bash
# How long the built-in plan model takes for one method.
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"

REAL_PROGRAMS=h2
COLUMNS_MEASURED=level,methods,labels,predict_microseconds,features_microseconds

measure_one() {
    "$BUILD/tools/stopwatch" predict "$2" "$(java_home)" |
        awk '{ printf "%s,%d,%d,%.2f,%.2f\n", $1, $2, $3, $4 * 1e6, $5 * 1e6 }'
}

measure_all "$REAL_PROGRAMS"
judge 'Microseconds for a prediction' 'map(.predict_microseconds) | max' '< 48'
finish
