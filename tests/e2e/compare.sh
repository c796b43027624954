# shellcheck shell=bash
# `compare`, and through it the harness, on real JVMs.

WORKLOAD=$FIXTURES/workload.jar
COMPARE=(inline-learn compare "$WORKLOAD" "$WORKLOAD" --runs 2 --repeats 1)

# jar_with_manifest OUT.jar LINE...: a jar with no classes.
jar_with_manifest() {
    printf '%s\n' "${@:2}" >manifest
    jar --create --file "$1" --manifest manifest
}

test_json_is_one_object() {
    run "${COMPARE[@]}" --json
    assert_status 0
    assert_json stdout '.runs == 2 and .timing == "wall" and .seconds_a > 0'
    assert_json stdout '.ci95[0] <= .speedup and .speedup <= .ci95[1]'
}

test_the_wall_is_read_with_rdtscp_where_that_is_steady() {
    local expected=clock_gettime
    local sources=/sys/devices/system/clocksource/clocksource0/available_clocksource
    if grep -qw rdtscp /proc/cpuinfo && grep -qw nonstop_tsc /proc/cpuinfo &&
        { [[ ! -r $sources ]] || grep -q tsc $sources; }; then
        expected=rdtscp
    fi
    run "${COMPARE[@]}" --json
    assert_json stdout ".clock == \"$expected\""
}

test_duets_print_a_summary() {
    run "${COMPARE[@]}" --timing duet --target c1
    assert_status 0
    assert_matches stdout '^Speedup of B: [0-9.]+x \(95% interval .* 2 runs in duets'
    assert_contains stderr 'differs from itself by'
}

test_min_speedup_sets_the_status() {
    run "${COMPARE[@]}" --runs 4 --quiet --min-speedup 0.000001
    assert_status 0
    assert_same_file /dev/null stderr
    assert_fails 3 '--min-speedup 1000 is not met' "${COMPARE[@]}" --json --min-speedup 1000
    assert_json stdout '.runs == 2'
}

test_arguments_arrive_as_written() {
    # shellcheck disable=SC2016 # Nothing may expand these.
    local words=('a b' '$(touch x)' '' '*' --help @file)
    run "${COMPARE[@]}" --jvm-arg -Dmode=echo -- "${words[@]}"
    assert_status 0
    assert_equal "$(printf '%s\n' "${words[@]}")" "$(cat arguments)"
}

test_each_run_gets_a_fresh_folder() {
    mkdir 'my tmp'
    TMPDIR='my tmp' run "${COMPARE[@]}" --timing duet --jvm-arg -Dmode=claim -- '{tmp}'
    assert_status 0
    assert_equal '' "$(ls -A 'my tmp')" 'what is left'
}

test_other_output_fails_unless_only_the_exit_is_checked() {
    assert_fails 1 'line 1 is "answer 2", not "answer 1"' \
        "${COMPARE[@]}" --jvm-arg-a -Danswer=1 --jvm-arg-b -Danswer=2
    run "${COMPARE[@]}" --jvm-arg-b -Danswer=2 --check exit
    assert_status 0
}

test_varying_output_is_held_to_its_stable_lines() {
    run "${COMPARE[@]}" --jvm-arg -Dmode=clock
    assert_status 0
    assert_contains stderr 'only its stable lines'
    assert_fails 1 'lacks line 2, "answer 42"' \
        "${COMPARE[@]}" --jvm-arg -Dmode=clock --jvm-arg-b -Danswer=2
}

test_auto_times_a_waiting_program_by_the_wall() {
    run "${COMPARE[@]}" --timing auto --json --jvm-arg -Dmode=sleep
    assert_status 0
    assert_json stdout '.timing == "wall"'
    assert_contains stderr 'waits for'
}

test_auto_times_a_parallel_program_by_the_wall() {
    run "${COMPARE[@]}" --timing auto --json --jvm-arg -Dmode=parallel
    assert_status 0
    assert_json stdout '.timing == "wall"'
    assert_contains stderr 'works in parallel'
}

