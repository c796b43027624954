# shellcheck shell=bash
# The script behind `make bench`, with a made-up tool and JVM, and made-up times.

# A jar is a text here, and the JVM prints it. The tool spoils it in the mode that SPOIL names.
make_fakes() {
    mkdir -p jdk/bin build/benchmarks
    echo result >build/benchmarks/xz.jar
    cat >jdk/bin/java <<'END'
#!/bin/bash
[[ $1 == --version ]] && printf 'java\nMade-up Runtime Environment\n' || cat "${@: -2:1}"
END
    cat >tool <<'END'
#!/bin/bash
if [[ $1 == train ]]; then
    echo "${@: -1}" >>"$TRAINED_AT"
    printf '{"trials": 100, "trials_failed": %d, "verdict": "faster"}' "${FAILED:-0}"
else
    [[ ${*: -1} == */${SPOIL-}/* ]] && echo other >"${@: -1}" || cp "$5" "${@: -1}"
    echo '{"code_bytes_in": 100, "code_bytes_out": 104}'
fi
END
    chmod +x tool jdk/bin/java
}

speedup() {
    run env REFERENCE="$PWD/reference" SCRATCH="$PWD/scratch" BUILD="$PWD/build" JDK="$PWD/jdk" \
        BINARY="$PWD/tool" TRAINED_AT="$PWD/trained-at" PROGRAMS=xz AGAIN= PEERS= ROUNDS=6 LONG_ROUNDS=0 \
        "$@" "$ROOT/benchmarks/speedup.sh" c1
}

test_the_interval_is_students_on_the_rounds_ratios() {
    local folder seconds
    make_fakes
    speedup
    folder=$(echo scratch/*/speedup-c1/xz-*)
    assert_equal '25 25' "$(xargs <trained-at)" 'the arguments of training'
    for seconds in 1 1 1 4 4 4; do
        echo " default 2 original $seconds whole-program $((seconds * 2))"
    done >"$folder/50.times"
    rm "$folder/rows.csv"
    speedup
    # The log ratios are ±ln 2, so half the interval is 2.571 ln 2 / sqrt 5 = 0.797.
    assert_matches reference/speedup-c1.csv '^xz,real,short,50,default,ok,6,1.0000,0.45[01].,2.21[5-9].,1.04,100,0,faster,'
    assert_matches reference/speedup-c1.csv '^xz,real,short,50,whole-program,ok,6,0.5000,0.5000,0.5000,'
    assert_contains stdout 'Geometric mean, short runs, default: 1 (0.451 to 2.21'
}

test_other_rounds_reuse_the_trainings_and_no_peer_is_no_verdict() {
    make_fakes
    speedup
    speedup ROUNDS=5
    assert_matches reference/speedup-c1.csv '^xz,real,short,50,default,ok,5,'
    assert_equal '25 25' "$(xargs <trained-at)" 'the trainings'
    assert_contains stdout 'no verdict, since no peer gave a jar that works'
    speedup ROUNDS=4
    assert_status 2
}

test_a_round_whose_original_fails_is_not_kept() {
    make_fakes
    # shellcheck disable=SC2016 # For the made-up JVM to expand.
    echo '[[ ${*: -2:1} != */original/* ]] || { echo >>"$0.runs"; (($(wc -l <"$0.runs") != 3)); }' >>jdk/bin/java
    speedup
    assert_status 1
    assert_contains stderr 'The original failed'
    speedup
    assert_matches reference/speedup-c1.csv '^xz,real,short,50,default,ok,6,'
}

test_a_jar_that_prints_something_else_gets_no_figure() {
    make_fakes
    speedup SPOIL=default
    assert_matches reference/speedup-c1.csv '^xz,real,short,50,default,wrong-output,0,,,,'
    assert_matches reference/speedup-c1.csv '^xz,real,short,50,whole-program,ok,6,'
    assert_contains stdout 'Our jars that fail: 1 '
}

test_failed_trials_are_judged() {
    make_fakes
    speedup FAILED=1
    assert_contains stdout 'Trials that failed: 2 (target == 0)'
}

# The made-up JVM, as ProGuard: its jar prints FIRST_JAR, or SECOND_JAR once it is told not to inline.
make_proguard() {
    make_fakes
    mkdir -p "build/peers/proguard-$(sha256sum <"$ROOT/benchmarks/peers/proguard.xml" | cut -c 1-12)"
    cat >jdk/bin/java <<'END'
#!/bin/bash
case $* in
--version) printf 'java\nMade-up Runtime Environment\n' ;;
*proguard.ProGuard*)
    options=${!#} && options=${options#@}
    grep -qxe '-optimizations !method/inlining/unique' "$options" && jar="$SECOND_JAR second" || jar="$FIRST_JAR first"
    echo "$jar" >"${options%.pro}"
    ;;
*) cut -d ' ' -f 1 "${@: -2:1}" ;;
esac
END
}

