# shellcheck shell=bash
# shellcheck disable=SC2016 # The lines of wrap_java are expanded when the wrapper runs.
# `crossval`, `fit` and `--paper` on real JVMs.

# shellcheck source=tests/e2e/training.lib.sh
source "$ROOT/tests/e2e/training.lib.sh"

STUDY=(inline-learn crossval --repeats 1 --runs 2 --trials 3 --epsilon 0.5 -o out)
WALL=(--timing wall --target interpreter --whole-program)

test_the_table_and_what_reaches_the_left_out_program() {
    copy_programs a b c
    local study=("${STUDY[@]}" "${WALL[@]}" c.jar a.jar b.jar --java ./java)
    wrap_java 'echo "$jar" >>runs'
    run "${study[@]}" --json
    assert_status 0
    assert_json stdout '[.programs[] | .name, .trials, .runs] == ["a", 3, 2, "b", 3, 2, "c", 3, 2]'
    assert_json stdout '([.programs[].heuristic.speedup | log] | add / 3)
        - (.geometric_mean.heuristic.speedup | log) | fabs < 1e-9'
    assert_json stdout '.programs[0] | .original.seconds / .heuristic.seconds / .heuristic.speedup - 1 | fabs < 1e-9'
    assert_matches out/crossval.csv \
        '^program,original,passes_only,heuristic,fully_inlined,learned_cross,learned_same,best_encountered,'
    assert_equal 'a,1 b,1 c,1' "$(grep -v '^#' out/crossval.csv | cut -d, -f1,2 | tail -n +2 | xargs)"
    assert_equal 9 "$(grep -c /trial-0/ runs)" 'runs of trials'
    assert_contains out/report.html 'without b'

    inline-learn fit out/programs/{b,c} -o fitted.csv
    assert_same_file fitted.csv out/programs/a/cross-weights.csv

    cp -r out before
    : >runs
    "${study[@]}"
    assert_equal 0 "$(grep -c '\.jar$' runs || true)" 'runs of a finished study'
    assert_same_file before/crossval.csv out/crossval.csv

    sqlite3 out/programs/a/experience.db \
        'UPDATE trials SET speedup = speedup * number; UPDATE sites SET heat = 3 * heat, callee_size = 99'
    "${study[@]}"
    assert_same_file {before,out}/programs/a/cross-weights.csv
    assert_same_file {before,out}/programs/a/rounds.csv
    ! cmp -s {before,out}/programs/b/cross-weights.csv || fail "the trials of a do not reach b"
    ! cmp -s {before,out}/programs/b/rounds.csv || fail "b was not timed again"
}

# assert_strategy NUMBER OPTION...: the study timed the jar that `apply` writes with these options.
assert_strategy() {
    inline-learn apply a.jar -o expected.jar --target interpreter --whole-program -q "${@:2}"
    assert_same_file expected.jar "timed/$1/a.jar"
}

assert_strategies() {
    local own=out/programs/a
    local profile=(--profile "$own/profile.csv")
    assert_same_file a.jar timed/0/a.jar
    assert_strategy 1 "${profile[@]}" --policy passes-only
    assert_strategy 2 "${profile[@]}" --policy heuristic
    assert_strategy 3 "${profile[@]}" --policy all
    assert_strategy 4 "${profile[@]}" --weights "$own/cross-weights.csv"
    assert_strategy 5 "${profile[@]}" --weights "$own/weights.csv" --decisions "$own/same-decisions.csv"
    assert_strategy 6 "${profile[@]}" --weights "$own/weights.csv" --decisions "$own/best-decisions.csv"
    assert_strategy 7 --weights "$own/cross-weights.csv"
}

# weights_of FILE: those that are not zero.
weights_of() {
    awk -F, '!/^(#|term,)/ && $2 != 0 { printf "%s=%.6g\n", $1, $2 }' "$1" | xargs
}

test_each_strategy_gets_its_own_jar() {
    copy_programs a b
    mkdir timed
    wrap_java '[[ $jar != */0/a.jar ]] || cp -r "${jar%/0/a.jar}"/[0-7] timed'
    local study=("${STUDY[@]}" "${WALL[@]}" a.jar b.jar --java ./java --learning-rate 0 --square-rate 0)
    "${study[@]}"
    # Nothing moves at these rates: a training keeps the prior, and a fold has no weights at all.
    assert_equal 'constant=30 constant_arguments=6' "$(weights_of out/programs/a/weights.csv | tr ' ' '\n' | grep ^constant | xargs)"
    assert_equal '' "$(weights_of out/programs/a/cross-weights.csv)"
    sed -i -E 's/(#[0-9]+"?),1,/\1,0,/' out/programs/a/best-decisions.csv
    "${study[@]}"
    assert_strategies
    ! cmp -s timed/{4,5}/a.jar || fail 'the weights make no difference'
    ! cmp -s timed/{5,6}/a.jar || fail 'the decisions make no difference'
    ! cmp -s timed/{4,7}/a.jar || fail 'the profile makes no difference'
}

