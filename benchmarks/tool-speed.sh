#!/bin/bash
# How long optimizing takes: beside the peers, beside recompressing, for a trial, and on ten times the jar.
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"
# shellcheck source=benchmarks/peers.lib.sh
source benchmarks/peers.lib.sh

REAL_PROGRAMS=h2
ROUNDS=${ROUNDS:-15}
PEER_ROUNDS=${PEER_ROUNDS:-1}
SETTINGS="$ROUNDS $PEER_ROUNDS $PEERS $(peers_digest)"
COLUMNS_MEASURED=task,runs,median_seconds,median_megabytes

# Ten copies of the classes and their resources, each with its packages under another name of the same length.
enlarge() {
    local copy folder=$2.classes
    rm -rf "$folder" "$2"
    for copy in 0 1 2 3 4 5 6 7 8 9; do
        mkdir -p "$folder/part"
        unzip -qo "$1" 'org/*' -d "$folder/part"
        find "$folder/part" -name '*.class' -exec sed -i -E "s,org([/.]),or$copy\1,g" {} +
        mv "$folder/part/org" "$folder/or$copy"
    done
    (cd "$folder" && zip -qr "../$(basename "$2")" or?)
}

# row TASK FILE: the file has a line of seconds and megabytes for each run.
row() {
    local figures
    figures=$(medians "$2")
    echo "$1,$(wc -l <"$2"),$figures"
}

# time_peer PEER PROGRAM JAR FOLDER: runs it afresh, which also gives `make bench` its jar.
time_peer() {
    local jar task=$1
    touch "$4/$1.times"
    while (($(wc -l <"$4/$1.times") < PEER_ROUNDS)); do
        rm -rf "$(peer_folder "$1" "$2" "$3")"
        jar=$(peer_jar "$1" "$2" "$3")
        [[ -f $jar ]] || touch "$4/$1.failed"
        cat "$jar.seconds" >>"$4/$1.times"
    done
    [[ ! -f $4/$1.failed ]] || task+=-until-it-fails
    echo "$(row "$task" "$4/$1.times"),"
}

measure_one() {
    local task round apply=("$tool" apply --java "$(command -v "$JAVA")" --quiet -o "$3/out.jar")
    local stopwatch=$3/stopwatch profiled=(--whole-program --target interpreter --profile "$3/profile.csv")
    cp "$BUILD/tools/stopwatch" "$stopwatch"
    enlarge "$2" "$3/large.jar"
    inline_learn profile "$2" --target interpreter -o "$3/profile.csv" \
        -- "$(about "$1" interpreter_argument)" >"$3/profile.json"
    rm -f "$3"/*.runs
    for ((round = 0; round < ROUNDS; round++)); do
        "$stopwatch" run "$stopwatch" recompress "$2" "$3/out.jar" >>"$3/recompress.runs"
        "$stopwatch" run "${apply[@]}" "$2" >>"$3/apply.runs" 2>/dev/null
        "$stopwatch" run "${apply[@]}" "$2" "${profiled[@]}" >>"$3/apply-profiled.runs" 2>/dev/null
        "$stopwatch" run "${apply[@]}" "$3/large.jar" >>"$3/apply-tenfold.runs" 2>/dev/null
    done
    "$stopwatch" rebuild "$2" "$(java_home)" "$3/profile.csv" "$ROUNDS" >"$3/rebuild.runs"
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
    for task in apply apply-profiled; do
        judge "Time of $(figure "map(.task | select(startswith(\"$peer\")))[0]") over that of $task" \
            "$(of "$peer" seconds) / $(of "$task" seconds)" '>= 100'
    done
done
judge 'Time of apply over recompressing' "$(of apply seconds) / $(of recompress seconds)" '<= 3'
judge 'Megabytes of apply' "[$(of apply megabytes), $(of apply-profiled megabytes)] | max" '<= 200'
judge 'Seconds to rebuild for a trial' "$(of rebuild seconds)" '<= 0.05'
judge 'Time on ten times the jar' "$(of apply-tenfold seconds) / $(of apply seconds)" '<= 12'
judge 'Memory on ten times the jar' "$(of apply-tenfold megabytes) / $(of apply megabytes)" '<= 12'
finish