assert_proguards_jar() {
    assert_equal "$1" "$(cut -d ' ' -f 2 scratch/*/speedup-c1/xz-*/proguard/xz.jar)" "ProGuard's jar that is timed"
}

# assert_choice JAR ROUND: the jar that is timed if all rounds of the choice were like that one.
assert_choice() {
    sed -i "s/.*/ $2/" scratch/choices/xz-*/50.times
    rm -r scratch/*/speedup-c1/xz-*
    speedup PEERS=proguard
    assert_proguards_jar "$1"
}

test_proguard_gets_the_faster_of_its_two_settings() {
    make_proguard
    export FIRST_JAR=result SECOND_JAR=result
    speedup PEERS=proguard
    assert_equal 20 "$(cat scratch/choices/xz-*/50.times | wc -l)" 'the rounds of the choice'
    assert_choice second 'first 1.01 second 1'
    assert_choice first 'first 1 second 1.01'
    assert_choice second 'first failed second 1'
    assert_choice first 'first 1 second failed'
    assert_matches reference/speedup-c1.csv '^xz,real,short,50,proguard,ok,6,'
}

test_proguard_fails_only_if_both_of_its_settings_do() {
    make_proguard
    speedup PEERS=proguard FIRST_JAR=other SECOND_JAR=result
    assert_proguards_jar second
    rm -r scratch
    speedup PEERS=proguard FIRST_JAR=result SECOND_JAR=other
    assert_proguards_jar first
    rm -r scratch
    speedup PEERS=proguard FIRST_JAR=other SECOND_JAR=other
    assert_matches reference/speedup-c1.csv '^xz,real,short,50,proguard,wrong-output,'
}

# The made-up JVM, as Soot: it writes a class, logs its options, and exits with SOOT_STATUS unless all is reachable.
make_soot() {
    make_fakes
    mkdir -p "build/peers/soot-$(sha256sum <"$ROOT/benchmarks/peers/soot.xml" | cut -c 1-12)"
    echo result >result && rm build/benchmarks/xz.jar && zip -q build/benchmarks/xz.jar result
    cat >jdk/bin/java <<'END'
#!/bin/bash
case $* in
--version) printf 'java\nMade-up Runtime Environment\n' ;;
*soot.Main*)
    grep -o 'all-reachable\|max-container-size' <<<"$*" | xargs echo soot >>"$0.log"
    mkdir -p "${!#}" && touch "${!#}/A.class"
    [[ $* == *all-reachable* ]] || exit "${SOOT_STATUS:-0}"
    ;;
*-XX:-DontCompileHugeMethods*) echo "  50  7  1  A::loop (${LOOP_BYTES:-100} bytes)" ;;
*) echo result ;;
esac
END
}

test_soot_runs_again_if_a_hot_method_is_too_large_to_compile() {
    make_soot
    speedup PEERS=soot LOOP_BYTES=7999
    assert_equal soot "$(xargs <jdk/bin/java.log)" 'the runs of Soot'
    rm -r scratch jdk/bin/java.log
    speedup PEERS=soot LOOP_BYTES=9343
    assert_equal 'soot soot max-container-size' "$(xargs <jdk/bin/java.log)" 'the runs of Soot'
    assert_matches reference/speedup-c1.csv '^xz,real,short,50,soot,ok,6,'
}

test_soot_runs_again_after_a_crash_but_not_after_a_time_out() {
    make_soot
    speedup PEERS=soot SOOT_STATUS=1
    assert_equal 'soot soot all-reachable' "$(xargs <jdk/bin/java.log)" 'the runs of Soot'
    assert_matches reference/speedup-c1.csv '^xz,real,short,50,soot,ok,6,'
    rm -r scratch jdk/bin/java.log
    speedup PEERS=soot SOOT_STATUS=124
    assert_equal soot "$(xargs <jdk/bin/java.log)" 'the runs of Soot'
    assert_matches reference/speedup-c1.csv '^xz,real,short,50,soot,no-output,'
}
