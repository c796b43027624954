#!/bin/bash
# The original, the peers and both of our modes beside each other, on one target.
#
# usage: speedup.sh interpreter|c1|tiered
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"
# shellcheck source=benchmarks/peers.lib.sh
source benchmarks/peers.lib.sh

TARGET=${1-}
case $TARGET in
interpreter) FLAGS=(-Xint) ARGUMENT=interpreter_argument GOALS=(1.45 1.15) ;;
c1) FLAGS=(-XX:TieredStopAtLevel=1) ARGUMENT=jit_argument GOALS=(1.12 1.05) ;;
tiered) FLAGS=() ARGUMENT=jit_argument GOALS=(1.04 1.02) ;;
*) echo 'usage: speedup.sh interpreter|c1|tiered' >&2 && exit 2 ;;
esac
MEASUREMENT=speedup-$TARGET
TABLE=$(dirname "$TABLE")/$MEASUREMENT.csv
TRIALS=${TRIALS:-100}
ROUNDS=${ROUNDS:-40}
LONG_ROUNDS=${LONG_ROUNDS:-10}
SETTINGS="$TRIALS $ROUNDS $LONG_ROUNDS $PEERS"
COLUMNS_MEASURED=length,argument,subject,status,rounds,speedup,low,high,code_growth,trials_failed

# train PROGRAM JAR FOLDER MODE: on half the work that is measured. Leaves FOLDER/MODE/PROGRAM.jar.
train() {
    local flag=() argument=$((($(about "$1" "$ARGUMENT") + 1) / 2))
    [[ $4 == default ]] || flag=(--whole-program)
    if [[ ! -s $3/$4.train.json ]]; then
        inline_learn train "$2" -o "$3/$4.train" "${flag[@]}" --target "$TARGET" --trials "$TRIALS" \
            -- "$argument" >"$3/$4.train.part"
        mv "$3/$4.train.part" "$3/$4.train.json"
    fi
    mkdir -p "$3/$4"
    inline_learn apply "$2" --from "$3/$4.train" -o "$3/$4/$1.jar" >"$3/$4.json"
}

# run_once PROGRAM FOLDER SUBJECT ARGUMENT: prints its seconds, and fails unless it prints the same.
run_once() {
    local start=$EPOCHREALTIME end
    timeout 600 "$JAVA" "${FLAGS[@]}" -jar "$2/$3/$1.jar" "$4" >"$2/$3/$4.out" 2>"$2/$3/$4.err" || return
    end=$EPOCHREALTIME
    cmp -s "$2/original/$4.out" "$2/$3/$4.out" && awk "BEGIN { printf \"%.6f\n\", $end - $start }"
}

# time_rounds PROGRAM FOLDER ARGUMENT ROUNDS SUBJECT...: each round runs all, in a random order, and is
# a line of FOLDER/ARGUMENT.times.
time_rounds() {
    local times=$2/$3.times subject line seconds
    touch "$times"
    while (($(wc -l <"$times") < $4)); do
        line=
        for subject in $(shuf -e "${@:5}"); do
            seconds=$(run_once "$1" "$2" "$subject" "$3") || seconds=failed
            line+=" $subject $seconds"
        done
        echo "$line" >>"$times"
    done
}

# summarize TIMES SUBJECT: status, rounds, and the mean of the rounds' log ratios with its 95% interval.
# The series for Student's quantile is good to 0.01 from five rounds on.
summarize() {
    awk -v subject="$2" '
        { for (i = 1; i < NF; i += 2) seconds[$i] = $(i + 1) }
        seconds[subject] == "failed" || seconds["original"] == "failed" { failed = 1; next }
        { ratio = log(seconds["original"] / seconds[subject]); sum += ratio; squares += ratio ^ 2 }
        END {
            if (failed) { print "wrong-output,0,,,"; exit }
            mean = sum / NR; free = NR - 1; variance = (squares - NR * mean ^ 2) / free
            quantile = 1.96 + 2.3723 / free + 2.8225 / free ^ 2 + 2.5558 / free ^ 3
            half = quantile * sqrt((variance > 0 ? variance : 0) / NR)
            printf "ok,%d,%.4f,%.4f,%.4f\n", NR, exp(mean), exp(mean - half), exp(mean + half)
        }' "$1"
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
