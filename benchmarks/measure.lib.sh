# shellcheck shell=bash
# What the measurements share; docs/benchmarks.md gives their methods and settings.
# A measurement sets COLUMNS_MEASURED, defines `measure_one`, calls `measure_all`, and then
# prints its figures with `judge`.

set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
cd "$(dirname "${BASH_SOURCE[0]}")/.."

BUILD=${BUILD:-build}
JAVA=${JDK:+$JDK/bin/}java
MEASUREMENT=$(basename "$0" .sh)
TABLE=${REFERENCE:-results/reference}/$MEASUREMENT.csv
REAL_PROGRAMS=$(awk -F, 'NR > 1 { printf "%s ", $1 }' benchmarks/workloads.csv)
all_met=true

# about PROGRAM COLUMN: a cell of workloads.csv, further.csv or stand-ins.csv.
about() {
    awk -F, -v program="$1" -v column="$2" '
        FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
        FNR > 1 && $1 == program { print $at[column] }' benchmarks/{workloads,further,stand-ins}.csv
}

# further KIND: the names of the real programs beyond the six, either `fitted` or `held-out`.
further() {
    awk -F, -v kind="$1" '$NF == kind { printf "%s ", $1 }' benchmarks/further.csv
}

digest() {
    sha256sum | cut -c 1-12
}

# Commas and quotes are dropped from descriptions, so that awk can split the tables.
plain() {
    tr -d ',"' | head -n 1
}

java_home() {
    dirname "$(dirname "$(realpath "$(command -v "$JAVA")")")"
}

describe_jvm() {
    "$JAVA" --version | sed -n '2s/ Runtime Environment//p' | plain
}

cpu_fact() {
    sed -n "s/^$1\s*: //p" /proc/cpuinfo | plain
}

# A hypervisor can give processors of several generations one name, and their speedups differ.
describe_machine() {
    echo "$(nproc) x $(cpu_fact 'model name') $(cpu_fact 'cpu family')/$(cpu_fact model) ($(uname -m))"
}

describe_commit() {
    local commit
    commit=$(git rev-parse --short=12 HEAD 2>/dev/null) || commit=unknown
    [[ -z $(git status --porcelain -- . ':!results' ':!*.md' 2>/dev/null) ]] || commit+=-dirty
    echo "$commit"
}

# Sets `tool` to a copy of the binary, so that a rebuild cannot change it under a long run.
# Progress is kept beside the copy: the same binary resumes, and another starts afresh.
copy_tool() {
    local binary=${BINARY:-$BUILD/inline-learn} folder
    folder=${SCRATCH:-results/bench}/$(digest <"$binary")
    tool=$folder/inline-learn
    if [[ ! -x $tool ]]; then
        mkdir -p "$folder"
        if cmp -s "$binary" "$BUILD/inline-learn"; then
            describe_commit
        else
            echo unknown # Nothing says that this checkout built it.
        fi >"$folder/commit"
        cp "$binary" "$tool.part"
        mv "$tool.part" "$tool"
    fi
    echo "Measuring $tool, commit $(cat "$folder/commit"), on $(describe_jvm)."
}

# inline_learn COMMAND OPTION...: prints the command's JSON, and shows its progress.
inline_learn() {
    "$tool" "$1" --java "$(command -v "$JAVA")" --json "${@:2}"
}

# record PROGRAM ROWS_FILE: replaces the program's rows in the table.
record() {
    local header="program,kind,$COLUMNS_MEASURED,jvm,machine,date,commit"
    mkdir -p "$(dirname "$TABLE")"
    {
        echo "$header"
        {
            cat "$2"
            if [[ -f $TABLE && $(head -n 1 "$TABLE") == "$header" ]]; then
                awk -F, -v program="$1" 'NR > 1 && $1 != program' "$TABLE"
            fi
        } | sort -t, -s -k2,2 -k1,1
    } >"$TABLE.part"
    mv "$TABLE.part" "$TABLE"
}

# measure_jar PROGRAM KIND JAR INPUTS
# Calls `measure_one PROGRAM JAR FOLDER`, which prints rows of COLUMNS_MEASURED, unless it has
# already finished with this binary, jar, JVM, machine, SETTINGS and INPUTS, which is any text.
measure_jar() {
    local program=$1 kind=$2 jar=$3 folder setup row
    setup="$(describe_jvm),$(describe_machine)"
    folder=$(printf '%s\n' "$setup ${SETTINGS-}" "$4" | cat - "$jar" | digest)
    folder=$(dirname "$tool")/$MEASUREMENT/$program-$folder
    [[ -z ${AGAIN-} ]] || rm -rf "$folder"
    if [[ -f $folder/rows.csv ]]; then
        echo "== $program: already measured (AGAIN=1 repeats it)"
    else
        echo "== $program, in $folder"
        mkdir -p "$folder"
        cp "$jar" "$folder/"
        measure_one "$program" "$folder/$program.jar" "$folder" >"$folder/measured"
        while read -r row; do
            echo "$program,$kind,$row,$setup,$(date -u +%F),$(cat "$(dirname "$tool")/commit")"
        done <"$folder/measured" >"$folder/rows.part"
        mv "$folder/rows.part" "$folder/rows.csv"
    fi
    record "$program" "$folder/rows.csv"
}