test_a_training_starts_from_the_given_weights() {
    local weights=$ROOT/tests/formats/weights-v1.csv
    inline-learn train "$CALLS" -o out --timing wall --repeats 1 --confirm-runs 2 --trials 2 \
        --weights "$weights" --learning-rate 0 --square-rate 0
    assert_equal "$(weights_of "$weights")" "$(weights_of out/weights.csv)"
    assert_json out/summary.json '.target == "interpreter"'
}

test_a_training_that_gave_up_is_not_finished() {
    copy_programs a b
    local study=("${STUDY[@]}" "${WALL[@]}" a.jar b.jar --java ./java --trials 22)
    wrap_java '[[ $jar != */trial-*/a.jar ]] || exit 7'
    assert_fails 1 'a: its training ended after 20 trials' "${study[@]}"
    assert_no_file out/programs/a/finished
    wrap_java '[[ $jar != */trial-*/b.jar ]] || kill -TERM $PPID'
    assert_fails 130 'b: ' "${study[@]}"
    assert_contains out/programs/a/finished '22 of 22 trials'
}

test_a_study_resumes_in_its_trials_and_in_its_rounds() {
    copy_programs a b
    printf '%s\n' name,jar,args,eval_args '../up,a.jar,train,eval' 'b,b.jar,train,eval' >suite.csv
    local study=("${STUDY[@]}" "${WALL[@]}" --suite suite.csv --java ./java --runs 3) first
    wrap_java 'echo "$*" >>runs
        if [[ $* == */trial-0/b.jar* && ! -e stopped ]]; then touch stopped; kill -TERM $PPID; fi
        if [[ -e out/programs/b/rounds.csv && ! -e killed ]]; then touch killed; kill -KILL $PPID; fi'
    assert_fails 130 'b: ' "${study[@]}"
    assert_fails 1 'has not ended' inline-learn report out
    run "${study[@]}"
    assert_status 137
    first=$(grep '^[0-9]' out/programs/b/rounds.csv)
    "${study[@]}"
    assert_equal "$first" "$(grep -m 1 '^[0-9]' out/programs/b/rounds.csv)"
    assert_equal 3 "$(grep -c '^[0-9]' out/programs/b/rounds.csv)"
    assert_equal 3 "$(grep -c '/trial-0/a.jar train$' runs)"
    assert_equal 3 "$(grep -c '/0/a.jar eval$' runs)"
    assert_equal 'crossval.csv programs report.html' "$(cd out && echo *)"
}

test_a_strategy_that_fails_gets_no_figure() {
    copy_programs a b
    wrap_java '[[ $jar != */2/b.jar ]] || exit 7'
    assert_fails 1 'the strategy heuristic failed' "${STUDY[@]}" "${WALL[@]}" a.jar b.jar --java ./java
    assert_matches out/crossval.csv '^b,1,[0-9.]+,,'
    assert_matches out/crossval.csv '^a,1,[0-9.]+,[0-9.]+,'
    assert_contains out/report.html 'No verdict'
    wrap_java :
    "${STUDY[@]}" "${WALL[@]}" a.jar b.jar --java ./java
    assert_matches out/crossval.csv '^b,1,[0-9.]+,[0-9.]+,'
    assert_fails 1 'the folder of a study' "${TRAIN[@]}"
}

test_equal_jars_are_left_out_together_and_more_trials_go_on() {
    copy_programs a c
    cp a.jar b.jar
    assert_fails 1 'the same jar' "${STUDY[@]}" a.jar b.jar
    "${STUDY[@]}" "${WALL[@]}" a.jar b.jar c.jar --trials 2
    run "${STUDY[@]}" "${WALL[@]}" a.jar b.jar c.jar --time-limit 1h --json
    assert_json stdout '[.programs[].trials] == [3, 3, 3]'
    inline-learn fit out/programs/c -o fitted.csv
    assert_same_file fitted.csv out/programs/a/cross-weights.csv
}

test_the_paper_trains_on_each_of_the_others_in_turn() {
    copy_programs a b c
    wrap_java 'echo "$*" >>runs'
    "${STUDY[@]}" --paper a.jar b.jar c.jar --trials 2 --java ./java
    assert_equal 12 "$(grep -c -- '-XX:-Inline .*/trial-0/' runs)" 'runs of trials'
    assert_same_file out/programs/c/from-*/weights.csv out/programs/a/cross-weights.csv
    assert_contains out/programs/a/cross-weights.csv '# scale: paper'
    assert_fails 1 'trained with --paper' inline-learn fit out/programs/a -o fitted.csv
}

