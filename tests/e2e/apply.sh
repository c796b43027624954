# shellcheck shell=bash
# `apply` and `sites`: policies, the files that they read, and the files that they write.

CALLS=$FIXTURES/calls.jar
WEIGHTS=$ROOT/tests/formats/weights-v1.csv
DECISIONS=$ROOT/tests/formats/decisions-v1.csv
MAIN='Main.main([Ljava/lang/String;)V'

# decision_of CALLEE OPTION...: prints "decision,reason" for main's call to it.
decision_of() {
    inline-learn sites "$CALLS" "${@:2}" | grep -F "$MAIN>$1" | rev | cut -d, -f1,2 | rev
}

# training_folder DIR: what `train` would leave, made of the samples.
training_folder() {
    mkdir "$1"
    cp "$WEIGHTS" "$1/weights.csv"
    cp "$DECISIONS" "$1/decisions.csv"
    inline-learn profile --no-samples "$CALLS" -o "$1/profile.csv" --quiet >/dev/null
}

test_every_policy_keeps_the_output() {
    local policy
    java -jar "$CALLS" a b >expected
    for policy in learned heuristic all passes-only; do
        inline-learn apply "$CALLS" -o out.jar --policy $policy --check-ir --json >$policy.json
        java -jar out.jar a b >actual
        assert_same_file expected actual
    done
    assert_json passes-only.json '.sites_inlined == 0'
    assert_json heuristic.json '.sites_inlined >= 3'
    assert_json all.json '.sites_inlined >= 3 and .classes == 2 and .widened == 0'
    assert_json passes-only.json ".bytes_out == $(stat -c %s out.jar) and .code_bytes_in > 0"
    assert_json learned.json '.versions | .tool and .jdk and (.model | test("^builtin-[0-9a-f]{16}$"))'
}

test_sites_gives_reasons() {
    assert_equal 1, "$(decision_of Main.square --policy all)"
    assert_equal 0,not-chosen "$(decision_of Main.square --policy passes-only)"
    assert_equal 0,outside-input "$(decision_of java/lang/Thread.sleep --policy passes-only)"
    assert_equal 0,not-chosen \
        "$(decision_of Main.square --policy all --exclude-site "$MAIN>Main.square(I)I#0")"
}

test_weights_decide_and_decisions_overrule_them() {
    sed 's/^constant,.*/constant,-1000/' "$WEIGHTS" >never.csv
    sed 's/^constant,.*/constant,100000/' "$WEIGHTS" >always.csv
    assert_equal 1, "$(decision_of Main.clamp --weights always.csv)"
    assert_equal 0,not-chosen "$(decision_of Main.square --weights never.csv)"
    assert_equal 1, "$(decision_of Main.square --weights never.csv --decisions "$DECISIONS")"
    assert_equal 0,not-chosen "$(decision_of Main.clamp --weights always.csv --decisions "$DECISIONS")"
}

test_weights_come_with_advice() {
    run inline-learn apply "$CALLS" -o out.jar --weights "$WEIGHTS"
    assert_contains stdout 'measures it for --profile'
    run inline-learn apply "$CALLS" -o out.jar --weights "$WEIGHTS" --policy all
    assert_contains stderr '--policy all chooses without the weights'
}

test_a_saved_table_of_sites_reads_as_decisions() {
    inline-learn sites "$CALLS" --policy all -o sites.csv
    inline-learn apply "$CALLS" --policy all -o all.jar
    inline-learn apply "$CALLS" --policy passes-only --decisions sites.csv -o again.jar
    assert_same_file all.jar again.jar
}

test_sites_overwrites_no_jar() {
    cp "$CALLS" app.zip
    cp "$CALLS" fast.jar
    assert_fails 2 'names a jar' inline-learn sites app.zip -o ./app.zip
    assert_fails 2 'names a jar' inline-learn sites app.zip -o fast.jar
    assert_same_file "$CALLS" app.zip
    assert_same_file "$CALLS" fast.jar
}

test_sites_never_replaces_a_file_that_it_reads() {
    training_folder trained
    cp trained/profile.csv before.csv
    assert_fails 2 'would replace' inline-learn sites "$CALLS" --from trained -o trained/profile.csv
    assert_fails 2 'would replace' inline-learn sites "$CALLS" --profile before.csv -o before.csv
    assert_same_file before.csv trained/profile.csv
}