measure_benchmark() {
    local kind=stand-in
    if [[ -z $(about "$1" name) ]]; then
        echo "There is no benchmark '$1'; the real ones are ${REAL_PROGRAMS% }." >&2
        exit 2
    fi
    [[ " $REAL_PROGRAMS " != *" $1 "* ]] || kind=real
    measure_jar "$1" "$kind" "$BUILD/benchmarks/$1.jar" "$(grep -h "^$1," benchmarks/*.csv)"
}

# measure_all DEFAULT_PROGRAMS [FUNCTION THAT MEASURES ONE]
measure_all() {
    local program
    copy_tool
    for program in ${PROGRAMS:-$1}; do
        "${2:-measure_benchmark}" "$program"
    done
    echo
    echo "$TABLE:"
    sed -E 's/(,[^,]*){3}(,[^,]*)$/\2/' "$TABLE" | awk -F, '
        { for (i = 1; i <= NF; i++) { cell[NR, i] = $i; if (length($i) > width[i]) width[i] = length($i) } }
        END { for (row = 1; row <= NR; row++) for (i = 1; i <= NF; i++)
                  printf "  %-" width[i] "s%s", cell[row, i], i == NF ? "\n" : "" }'
    echo
}

# cells JSON_FILE JQ_LIST: the values as one row, numbers to four decimals. A missing key fails.
cells() {
    jq -r "[$2] | map(if . == null then error(\"a key is missing\")
        elif type == \"number\" then . * 10000 | round / 10000 else . end | tostring) | join(\",\")" "$1"
}

# medians FILE: the median of each column of numbers, as one row.
medians() {
    jq -Rrn '[inputs | split(" ") | map(tonumber)] | transpose
        | map(sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2 | tostring) | join(",")' "$1"
}

# figure JQ_FILTER: a value worked out from the table's rows for real programs, never stand-ins.
figure() {
    jq -Rrn "[inputs | split(\",\")] | .[0] as \$names | .[1:]
        | map([\$names, map(tonumber? // .)] | transpose | map({(.[0]): .[1]}) | add)
        | map(select(.kind == \"real\")) | $1" "$TABLE"
}

# verdict WHAT VALUE COMPARISON
verdict() {
    local word=met
    if [[ $(jq -n "$2 $3") != true ]]; then
        word='NOT MET'
        all_met=false
    fi
    printf '%s: %.5g (target %s): %s\n' "$1" "$2" "$3" "$word"
}

# judge WHAT JQ_FILTER COMPARISON [PROGRAMS NEEDED]: prints a figure against its target.
judge() {
    local needed=${4:-$(wc -w <<<"$REAL_PROGRAMS")} measured value
    measured=$(figure 'map(.program) | unique | length')
    if ((measured == 0)); then
        echo "$1: no real program is measured yet"
        return
    fi
    value=$(figure "$2 | if type == \"number\" then . else error(\"a figure is not a number\") end")
    if ((measured < needed)); then
        printf '%s: %.5g (target %s): %s\n' "$1" "$value" "$3" \
            "no verdict, $measured of $needed programs measured"
    else
        verdict "$1" "$value" "$3"
    fi
}

finish() {
    if (($(figure 'map([.commit, .jvm, .machine]) | unique | length') > 1)); then
        echo 'The rows come from different commits, JVMs or machines.'
    fi
    "$all_met" || exit 3
}

# equivalence PROGRAM ORIGINAL.jar OPTIMIZED.jar: prints the cells of EQUIVALENCE_COLUMNS.
# shellcheck disable=SC2034 # Used by the measurements.
EQUIVALENCE_COLUMNS=classes_linked_before,classes_broken,same_output
equivalence() {
    local jar same=yes
    for jar in "$2" "$3"; do
        "$JAVA" -jar "$BUILD/tools/link-check.jar" "$jar" 2>"$jar.errors" |
            sed -n 's/ linked$//p' | sort >"$jar.linked"
    done
    "$JAVA" -jar "$2" "$(about "$1" jit_argument)" >"$2.out"
    timeout --foreground 300 "$JAVA" -jar "$3" "$(about "$1" jit_argument)" >"$3.out" || same=no
    cmp -s "$2.out" "$3.out" || same=no
    echo "$(wc -l <"$2.linked"),$(comm -23 "$2.linked" "$3.linked" | wc -l),$same"
}

judge_equivalence() {
    judge 'Fewest classes that linked in a jar' 'map(.classes_linked_before) | min' '> 0'
    judge 'Classes that no longer link' 'map(.classes_broken) | add' '== 0'
    judge 'Jars that print something else' 'map(select(.same_output != "yes")) | length' '== 0'
}