test_the_paper_explores_cold_sites_and_ships_its_model() {
    local train=(inline-learn train "$CALLS" --paper --confirm-runs 2 -o out --java ./java)
    wrap_java 'echo "$jar" >>runs'
    "${train[@]}" --trials 2
    assert_equal 6 "$(sed -n '/trial-0/,$p' runs | head -n 6 | grep -c trial-0)" 'runs of two trials'
    assert_json out/summary.json '.paper and .whole_program and .target == "no-inline"
        and .timing == "wall" and [.finalists[].name] == ["model"]'
    assert_no_file out/profile.csv
    assert_equal 1 "$(query "SELECT count(*) FROM sites JOIN methods ON id = callee
        WHERE signature LIKE 'Main.cold%'")"
    inline-learn apply "$CALLS" --from out -o again.jar
    assert_same_file out/optimized.jar again.jar
    "${train[@]}" --trials 3
    assert_equal 1 "$(query 'SELECT count(DISTINCT original) FROM times')"
    assert_fails 1 'another --paper' "${train[@]}" --learning-rate 0.5
    assert_fails 2 'by the wall' "${train[@]}" --timing duet
    assert_fails 2 'replays no trial' "${train[@]}" --replay-window 5
    assert_fails 2 'learned with --paper' inline-learn train "$CALLS" --weights out/weights.csv
}

test_fit_names_what_is_wrong() {
    "${TRAIN[@]}" --trials 1
    cp -r out other
    sqlite3 other/experience.db "UPDATE facts SET value = 'c1' WHERE key = '--target'"
    mkdir empty
    assert_fails 2 'with -o' inline-learn fit out
    assert_fails 2 'given twice' inline-learn fit out ./out/ -o fitted.csv
    assert_fails 2 'would replace the trials' inline-learn fit out -o out/experience.db
    assert_fails 1 'empty holds no experience.db' inline-learn fit out empty -o fitted.csv
    assert_fails 1 'for one target' inline-learn fit out other -o fitted.csv
    assert_fails 1 'is for --target interpreter' inline-learn fit other --weights out/weights.csv -o fitted.csv
    assert_fails 1 'nothing to learn from' inline-learn fit out -o fitted.csv
    assert_no_file fitted.csv
    assert_no_file empty/experience.db
}

test_a_bad_study_fails_before_it_trains() {
    copy_programs a
    mkdir other
    cp a.jar other
    printf '%s\n' name,jar a,a.jar >suite.csv
    assert_fails 2 'two jars or more' "${STUDY[@]}" a.jar
    assert_fails 2 'the same name' "${STUDY[@]}" a.jar other/a.jar
    assert_fails 2 'give no others' "${STUDY[@]}" a.jar --suite suite.csv
    assert_fails 1 'lists one program' "${STUDY[@]}" --suite suite.csv
    assert_fails 1 z.jar "${STUDY[@]}" a.jar z.jar
    assert_fails 2 'two trials' "${STUDY[@]}" a.jar z.jar --trials 1
    printf '%s\n' name,jar,eval_args a,a.jar,wrong "b,$CALLS," >suite.csv
    wrap_java '[[ $jar != wrong ]] || exit 9'
    assert_fails 1 'exit status 9' "${STUDY[@]}" --suite suite.csv --java ./java
    assert_no_file out
}

test_training_still_applies_after_an_edit() {
    "${TRAIN[@]}" --trials 1
    sed -i -E 's/^# verdict: .*/# verdict: faster/; s/(#[0-9]+"?),1,[^,]*,/\1,0,0,/' out/decisions.csv
    sed 's/clamp(i, 100)/bounded(i)/
        s/^    private static int clamp/    private static int bounded(int x) { return x < 0 ? 0 : clamp(x, 100); }\n&/' \
        "$ROOT/tests/fixtures/calls/Main.java" >Main.java
    build_jar edited.jar --main Main Main.java "$ROOT/tests/fixtures/calls/Counter.java"
    run inline-learn apply edited.jar --from out -o out.jar --json
    assert_json stdout '.stale_rows == 2'
    assert_equal "$(java -jar "$CALLS")" "$(java -jar out.jar)"
    inline-learn sites edited.jar --from out >sites.csv
    assert_matches sites.csv '>Main.bounded.*,1,$'
    assert_matches sites.csv '^Main.bounded.*>Main.clamp.*,1,$'
    assert_matches sites.csv '>Main.square.*,0,not-chosen$'
    assert_matches sites.csv '>Main.cold.*,0,not-chosen$'
}
