# shellcheck shell=bash
# shellcheck disable=SC2016 # The scripts that these tests write expand their own lines.
# --launcher, with scripts in the scheduler's place.

# shellcheck source=tests/e2e/training.lib.sh
source "$ROOT/tests/e2e/training.lib.sh"

# make_launcher LINE: in it, $job counts from 1. Every job runs in another folder, as on a node.
make_launcher() {
    printf '%s\n' '#!/bin/bash' 'job=1; until mkdir "job-$job" 2>/dev/null; do job=$((job + 1)); done' \
        'export NODE=$job' "$1" 'cd / && exec "$@"' >'my launcher'
    chmod +x 'my launcher'
}

readonly LAUNCHER=(--launcher "'./my launcher'")

test_a_pair_is_one_job_and_workers_may_exceed_the_cores() {
    local timing
    make_launcher :
    wrap_java 'echo "$NODE ${jar##*/}" >>runs'
    cp "$CALLS" a.jar
    cp "$CALLS" b.jar
    for timing in wall duet; do
        rm -f runs
        run inline-learn compare a.jar b.jar "${LAUNCHER[@]}" --java ./java --timing $timing --runs 3 --repeats 1 --workers 3 --json
        assert_json stdout ".timing == \"$timing\" and .seconds_b > 0"
        assert_equal 3 "$(sort runs | awk '{ jars[$1] = jars[$1] $2 } END { for (job in jars) print jars[job] }' | grep -cx a.jarb.jar)" "$timing pairs"
    done
    assert_equal '' "$(find . -name 'inline-learn-*')" 'what is left'
}

test_lost_jobs_are_retried_and_counted_once() {
    # Job 9 is the profile's. It is reported as failed, and its JVM starts only during the retry.
    make_launcher 'case $job in 1) exit 1 ;; 2) exit 0 ;; 11) "$@"; exec sleep 600 ;; 13) "$@" ;;
        9) setsid "$@" &>/dev/null & until [[ -e profiled ]]; do sleep 0.1; done; exit 9 ;; esac'
    wrap_java '[[ $* != *instrumented* ]] || echo "$NODE" >>profiled
        case $NODE in
        9) until [[ -e job-10 ]]; do sleep 0.1; done; "$JAVA_HOME/bin/java" "$@"; exec touch late ;;
        10) until [[ -e late ]]; do sleep 0.1; done ;;
        esac'
    run "${TRAIN[@]}" "${LAUNCHER[@]}" --java ./java --trials 3 --workers 1 --timeout 3s --queue-timeout 1s --json
    assert_json stdout '.trials == 3 and .trials_failed == 0'
    assert_contains stderr 'it gave no answer'
    assert_equal 3 "$(query 'SELECT count(*) FROM times')" 'the pairs'
    assert_equal '9 10' "$(xargs <profiled)" 'the jobs that profiled'
    inline-learn profile "$CALLS" -o once.csv --no-samples --quiet
    assert_equal "$(grep ^site, once.csv | cut -d, -f1-4)" "$(grep ^site, out/profile.csv | cut -d, -f1-4)" 'the counts'
}

test_nodes_may_differ_in_speed() {
    make_launcher :
    wrap_java 'exec echo "$((NODE % 2 + 1)) ms"'
    run "${TRAIN[@]}" "${LAUNCHER[@]}" --java ./java --time-regex '(\d) ms' --trials 1 --json
    assert_contains stderr 'with 0.0% noise'
    assert_json stdout '.ci95 == [1, 1]'
}

test_a_crash_on_a_node_is_the_jars_fault_and_no_loss() {
    make_launcher :
    wrap_java '[[ $jar != b.jar ]] || exit 7'
    cp "$CALLS" b.jar
    assert_fails 1 'b.jar failed with exit status 7' inline-learn compare "$CALLS" b.jar "${LAUNCHER[@]}" --java ./java
    assert_lacks stderr lost
}

test_a_launcher_that_never_works_is_an_error() {
    make_launcher 'echo no such partition >&2; exit 1'
    assert_fails 1 'lost 6 times in a row' "${TRAIN[@]}" "${LAUNCHER[@]}"
    assert_contains stderr 'no such partition'
    assert_fails 1 'no no-such-srun on PATH' "${TRAIN[@]}" --launcher 'no-such-srun -n1'
    assert_fails 2 '--launcher' "${TRAIN[@]}" --launcher "srun '"
    assert_fails 2 'different nodes' "${TRAIN[@]}" --launcher env --paper
    echo rubbish >job
    assert_fails 1 'it is not a job' inline-learn run-job job
}
