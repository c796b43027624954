#!/bin/bash
# The original, the peers and both of our modes beside each other, on one target.
#
# usage: speedup.sh interpreter|c1|tiered
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"
# shellcheck source=benchmarks/peers.lib.sh
source benchmarks/peers.lib.sh
# shellcheck source=benchmarks/rounds.lib.sh
source benchmarks/rounds.lib.sh

case ${1-} in
interpreter) GOALS=(1.45 1.15) ;;
c1) GOALS=(1.12 1.05) ;;
tiered) GOALS=(1.04 1.02) ;;
*) echo 'usage: speedup.sh interpreter|c1|tiered' >&2 && exit 2 ;;
esac
use_target "$1"
TRIALS=${TRIALS:-100}
ROUNDS=${ROUNDS:-40}
LONG_ROUNDS=${LONG_ROUNDS:-10}
SETTINGS="$TRIALS $ROUNDS $LONG_ROUNDS $PEERS"
COLUMNS_MEASURED=length,argument,subject,status,rounds,speedup,low,high,code_growth,trials_failed

# train PROGRAM JAR FOLDER MODE: on half the work that is measured. Leaves FOLDER/MODE/PROGRAM.jar.
train() {
    local flag=() argument
    argument=$(training_argument "$1")
    [[ $4 == default ]] || flag=(--whole-program)
    if [[ ! -s $3/$4.train.json ]]; then
        inline_learn train "$2" -o "$3/$4.train" "${flag[@]}" --target "$TARGET" --trials "$TRIALS" \
            -- "$argument" >"$3/$4.train.part"
        mv "$3/$4.train.part" "$3/$4.train.json"
    fi
    mkdir -p "$3/$4"
    inline_learn apply "$2" --from "$3/$4.train" -o "$3/$4/$1.jar" >"$3/$4.json"
}

# measure_length PROGRAM FOLDER LENGTH ARGUMENT ROUNDS
measure_length() {
    local subject running=(original) ours
    local -A failures=()
    run_once "$1" "$2" original "$4" >/dev/null
    for subject in whole-program default $PEERS; do
        if [[ ! -f $2/$subject/$1.jar ]]; then
            failures[$subject]=no-output
        elif run_once "$1" "$2" "$subject" "$4" >/dev/null; then
            running+=("$subject")
        else
            failures[$subject]=wrong-output
        fi
    done
    time_rounds "$1" "$2" "$4" "$5" "${running[@]}"
    for subject in whole-program default $PEERS; do
        ours=,
        [[ ! -f $2/$subject.json ]] ||
            ours=$(cells "$2/$subject.json" '.code_bytes_out / .code_bytes_in'),$(cells "$2/$subject.train.json" .trials_failed)
        if [[ -n ${failures[$subject]-} ]]; then
            echo "$3,$4,$subject,${failures[$subject]},0,,,,$ours"
        else
            echo "$3,$4,$subject,$(summarize "$2/$4.times" "$subject"),$ours"
        fi
    done
}

measure_one() {
    local subject jar argument
    argument=$(about "$1" "$ARGUMENT")
    install -D -m 644 "$2" "$3/original/$1.jar"
    for subject in $PEERS; do
        jar=$(peer_jar "$subject" "$1" "$2")
        [[ ! -f $jar ]] || install -D -m 644 "$jar" "$3/$subject/$1.jar"
    done
    train "$1" "$2" "$3" whole-program
    train "$1" "$2" "$3" default
    measure_length "$1" "$3" short "$argument" "$ROUNDS"
    [[ $TARGET == interpreter ]] || ((LONG_ROUNDS == 0)) ||
        measure_length "$1" "$3" long "$(about "$1" long_argument)" "$LONG_ROUNDS"
}

if ((ROUNDS < 2 || LONG_ROUNDS == 1)); then
    echo 'An interval takes at least two rounds.' >&2
    exit 2
fi
measure_all "$REAL_PROGRAMS"
readonly SHORT='map(select(.length == "short"))'
readonly OURS='map(select(.subject == "whole-program" or .subject == "default"))'
readonly MEAN='map(if .status == "ok" then .speedup | log else 0 end) | add / length | exp'
judge 'Our jars that fail' "$OURS | map(select(.status != \"ok\")) | length" '== 0'
judge 'Trials that failed' "$OURS | map(.trials_failed) | add" '== 0'
judge '--whole-program, geometric mean' "$SHORT | map(select(.subject == \"whole-program\")) | $MEAN" ">= ${GOALS[0]}"
judge 'Default mode, geometric mean' "$SHORT | map(select(.subject == \"default\")) | $MEAN" ">= ${GOALS[1]}"
judge 'Lowest end of an interval' "$SHORT | $OURS | map(.low | numbers) | min // 0" '> 0.97'
judge 'Largest code, out over in' "$OURS | map(.code_growth) | max" '<= 1.05'
# shellcheck disable=SC2016 # The variable is jq's.
judge 'Best peer over --whole-program' "$SHORT"' | group_by(.program) | map(
    (map(select(.subject == "whole-program"))[0].speedup | numbers) as $ours
    | .[] | select(.status == "ok" and .subject != "whole-program" and .subject != "default")
    | .speedup / $ours) | max // 0' '<= 1.02'
finish