test_threads_that_only_start_and_end_are_no_parallel_work() {
    run "${COMPARE[@]}" --timing auto --repeats 1 --jvm-arg -Dmode=timers
    assert_status 0
    assert_lacks stderr 'works in parallel'
}

test_manifest_class_path_follows_a_copy_of_the_jar() {
    mkdir app 'app/my lib' elsewhere
    cp "$WORKLOAD" 'app/my lib/'
    jar_with_manifest app/app.jar 'Main-Class: Main' 'Class-Path: my%20lib/workload.jar'
    cp app/app.jar elsewhere/
    run inline-learn compare app/app.jar elsewhere/app.jar --runs 2
    assert_status 0
}

test_no_main_class() {
    jar_with_manifest library.jar 'Name-Of-It: library'
    local compare=(inline-learn compare library.jar library.jar --runs 2)
    assert_fails 1 'library.jar has no main class' "${compare[@]}"
    assert_fails 1 'Could not find or load main class Absent' "${compare[@]}" --main Absent
    run "${compare[@]}" --main Main --cp "$WORKLOAD"
    assert_status 0
}

test_missing_or_corrupt_jar() {
    head -c 200 "$WORKLOAD" >cut.jar
    assert_fails 1 absent.jar inline-learn compare absent.jar "$WORKLOAD"
    assert_fails 1 cut.jar inline-learn compare "$WORKLOAD" cut.jar
}

test_a_jar_that_changes_meanwhile_ends_the_timing() {
    local side
    cp "$WORKLOAD" a.jar
    cp "$WORKLOAD" b.jar
    for side in a b; do
        assert_fails 1 "$side.jar was changed or removed" \
            inline-learn compare a.jar b.jar --runs 2 "--jvm-arg-$side" -Dmode=rebuild
    done
}

test_no_java() {
    assert_fails 1 'no java at absent/java' "${COMPARE[@]}" --java absent/java
    assert_fails 1 'where JAVA_HOME points' env JAVA_HOME="$PWD" "${COMPARE[@]}"
    assert_fails 1 'no java on PATH' env -u JAVA_HOME PATH="$BUILD" "${COMPARE[@]}"
}

test_failing_workload() {
    assert_fails 1 'IllegalStateException: no such table' "${COMPARE[@]}" --jvm-arg-b -Dmode=throw
    assert_contains stderr 'exit status 1'
    assert_fails 1 'Too small maximum heap' "${COMPARE[@]}" --jvm-arg -Xmx1k
}

test_hanging_workload() {
    assert_fails 1 'still running after 1 s' "${COMPARE[@]}" --jvm-arg -Dmode=hang --timeout 1s
    wait_until workload_is_gone
}

workload_is_up() {
    (($(find pids -type f 2>/dev/null | wc -l) == 2))
}

# A zombie is dead: in a container, nothing may ever reap it.
workload_is_gone() {
    local file
    for file in pids/*; do
        ! grep -qsE '^State:\s+[^Z[:space:]]' "/proc/${file#pids/}/status" || return 1
    done
}

scratch_is_gone() {
    [[ -z $(ls -A scratch) ]]
}

# stop_with SIGNAL STATUS: nothing outlives the signal, not even the JVM's own child.
stop_with() {
    mkdir scratch
    TMPDIR=scratch "${COMPARE[@]}" --jvm-arg -Dmode=hang >stdout 2>stderr &
    local tool=$!
    wait_until workload_is_up
    ! workload_is_gone || fail 'the workload is not running'
    ! scratch_is_gone || fail 'there is no scratch folder'
    kill "-$1" "$tool"
    local ended=0
    wait "$tool" || ended=$?
    assert_equal "$2" "$ended" 'exit status'
    wait_until workload_is_gone
    wait_until scratch_is_gone
}

test_ctrl_c_leaves_nothing_behind() {
    stop_with INT 130
    assert_contains stderr 'inline-learn: interrupted'
}

test_kill_9_leaves_nothing_behind() {
    stop_with KILL 137
}
