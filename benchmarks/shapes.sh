#!/bin/bash
# How the time of `apply` grows with the size of a method of an extreme shape.
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"

COLUMNS_MEASURED=max_growth,quarter_seconds,full_seconds,exponent,methods_skipped
readonly CLASSES=16 RUNS=7

shapes() {
    "$JAVA" -cp "$BUILD/tools/bench-tools.jar:${JAVA_LIBRARIES:-/usr/share/java}/asm.jar" Shapes "$@"
}

# seconds JAR OPTION...: of user time, which waits and page faults do not blur. Leaves a report in JAR.json.
seconds() {
    local TIMEFORMAT=%U
    { time inline_learn apply "$1" -o "$1.out" --policy all --rewrite-all --whole-program \
        --threads 1 "${@:2}" >"$1.json" 2>&3; } 3>&2 2>&1
}

# The sizes take turns, or a drift in the machine's speed would pass for growth.
# The time of a jar with nothing in it is taken off both, or it would flatter the exponent.
measure_one() {
    local empty quarter full growth limit round
    shapes "$1" 100 0 "$3/empty.jar"
    shapes "$1" 25 "$CLASSES" "$3/quarter.jar"
    for growth in none 5; do
        limit=()
        [[ $growth == none ]] || limit=(--max-growth "$growth")
        rm -f "$3"/*.runs
        for ((round = 0; round < RUNS; round++)); do
            seconds "$3/empty.jar" "${limit[@]}" >>"$3/empty.runs"
            seconds "$3/quarter.jar" "${limit[@]}" >>"$3/quarter.runs"
            seconds "$2" "${limit[@]}" >>"$3/full.runs"
        done
        empty=$(medians "$3/empty.runs")
        quarter=$(medians "$3/quarter.runs")
        full=$(medians "$3/full.runs")
        cells "$2.json" "\"$growth\", $quarter, $full,
            ((($full - $empty) / ($quarter - $empty) | log) / (4 | log)), .methods_skipped"
    done
}

measure_shape() {
    local jar
    jar=$(dirname "$tool")/$1.jar
    shapes "$1" 100 "$CLASSES" "$jar"
    measure_jar "$1" real "$jar" ''
}

REAL_PROGRAMS=$(shapes)
measure_all "$REAL_PROGRAMS" measure_shape
judge 'Largest exponent, where 1 is linear and 2 quadratic' 'map(.exponent) | max' '< 1.5'
judge 'Methods skipped' 'map(.methods_skipped) | add' '== 0'
finish
