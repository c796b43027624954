# shellcheck shell=bash
# Timing several jars of one program by the wall, in rounds. Needs measure.lib.sh.

# check_rounds COUNT: the series in `summarize` is good to 0.01 from five rounds on.
check_rounds() {
    (($1 >= 5)) || { echo 'An interval takes at least five rounds.' >&2 && exit 2; }
}

# use_target TARGET: sets how the JVM runs, and gives the target a table of its own.
use_target() {
    TARGET=$1 ARGUMENT=jit_argument
    case $TARGET in
    interpreter) FLAGS=(-Xint) ARGUMENT=interpreter_argument ;;
    c1) FLAGS=(-XX:TieredStopAtLevel=1) ;;
    no-inline) FLAGS=(-XX:-Inline) ;;
    tiered) FLAGS=() ;;
    *) echo 'The target is interpreter, c1, no-inline or tiered.' >&2 && exit 2 ;;
    esac
    MEASUREMENT+=-$TARGET
    TABLE=$(dirname "$TABLE")/$MEASUREMENT.csv
}

# training_argument PROGRAM: half the work that is measured.
training_argument() {
    echo $((($(about "$1" "$ARGUMENT") + 1) / 2))
}

# run_once PROGRAM FOLDER SUBJECT ARGUMENT: prints its seconds, and fails unless it prints the same.
run_once() {
    local start=$EPOCHREALTIME end
    timeout --foreground 600 "$JAVA" "${FLAGS[@]}" -jar "$2/$3/$1.jar" "$4" >"$2/$3/$4.out" 2>"$2/$3/$4.err" || return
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
            if [[ $subject == original && $seconds == failed ]]; then
                echo "The original failed or printed something else; see $2/original." >&2
                exit 1
            fi
            line+=" $subject $seconds"
        done
        echo "$line" >>"$times"
    done
}

# summarize TIMES SUBJECT [BASE]: status, rounds, and the mean of the rounds' log ratios with its 95% interval.
summarize() {
    awk -v subject="$2" -v base="${3:-original}" '
        { for (i = 1; i < NF; i += 2) seconds[$i] = $(i + 1) }
        seconds[subject] == "failed" { failed = 1; next }
        { ratio = log(seconds[base] / seconds[subject]); sum += ratio; squares += ratio ^ 2 }
        END {
            if (failed) { print "wrong-output,0,,,"; exit }
            mean = sum / NR; free = NR - 1; variance = (squares - NR * mean ^ 2) / free
            quantile = 1.96 + 2.3723 / free + 2.8225 / free ^ 2 + 2.5558 / free ^ 3
            half = quantile * sqrt((variance > 0 ? variance : 0) / NR)
            printf "ok,%d,%.4f,%.4f,%.4f\n", NR, exp(mean), exp(mean - half), exp(mean + half)
        }' "$1"
}

# faster_jar PROGRAM ORIGINAL.jar ARGUMENT FIRST.jar SECOND.jar: prints the path of the faster one that works,
# or else of the first. The choice has rounds of its own, so that no figure gains from its luck.
faster_jar() {
    local folder
    folder=$(echo "$TARGET $3 $4 $5 $(describe_jvm) $(describe_machine)" | digest)
    folder=${SCRATCH:-results/bench}/choices/$1-$folder
    [[ -z ${AGAIN-} ]] || rm -rf "$folder"
    install -D -m 644 "$2" "$folder/original/$1.jar"
    run_once "$1" "$folder" original "$3" >/dev/null
    if ! jar_works "$1" "$folder" second "$3" "$5"; then
        echo "$4"
    elif ! jar_works "$1" "$folder" first "$3" "$4"; then
        echo "$5"
    else
        time_rounds "$1" "$folder" "$3" 20 first second
        if second_wins "$folder/$3.times"; then echo "$5"; else echo "$4"; fi
    fi
}

# second_wins TIMES: whether the subject `first` failed a round, or `second` is faster.
second_wins() {
    grep -q 'first failed' "$1" || summarize "$1" second first | awk -F, '{ exit !($3 > 1) }'
}

# jar_works PROGRAM FOLDER SUBJECT ARGUMENT JAR: makes the jar a subject, and tries it once.
jar_works() {
    [[ -f $5 ]] && install -D -m 644 "$5" "$2/$3/$1.jar" && run_once "${@:1:4}" >/dev/null
}
