#!/bin/bash
# How long optimizing takes: beside the peers, beside recompressing, for a trial, and on ten times the jar.
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"
# shellcheck source=benchmarks/peers.lib.sh
source benchmarks/peers.lib.sh

REAL_PROGRAMS=h2
ROUNDS=${ROUNDS:-15}
PEER_ROUNDS=${PEER_ROUNDS:-1}
SETTINGS="$ROUNDS $PEER_ROUNDS $PEERS"
COLUMNS_MEASURED=task,runs,median_seconds,median_megabytes
STOPWATCH=$BUILD/tools/stopwatch

# Ten copies of the classes, each with its packages under another name of the same length.
enlarge() {
    local copy folder=$2.classes
    rm -rf "$folder" "$2"
    for copy in 0 1 2 3 4 5 6 7 8 9; do
        mkdir -p "$folder/part"
        unzip -qo "$1" 'org/*.class' -d "$folder/part"
        find "$folder/part" -type f -exec sed -i -E "s,org([/.]),or$copy\1,g" {} +
        mv "$folder/part/org" "$folder/or$copy"
    done
    (cd "$folder" && zip -qr "../$(basename "$2")" or?)
}

# row TASK FILE: the file has a line of seconds and megabytes for each run.
row() {
    jq -Rrn --arg task "$1" '[inputs | split(" ") | map(tonumber)] | length as $runs
        | [$task, $runs] + (transpose | map(sort | (.[($runs - 1) / 2 | floor] + .[$runs / 2 | floor]) / 2))
        | map(tostring) | join(",")' "$2"
}

time_peer() {
    local start task=$1
    peer_class_path "$1" >/dev/null
    touch "$4/$1.times"
    while (($(wc -l <"$4/$1.times") < PEER_ROUNDS)); do
        start=$EPOCHREALTIME
        run_peer "$1" "$2" "$3" "$4/$1.jar" || touch "$4/$1.failed"
        awk "BEGIN { print $EPOCHREALTIME - $start, 0 }" >>"$4/$1.times"
    done
    [[ ! -f $4/$1.failed ]] || task+=-until-it-fails
    row "$task" "$4/$1.times"
}

measure_one() {
    local task round home apply=("$tool" apply --java "$(command -v "$JAVA")" --quiet -o "$3/out.jar")
    local profiled=(--whole-program --target interpreter --profile "$3/profile.csv")
    home=$(dirname "$(dirname "$(realpath "$(command -v "$JAVA")")")")
    enlarge "$2" "$3/large.jar"
    inline_learn profile "$2" --target interpreter -o "$3/profile.csv" \
        -- "$(about "$1" interpreter_argument)" >"$3/profile.json"
    rm -f "$3"/*.runs
    for ((round = 0; round < ROUNDS; round++)); do
        "$STOPWATCH" run "$STOPWATCH" recompress "$2" "$3/out.jar" >>"$3/recompress.runs"
        "$STOPWATCH" run "${apply[@]}" "$2" >>"$3/apply.runs" 2>/dev/null
        "$STOPWATCH" run "${apply[@]}" "$2" "${profiled[@]}" >>"$3/apply-profiled.runs" 2>/dev/null
        "$STOPWATCH" run "${apply[@]}" "$3/large.jar" >>"$3/apply-tenfold.runs" 2>/dev/null
    done
    "$STOPWATCH" rebuild "$2" "$home" "$3/profile.csv" "$ROUNDS" >"$3/rebuild.runs"
    for task in recompress apply apply-profiled apply-tenfold rebuild; do
        row "$task" "$3/$task.runs"
    done
    for task in $PEERS; do
        time_peer "$task" "$1" "$2" "$3"
    done
}

# of TASK COLUMN: a jq filter for that cell.
of() {
    echo "(map(select(.task == \"$1\" or .task == \"$1-until-it-fails\"))[0].median_$2)"
}

measure_all "$REAL_PROGRAMS"
for peer in $PEERS; do
    judge "Time of $peer over that of apply" "$(of "$peer" seconds) / $(of apply seconds)" '>= 100'
done
judge 'Time of apply over recompressing' "$(of apply seconds) / $(of recompress seconds)" '<= 3'
judge 'Megabytes of apply' "$(of apply megabytes)" '<= 200'
judge 'Seconds to rebuild for a trial' "$(of rebuild seconds)" '<= 0.05'
judge 'Time on ten times the jar' "$(of apply-tenfold seconds) / $(of apply seconds)" '<= 12'
judge 'Memory on ten times the jar' "$(of apply-tenfold megabytes) / $(of apply megabytes)" '<= 12'
finish
