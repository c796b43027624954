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
# One duet a trial keeps the hours down. C1 has three, since its gains are small and its duets quick.
[[ $TARGET == c1 ]] && REPEATS=${REPEATS:-3} || REPEATS=${REPEATS:-1}
ROUNDS=${ROUNDS:-40}
LONG_ROUNDS=${LONG_ROUNDS:-6}
check_rounds "$ROUNDS"
((LONG_ROUNDS == 0)) || check_rounds "$LONG_ROUNDS"
# These scripts choose the peers' jars, so rounds from before a change to them do not count.
SETTINGS="$TRIALS $REPEATS $ROUNDS $LONG_ROUNDS $PEERS $(peers_digest) $(cat benchmarks/{speedup,rounds.lib}.sh | digest)"
COLUMNS_MEASURED=length,argument,subject,status,rounds,speedup,low,high,code_growth,trials,trials_failed,verdict,repeats

# train PROGRAM JAR FOLDER MODE: on half the work that is measured. Leaves FOLDER/MODE/PROGRAM.jar.
# The training is kept apart, so that it serves for other rounds and peers too.
train() {
    local flag=() argument trained
    argument=$(training_argument "$1")
    trained=$(echo "$TRIALS $REPEATS $argument $(describe_jvm) $(describe_machine)" | cat - "$2" | digest)
    trained=$(dirname "$3")/trained/$1-$4-$trained
    [[ $4 == default ]] || flag=(--whole-program)
    [[ -z ${AGAIN-} ]] || rm -rf "$trained"
    mkdir -p "$trained" "$3/$4"
    if [[ ! -s $trained/train.json ]]; then
        cp "$2" "$trained"
        inline_learn train "$trained/$1.jar" -o "$trained/train" "${flag[@]}" --target "$TARGET" \
            --trials "$TRIALS" --repeats "$REPEATS" -- "$argument" >"$trained/train.part"
        mv "$trained/train.part" "$trained/train.json"
    fi
    cp "$trained/train.json" "$3/$4.train.json"
    inline_learn apply "$2" --from "$trained/train" -o "$3/$4/$1.jar" >"$3/$4.json"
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
        ours=,,,,
        [[ ! -f $2/$subject.json ]] ||
            ours=$(cells "$2/$subject.json" '.code_bytes_out / .code_bytes_in'),$(cells "$2/$subject.train.json" '.trials, .trials_failed, .verdict'),$REPEATS
        if [[ -n ${failures[$subject]-} ]]; then
            echo "$3,$4,$subject,${failures[$subject]},0,,,,$ours"
        else
            echo "$3,$4,$subject,$(summarize "$2/$4.times" "$subject"),$ours"
        fi
    done
}

# has_huge_hot_method JAR ARGUMENT: whether a run wants to compile a method that is too large for the JIT.
has_huge_hot_method() {
    local log huge='\(([89][0-9]{3}|[0-9]{5}) bytes\)'
    [[ -f $1 ]] || return
    log=$(timeout --foreground 600 "$JAVA" "${FLAGS[@]}" -XX:+PrintCompilation -XX:-DontCompileHugeMethods \
        -jar "$1" "$2" 2>&1) || return
    [[ $log =~ $huge ]]
}

# fair_jar PEER PROGRAM JAR ARGUMENT: prints the path of the peer's output. Each has a setting that can hinder
# the JIT, which its user would turn off. ProGuard's harm does not show in the log of every run, so it is timed.
fair_jar() {
    local jar other
    jar=$(peer_jar "$1" "$2" "$3")
    if [[ $TARGET != interpreter && $1 == proguard ]]; then
        other=$(peer_jar proguard_no_unique "$2" "$3")
        faster_jar "$2" "$3" "$4" "$jar" "$other"
    elif [[ $TARGET != interpreter && $1 == soot ]] && has_huge_hot_method "$jar" "$4"; then
        peer_jar soot_no_huge "$2" "$3"
    else
        echo "$jar"
    fi
}

measure_one() {
    local subject jar argument
    argument=$(about "$1" "$ARGUMENT")
    install -D -m 644 "$2" "$3/original/$1.jar"
    for subject in $PEERS; do
        jar=$(fair_jar "$subject" "$1" "$2" "$argument")
        [[ ! -f $jar ]] || install -D -m 644 "$jar" "$3/$subject/$1.jar"
    done
    train "$1" "$2" "$3" whole-program
    train "$1" "$2" "$3" default
    measure_length "$1" "$3" short "$argument" "$ROUNDS"
    [[ $TARGET == interpreter ]] || ((LONG_ROUNDS == 0)) ||
        measure_length "$1" "$3" long "$(about "$1" long_argument)" "$LONG_ROUNDS"
}

# A jar that fails counts as 1. The interval is for the noise of timing these programs.
# shellcheck disable=SC2016 # The variables are jq's.
show_means() {
    figure 'group_by([.length, .subject])[] | map(select(.status == "ok")) as $ok
        | (($ok | map(.speedup | log) | add // 0) / length) as $mean
        | (($ok | map(.high / .low | log / 2 | . * .) | add // 0 | sqrt) / length) as $half
        | [.[0].length, .[0].subject, ($mean, $mean - $half, $mean + $half | exp * 1000 | round / 1000),
            ($ok | length), length]
        | "Geometric mean, \(.[0]) runs, \(.[1]): \(.[2]) (\(.[3]) to \(.[4])); \(.[5]) of \(.[6]) jars work"'
}

measure_all "$REAL_PROGRAMS"
show_means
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
readonly PEER_LEADS=$SHORT' | group_by(.program) | map(
    (map(select(.subject == "whole-program"))[0].speedup | numbers) as $ours
    | .[] | select(.status == "ok" and .subject != "whole-program" and .subject != "default")
    | .speedup / $ours)'
if (($(figure "$PEER_LEADS | length") > 0)); then
    judge 'Best peer over --whole-program' "$PEER_LEADS | max" '<= 1.02'
else
    echo 'Best peer over --whole-program: no verdict, since no peer gave a jar that works'
fi
finish
