# shellcheck shell=bash
# The benchmark jars, on their shortest runs, come out of the optimizer unharmed.

# shellcheck source=tests/e2e/optimizer.lib.sh
source "$ROOT/tests/e2e/optimizer.lib.sh"

# assert_equivalent NAME OPTIMIZED.jar
assert_equivalent() {
    assert_same_links "$JAVA_HOME" "$BENCHMARKS/$1.jar" "$2"
    assert_same_run "$JAVA_HOME" "$BENCHMARKS/$1.jar" "$2" 1
}

goes_through_the_ir() {
    optimize "$BENCHMARKS/$1.jar" out.jar --policy passes-only
    assert_json stdout '.sites_inlined == 0 and .methods_skipped <= 0.005 * .methods'
    assert_equivalent "$1" out.jar
}

survives_inlining() {
    inline_all "$BENCHMARKS/$1.jar" out.jar
    assert_json stdout '.widened == 0'
    assert_equivalent "$1" out.jar
}

survives_bounded_inlining() {
    local mode
    for mode in '' --whole-program; do
        inline_all "$BENCHMARKS/$1.jar" out.jar --max-growth 30 ${mode:+"$mode"}
        assert_equivalent "$1" out.jar
    done
}

survives_whole_program_inlining_twice() {
    inline_all "$BENCHMARKS/$1.jar" once.jar --whole-program
    assert_equivalent "$1" once.jar
    rewrite once.jar twice.jar --policy all --whole-program
    assert_equivalent "$1" twice.jar
}

mapfile -t names < <(awk -F, 'FNR > 1 { print $1 }' "$ROOT"/benchmarks/{workloads,stand-ins}.csv)
for_each goes_through_the_ir "${names[@]}"
# With no limit on growth the largest take minutes, which is left to `make bench-inline-all`.
for_each survives_bounded_inlining h2 rhino math
for_each survives_inlining xz jsoup sat matrix illness compress
for_each survives_whole_program_inlining_twice xz jsoup sat matrix illness compress

test_whole_program_widens_and_inlines_more() {
    local inlined
    inline_all "$BENCHMARKS/jsoup.jar" open.jar
    inlined=$(jq .sites_inlined stdout)
    inline_all "$BENCHMARKS/jsoup.jar" closed.jar --whole-program
    assert_json stdout ".widened > 0 and .sites_inlined > $inlined"
}

test_bytes_do_not_depend_on_threads() {
    local mode threads
    for mode in '' --whole-program; do
        for threads in 1 2 7; do
            inline_all "$BENCHMARKS/jsoup.jar" "$threads.jar" --threads "$threads" ${mode:+"$mode"}
            assert_same_file 1.jar "$threads.jar"
        done
    done
}

test_bytes_do_not_depend_on_time_zone_or_checking() {
    TZ=UTC0 inline_all "$BENCHMARKS/xz.jar" checked.jar
    TZ=EAST-13 inline-learn apply "$BENCHMARKS/xz.jar" -o unchecked.jar --policy all --rewrite-all
    assert_same_file checked.jar unchecked.jar
}

# The checker that the tests above rely on must notice a class that does not verify.
test_link_checker_reports_a_bad_class() {
    echo 'method bad ()I, aconst_null, ireturn' >bad.txt
    bytecode_tool Assemble bad.txt bad.jar 61 61
    run java -jar "$BUILD/tools/link-check.jar" bad.jar
    assert_equal $'Calls linked\nCase VerifyError' "$(cat stdout)"
}
