# shellcheck shell=bash
# shellcheck disable=SC2016 # The lines of wrap_java are expanded when the wrapper runs.
# `train` on real JVMs: its files, resuming, failed trials and bad input.

# shellcheck source=tests/e2e/training.lib.sh
source "$ROOT/tests/e2e/training.lib.sh"

has_two_trials() {
    [[ $(query 'SELECT count(*) >= 2 FROM trials' 2>/dev/null) == 1 ]]
}

# The folder's name marks this test's JVMs.
has_no_jvm() {
    ! pgrep -f -- "-Dmark=$PWD" >/dev/null
}

# stop_and_resume SIGNAL STATUS
stop_and_resume() {
    local train=("${TRAIN[@]}" --jvm-arg "-Dmark=$PWD") pid kept count status=0
    env --default-signal=INT "${train[@]}" --trials 100000 &
    pid=$!
    wait_until has_two_trials
    assert_fails 1 'another training is using out' "${train[@]}"
    kept=$(query 'SELECT hex(inlined), speedup FROM trials WHERE number <= 2')
    kill "-$1" $pid
    wait $pid || status=$?
    assert_equal "$2" $status 'the exit status'
    wait_until has_no_jvm
    count=$(sqlite3 out/experience.db 'SELECT count(*) FROM trials')

    run "${train[@]}" --trials $((count + 2)) --json
    assert_status 0
    assert_contains stderr "Resuming after the $count trials"
    assert_json stdout ".trials == $count + 2"
    assert_equal "$kept" "$(query 'SELECT hex(inlined), speedup FROM trials WHERE number <= 2')"
    assert_equal $((count + 2)) "$(query 'SELECT count(DISTINCT draw) FROM trials')"
}

test_apply_from_gives_the_trained_jar() {
    cp "$CALLS" "it's here.jar"
    run inline-learn train "it's here.jar" "${QUICK[@]}" --trials 3 --whole-program \
        --jvm-arg -Dmode=slow-original --confirm-runs 5
    assert_status 0
    assert_contains stderr 'will take about'
    assert_matches stdout '^Speedup: +[0-9.]+x \(95% interval'
    local folder="results/it's here"
    assert_json "$folder/summary.json" '.trials == 3 and .ci95[0] <= .speedup and .runs == 5'
    # The passes alone may leave the jar as it is.
    assert_json "$folder/summary.json" \
        '.winner == "passes-only" or (.verdict == "faster") == (.ci95[0] > 1)'
    assert_json "$folder/summary.json" '.jvm_seconds <= .seconds and .sites_explored >= 4'
    assert_equal 22 "$(grep -vc '^#' "$folder/weights.csv")"
    assert_equal 4 "$(grep -vc '^#' "$folder/trials.csv")"
    bash -c "$(tail -n 1 stdout)"
    assert_same_file "$folder/optimized.jar" optimized.jar
    assert_equal "$(java -jar "$CALLS")" "$(java -jar optimized.jar)"
    inline-learn apply "$FIXTURES/workload.jar" --weights "$folder/weights.csv" -o other.jar
    assert_equal 'answer 42' "$(java -jar other.jar)"
}

test_duets_train_a_library_through_its_driver() {
    unzip -q "$CALLS"
    jar --create --file driver.jar Counter.class
    jar --create --file library.jar Main.class
    run inline-learn train library.jar --cp driver.jar --main Main -o out --timing duet \
        --repeats 1 --confirm-runs 2 --trials 4 --json
    assert_status 0
    assert_same_file out/summary.json stdout
    assert_json stdout '.timing == "duet" and .trials == 4 and .trials_failed == 0'
    assert_json stdout '.workers == 1 or .worker_idle_share > .outside_jvm_share'
    assert_json stdout '.worker_idle_share < 1'
    (cd META-INF && inline-learn apply ../library.jar --from ../out -o ../again.jar)
    assert_same_file out/optimized.jar again.jar
    rm driver.jar
    assert_fails 1 "the training's --cp has $PWD/driver.jar" inline-learn apply library.jar --from out -o gone.jar
    inline-learn apply library.jar --from out --cp : -o gone.jar
}

test_resumes_after_ctrl_c() {
    stop_and_resume INT 130
}

test_resumes_after_kill() {
    stop_and_resume KILL 137
}

test_resuming_another_set_up_is_refused() {
    "${TRAIN[@]}" --trials 1
    cp -r out before
    assert_fails 1 'another jar' inline-learn train "$FIXTURES/workload.jar" "${QUICK[@]}" -o out
    assert_fails 1 'another --target' "${TRAIN[@]}" --target c1
    assert_fails 1 'another --whole-program' "${TRAIN[@]}" --whole-program
    assert_fails 1 'another --jvm-arg' "${TRAIN[@]}" --jvm-arg -Xss1m
    assert_fails 1 'another --timing' "${TRAIN[@]}" --timing duet
    assert_fails 1 'another argument list' "${TRAIN[@]}" -- more
    assert_fails 1 'overwrite its input' inline-learn train out/optimized.jar -o out
    diff -r before out
    sqlite3 out/experience.db "UPDATE facts SET value = 'Other 11' WHERE key = 'JVM'"
    assert_fails 1 "another JVM (then 'Other 11'" "${TRAIN[@]}"
}