test_only_from_implies_the_whole_program() {
    training_folder trained
    run inline-learn apply "$CALLS" -o out.jar --decisions "$DECISIONS" --json
    assert_json stdout '.widened == 0'
    assert_contains stderr 'was trained with --whole-program'
    run inline-learn apply "$CALLS" -o out.jar --from trained --json
    assert_json stdout '.widened > 0 and .stale_rows == 0'
    # It has no row, and the profile says that it never ran.
    assert_equal 0,not-chosen "$(decision_of Main.cold --from trained)"
}

test_from_copies_the_input_after_no_gain() {
    training_folder trained
    sed -i 's/verdict: faster/verdict: no-gain/' trained/decisions.csv
    run inline-learn apply "$CALLS" -o out.jar --from trained --json
    assert_same_file "$CALLS" out.jar
    assert_json stdout '.sites_inlined == 0 and .methods_changed == 0'
}

test_stale_rows_are_counted() {
    sed 's/Main.clamp/Main.gone/' "$DECISIONS" >stale.csv
    run inline-learn apply "$CALLS" -o out.jar --decisions stale.csv --max-stale 34 --json
    assert_json stdout '.stale_rows == 1'
    assert_fails 3 '1 of the 3 rows' \
        inline-learn apply "$CALLS" -o refused.jar --decisions stale.csv --max-stale 33
    assert_no_file refused.jar
}

test_several_jars_go_to_a_folder() {
    unzip -q "$CALLS"
    jar --create --file 'main part.jar' Main.class
    jar --create --file counter.jar Counter.class
    inline-learn apply 'main part.jar' counter.jar -o out/lib --policy all --whole-program
    assert_equal "$(java -jar "$CALLS")" "$(java -cp 'out/lib/*' Main)"
}

test_the_output_may_be_the_input() {
    cp "$CALLS" app.jar
    inline-learn apply "$CALLS" -o expected.jar --policy all
    inline-learn apply app.jar -o app.jar --policy all
    assert_same_file expected.jar app.jar
}

test_the_output_replaces_nothing_that_is_only_read() {
    cp "$WEIGHTS" weights.csv
    cp "$FIXTURES/traces.jar" library.jar
    assert_fails 2 'would replace' inline-learn apply "$CALLS" --weights weights.csv -o ./weights.csv
    assert_fails 2 'a library of --cp' inline-learn apply "$CALLS" --cp .:library.jar -o library.jar
    assert_same_file "$WEIGHTS" weights.csv
    assert_same_file "$FIXTURES/traces.jar" library.jar
}

test_a_pipe_gets_the_jar_and_nothing_else() {
    inline-learn apply "$CALLS" -o expected.jar --policy all
    inline-learn apply "$CALLS" -o /dev/stdout --policy all | cmp - expected.jar
}

test_bad_usage() {
    local apply=(inline-learn apply "$CALLS" -o out.jar)
    assert_fails 2 'with -o OUT' inline-learn apply "$CALLS"
    assert_fails 2 'the same output' "${apply[@]}" "$CALLS"
    assert_fails 2 '--from brings its own weights' "${apply[@]}" --from . --weights "$WEIGHTS"
    assert_fails 2 'is for --target interpreter' "${apply[@]}" --weights "$WEIGHTS" --target c1
    assert_fails 2 '--max-stale has nothing to check' "${apply[@]}" --max-stale 5
    assert_fails 2 "there is no pass 'magic'" "${apply[@]}" --disable-pass magic
    assert_no_file out.jar
}

test_a_failure_leaves_the_old_output() {
    local apply=(inline-learn apply "$CALLS" -o out.jar)
    echo old >out.jar
    assert_fails 1 missing.jar inline-learn apply missing.jar -o out.jar
    assert_fails 1 missing.csv "${apply[@]}" --weights missing.csv
    assert_fails 1 weights-v1.csv "${apply[@]}" --decisions "$WEIGHTS"
    assert_fails 1 weights-v1.csv "${apply[@]}" --profile "$WEIGHTS"
    assert_fails 1 'holds no decisions.csv' "${apply[@]}" --from .
    assert_fails 1 "there is no site 'x'" "${apply[@]}" --exclude-site x
    assert_fails 1 out.jar prlimit --fsize=1000 "${apply[@]}"
    assert_equal old "$(cat out.jar)"
}

test_a_signed_jar_is_refused() {
    cp "$CALLS" signed.jar
    mkdir META-INF
    touch META-INF/KEY.SF META-INF/KEY.RSA
    zip -q signed.jar META-INF/KEY.*
    assert_fails 1 'is signed' inline-learn apply signed.jar -o out.jar
}
