#!/bin/bash
# How the time of `apply` grows with the size of a method of an extreme shape.
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"

COLUMNS_MEASURED=max_growth,quarter_seconds,full_seconds,exponent,methods_skipped
readonly CLASSES=16 RUNS=5

shapes() {
    "$JAVA" -cp "$BUILD/tools/bench-tools.jar:${JAVA_LIBRARIES:-/usr/share/java}/asm.jar" Shapes "$@"
}

# median_seconds JAR OPTION...: of user time, which waits and page faults do not blur. Leaves a report in JAR.json.
median_seconds() {
    local run TIMEFORMAT=%U
    for ((run = 0; run < RUNS; run++)); do
        { time inline_learn apply "$1" -o "$1.out" --policy all --rewrite-all --whole-program \
            --threads 1 "${@:2}" >"$1.json" 2>&3; } 3>&2 2>&1
    done | sort -g | sed -n "$((RUNS / 2 + 1))p"
}

# The time of a jar with nothing in it is taken off both, or it would flatter the exponent.
measure_one() {
    local empty quarter full growth limit
    shapes "$1" 100 0 "$3/empty.jar"
    shapes "$1" 25 "$CLASSES" "$3/quarter.jar"
    for growth in none 5; do
        limit=()
        [[ $growth == none ]] || limit=(--max-growth "$growth")
        empty=$(median_seconds "$3/empty.jar" "${limit[@]}")
        quarter=$(median_seconds "$3/quarter.jar" "${limit[@]}")
        full=$(median_seconds "$2" "${limit[@]}")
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
