# shellcheck shell=bash
# Running a study on benchmarks, and keeping and judging what it writes. Needs measure.lib.sh.

# study NAME SUITE_ROWS OPTION...: each row is `program,argument to train with,argument to measure
# with`. Leaves the work in $study, and NAME.csv and NAME.html among the tables.
study() {
    begin_study "$1" "$2"
    inline_learn crossval --suite "$study/suite.csv" -o "$study" --runs "${ROUNDS:-30}" "${@:3}" \
        >"$study/crossval.json"
    keep_study "$1" crossval.csv
}

# begin_study NAME SUITE_ROWS: sets $study, and writes its suite.csv.
# shellcheck disable=SC2154 # copy_tool sets `tool`.
begin_study() {
    local name rest
    study=$(dirname "$tool")/$1
    [[ -z ${AGAIN-} ]] || rm -rf "$study"
    mkdir -p "$study/jars"
    echo name,jar,args,eval_args >"$study/suite.csv"
    while IFS=, read -r name rest; do
        cp "$BUILD/benchmarks/$name.jar" "$study/jars"
        echo "$name,jars/$name.jar,$rest" >>"$study/suite.csv"
    done <<<"$2"
}

# keep_study NAME ITS_TABLE
keep_study() {
    local reference
    reference=$(dirname "$TABLE")
    mkdir -p "$reference"
    {
        printf '# %s\n' "jvm: $(describe_jvm)" "machine: $(describe_machine)" "date: $(date -u +%F)" \
            "commit: $(cat "$(dirname "$tool")/commit")"
        cat "$study/$2"
    } >"$reference/$1.csv"
    cp "$study/report.html" "$reference/$1.html"
}

# judge_means WHAT JQ_FILTER COMPARISON: the filter sees each strategy's estimate.
judge_means() {
    verdict "$1" "$(jq ".geometric_mean | $2" "$study/crossval.json")" "$3"
}

# show_study: a line for each program of the last study, and one for the geometric mean.
show_study() {
    jq -r '(.geometric_mean | keys_unsorted[1:]) as $names | ["program"] + $names,
        (.programs[], (.geometric_mean + {name: "mean"})
            | [.name] + [.[$names[]].speedup * 1000 | round / 1000]) | @tsv' "$study/crossval.json" |
        expand -t 18
}
