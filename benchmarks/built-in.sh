#!/bin/bash
# What `apply` does with no training and no profile, on every real program.
#
# usage: built-in.sh interpreter|c1|tiered|no-inline
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"
# shellcheck source=benchmarks/rounds.lib.sh
source benchmarks/rounds.lib.sh

use_target "${1-}"
REAL_PROGRAMS+="$(further fitted)$(further held-out)"
ROUNDS=${ROUNDS:-40}
check_rounds "$ROUNDS"
readonly DUETS=8
SETTINGS="$ROUNDS $DUETS"
COLUMNS_MEASURED=held_out,mode,status,rounds,speedup,low,high,code_growth,duet_speedup,duet_low,duet_high

# duets PROGRAM FOLDER ARGUMENT MODE: a second opinion, since the wall's intervals are wider than the goal.
duets() {
    if ! inline_learn compare "$2/original/$1.jar" "$2/$4/$1.jar" --target "$TARGET" --timing duet \
        --runs "$DUETS" -- "$3" >"$2/$4.duets.json"; then
        echo ,,
        return
    fi
    cells "$2/$4.duets.json" '.speedup, .ci95[0], .ci95[1]'
}

measure_one() {
    local mode argument held_out=no
    argument=$(about "$1" "$ARGUMENT")
    [[ " $(further held-out)" != *" $1 "* ]] || held_out=yes
    install -D -m 644 "$2" "$3/original/$1.jar"
    mkdir -p "$3"/{default,whole-program}
    inline_learn apply "$2" -o "$3/default/$1.jar" --target "$TARGET" >"$3/default.json"
    inline_learn apply "$2" -o "$3/whole-program/$1.jar" --target "$TARGET" --whole-program \
        >"$3/whole-program.json"
    run_once "$1" "$3" original "$argument" >/dev/null
    time_rounds "$1" "$3" "$argument" "$ROUNDS" original default whole-program
    for mode in default whole-program; do
        printf '%s,%s,%s,%s,%s\n' "$held_out" "$mode" "$(summarize "$3/$argument.times" "$mode")" \
            "$(cells "$3/$mode.json" '.code_bytes_out / .code_bytes_in')" "$(duets "$1" "$3" "$argument" "$mode")"
    done
}

measure_all "$REAL_PROGRAMS"
judge 'Jars that fail' 'map(select(.status != "ok")) | length' '== 0'
judge 'Least speedup' 'map(.speedup | numbers) | min // 0' '>= 0.98'
judge 'Least speedup by duet' 'map(.duet_speedup | numbers // 0) | min' '>= 0.98'
judge 'Largest code, out over in' 'map(.code_growth) | max' '<= 1.1'
finish