test_wrong_trials_are_recorded_and_never_shipped() {
    wrap_java '[[ $jar != */trial-* ]] || cp "$jar" last-trial.jar'
    run "${TRAIN[@]}" --trials 2 --jvm-arg -Dmode=wrong-trials --json --java ./java \
        --whole-program --exclude 'other.**'
    assert_status 0
    assert_contains stderr 'bug in inline-learn'
    assert_json stdout '.trials_failed == 2 and .verdict == "no-gain" and .winner == null'
    assert_contains out/trials.csv 'something else'
    assert_same_file "$CALLS" out/optimized.jar
    assert_contains stderr 'weights.csv holds the starting weights'
    bash -c "$(grep '^  inline-learn apply' stderr | tail -n 1)"
    assert_same_file last-trial.jar failed.jar
    assert_contains stderr "inline-learn bisect $CALLS --policy passes-only --decisions out/failed-"
    run bash -c "$(grep '^  inline-learn bisect' stderr | tail -n 1)"
    assert_contains stdout 'Nothing differs' # The program is wrong only in a trial's folder.
}

# With no flips, the model's choice is that of the trial, and would pass if it ran again.
test_a_choice_that_crashed_once_is_no_finalist() {
    wrap_java '[[ $jar != */trial-* || -e crashed ]] || { touch crashed; exit 9; }'
    TERM=xterm script --quiet --return screen \
        --command "${TRAIN[*]@Q} --trials 1 --epsilon 0 --java ./java"
    assert_contains screen 'Trial 1 of 1, none passed'
    assert_contains out/trials.csv 'failed with exit status 9'
    assert_json out/summary.json '.trials_failed == 1 and .winner != null'
    assert_json out/summary.json '[.finalists[].name] == ["passes-only", "heuristic"]'
}

test_the_original_is_timed_beside_the_trials() {
    wrap_java 'echo "$jar" >>jars'
    "${TRAIN[@]}" --trials 1 --java ./java
    sed -n '/trial-0/,$p' jars | sort -u >timed
    local trial
    trial=$(grep trial-0 timed)
    assert_equal "${trial/trial-0/original}"$'\n'"$trial" "$(cat timed)" 'the jars that were timed'
}

test_a_program_that_depends_on_its_folder_is_told_so() {
    wrap_java 'dirname "$jar"'
    assert_fails 1 'must not depend on the folder' "${TRAIN[@]}" --java ./java
    assert_lacks stderr 'bug in inline-learn'
}

test_earlier_results_are_replaced_together_or_not_at_all() {
    "${TRAIN[@]}" --trials 1
    echo 'an earlier result' | tee out/{optimized.jar,weights.csv,decisions.csv} >earlier
    rm out/summary.json
    mkdir out/summary.json
    assert_fails 1 out/summary.json "${TRAIN[@]}" --trials 1
    rm out/experience.db
    assert_fails 1 'not the trials behind it' "${TRAIN[@]}"
    local file
    for file in out/{optimized.jar,weights.csv,decisions.csv}; do
        assert_same_file earlier "$file"
    done
}

# The original sleeps and its copies do not, so by the clock alone the verdict would be `faster`.
test_an_unchanged_jar_is_no_gain() {
    run "${TRAIN[@]}" --exclude '**' --jvm-arg -Dmode=slow-original --confirm-runs 5
    assert_status 0
    assert_matches stdout '^Verdict: +no-gain'
    assert_matches stdout '^Winner: +none'
}

test_a_terminal_gets_one_status_line_and_a_log_plain_lines() {
    TERM=xterm script --quiet --return --command "${TRAIN[*]@Q} --trials 1" screen
    assert_matches screen $'\rTrial 1 of 1, best [0-9.]+x, about [^\r]* left\e\\[K\r'
    assert_contains screen $'\r\e[KVerdict:'
    run "${TRAIN[@]}" --trials 1
    assert_status 0
    assert_contains stderr 'Running the original'
    assert_lacks stderr $'\r'
    assert_lacks stderr $'\e'
}

test_the_time_limit_ends_the_search() {
    run "${TRAIN[@]}" --trials 100000 --time-limit 1ms --json
    assert_status 0
    assert_contains stderr 'or the time limit will take about'
    assert_contains stderr 'The time limit ended the search'
    assert_json stdout '.trials < 100000'
}

test_bad_input_names_the_cause() {
    local workload=(inline-learn train "$FIXTURES/workload.jar" "${QUICK[@]}" -o out)
    head -c 300 "$CALLS" >cut.jar
    unzip -q "$CALLS"
    jar --create --file plain.jar Main.class
    assert_fails 1 missing.jar inline-learn train missing.jar
    assert_fails 1 cut.jar inline-learn train cut.jar
    assert_fails 1 'no main class' inline-learn train plain.jar
    assert_fails 1 no-java inline-learn train "$CALLS" --java ./no-java
    assert_no_file results
    assert_fails 1 'no such table' "${workload[@]}" --jvm-arg -Dmode=throw
    assert_fails 1 --timeout "${workload[@]}" --jvm-arg -Dmode=hang --timeout 1s
    # The failures bound the folder to nothing, and a program with no call to inline is no error.
    run "${workload[@]}" --json
    assert_status 0
    assert_contains stderr 'nothing to try'
    assert_json stdout '.trials == 0'
    echo 'not a database' >out/experience.db
    assert_fails 1 'not an experience store' "${workload[@]}"
}
