# shellcheck shell=bash
# shellcheck disable=SC2016 # The names of nested classes hold a dollar sign.
# `profile` counts exactly. It fails unless the counted run prints what the original does, so each
# success here also shows that instrumenting kept the program's behaviour.

# shellcheck source=tests/e2e/optimizer.lib.sh
source "$ROOT/tests/e2e/optimizer.lib.sh"

readonly COUNTS=$FIXTURES/counts.jar

# profile JAR ARGUMENT...: into profile.csv, with the summary in `stdout`.
profile() {
    run inline-learn profile --no-samples -o profile.csv --json "$@"
    assert_status 0
}

# assert_count N KIND ID [CLASS]: an absent row counts as 0.
assert_count() {
    local count
    count=$(tr -d '"' <profile.csv |
        awk -F, -v row="$2,$3,${4-}" '$1 "," $2 "," $3 == row { print $4 }')
    assert_equal "$1" "${count:-0}" "$2 $3 ${4-}"
}

test_stdout_gets_the_table_alone() {
    profile "$COUNTS"
    inline-learn profile --no-samples -o /dev/stdout --json "$COUNTS" | cat >piped.csv
    assert_equal "$(tail -n 1 profile.csv)" "$(tail -n 1 piped.csv)"
}

test_counts_are_exact_on_each_jdk() {
    local jdk callee site
    for jdk in $(jdks); do
        profile "$COUNTS" --java "$jdk/bin/java"
        assert_json stdout '.calls == 805 and .sites_run == 30 and .methods_unmeasured == 0'
        for callee in 'plus(I)I' 'wide(J)J' 'many(Ljava/lang/String;JD[IF)Ljava/lang/String;'; do
            site='Main.shapes()I>Main$Shape.'$callee#0
            assert_count 100 site "$site"
            assert_count 75 receiver "$site" 'Main$Triangle'
            assert_count 25 receiver "$site" 'Main$Square'
        done
        assert_count 101 loops 'Main.shapes()I'
        assert_count 7 method 'Main.leaf(I)I'
        assert_lacks profile.csv 'Main.never'
        # A null receiver counts as a call, and as no class.
        assert_matches profile.csv '^site,"Main.missing.*many.*,,1,'
        assert_equal 0 "$(grep -c '^receiver,"Main.missing.*many' profile.csv)"
    done
}

test_heat_is_count_over_seconds_and_counts_do_not_depend_on_options() {
    profile "$COUNTS" --threads 1
    assert_json stdout "(100 / .seconds - $(grep -F 'site,Main.shapes()I>Main$Shape.plus' \
        profile.csv | cut -d, -f5)) | fabs <= 0.01"
    grep -v '^#' profile.csv | cut -d, -f1-4 >expected
    profile "$COUNTS" --threads 3 --target interpreter --whole-program
    assert_same_file expected <(grep -v '^#' profile.csv | cut -d, -f1-4)
}

test_no_count_is_lost_between_threads() {
    local site='Main.work(LMain$Shape;)V>Main$Shape.sides()I#0'
    profile "$COUNTS" -- threads
    assert_count 1000000 site "$site"
    assert_count 250000 receiver "$site" 'Main$Square'
    assert_count 750000 method 'Main$Triangle.sides()I'
    assert_count 1000020 loops 'Main.work(LMain$Shape;)V'
}

test_exit_shutdown_hooks_and_halt() {
    profile "$COUNTS" -- exit
    assert_count 3 method 'Main.leaf(I)I'
    profile "$COUNTS" -- halt
    assert_count 1 method 'Main.leaf(I)I'
}

test_a_class_loader_that_hides_everything_but_the_jdk() {
    profile "$COUNTS" -- loader
    assert_count 2 method 'Main$Plugin.seven()I'
}

test_a_program_that_overflows_its_stack() {
    profile "$COUNTS" -- overflow
    assert_count 1 site 'Main.main([Ljava/lang/String;)V>Main.descend()I#0'
}

test_excluded_classes_are_not_counted() {
    profile "$COUNTS" --exclude 'Main$Square'
    assert_lacks profile.csv 'method,Main$Square'
    assert_count 75 method 'Main$Triangle.sides()I'
    profile "$COUNTS" --exclude '**'
    assert_contains stderr 'no method of'
}

# repeated N TEXT
repeated() {
    awk -v count="$1" -v text="$2" 'BEGIN { while (count-- > 0) print text }'
}

# The two large methods also push the later counters' numbers past what `sipush` holds.
test_methods_too_large_to_instrument() {
    cat >Main.java <<EOF
public class Main {
    static int total;
    static void leaf() { total++; }
    static void tooLong() { $(repeated 21000 'leaf();') }
    static void tooFar() { for (int i = 0; i < 2; i++) { $(repeated 5000 'leaf();') } }
    static void unused() { $(repeated 7000 'leaf();') }
    public static void main(String[] args) { tooLong(); tooFar(); System.out.println(total); }
}
EOF
    build_jar large.jar --main Main Main.java
    profile large.jar
    assert_json stdout '.methods_unmeasured == 2 and .sites > 32767'
    assert_contains stderr 'no room for counters: 2'
    assert_contains profile.csv 'unmeasured,Main.tooFar()V'
    assert_count 1 method 'Main.tooLong()V'
    assert_count 31000 method 'Main.leaf()V'
    assert_count 1 site 'Main.main([Ljava/lang/String;)V>Main.tooFar()V#0'
}

# profile_under TOOL.jar CLASS JAR: profiles JAR while the tool examines it.
profile_under() {
    profile "$3" --main Main --cp "$FIXTURES/own-jar.jar:$1" -- "$2"
}

test_unusual_bytecode() {
    local case
    for case in every-opcode:61 handlers:61 stack-shuffles:61 wide-locals:61 subroutines:45; do
        bytecode_tool Assemble "$ROOT/tests/bytecode/${case%:*}.txt" in.jar "${case#*:}" "${case#*:}"
        profile_under "$BUILD/tools/bytecode.jar:${JAVA_LIBRARIES:-/usr/share/java}/asm.jar" \
            Transcript in.jar
        assert_matches profile.csv '^site,"?Calls\.[^>]*>Case\.'
    done
}

test_every_class_of_a_real_library_still_verifies() {
    profile_under "$BUILD/tools/link-check.jar" LinkCheck "$BENCHMARKS/rhino.jar"
    assert_json stdout '.methods > 5000 and .methods_unmeasured == 0'
    assert_lacks stderr 'varies'
}

test_failures_name_the_cause_and_keep_the_earlier_file() {
    local command=(inline-learn profile --no-samples -o profile.csv)
    echo earlier >profile.csv
    assert_fails 1 'asked to fail' "${command[@]}" "$COUNTS" -- fail
    assert_fails 1 'the program ran differently' "${command[@]}" "$COUNTS" -- own-size
    assert_fails 1 'absent.jar' "${command[@]}" absent.jar
    assert_equal earlier "$(cat profile.csv)"
}

test_bad_output_paths() {
    cp "$COUNTS" app.jar
    assert_fails 2 '-o F' inline-learn profile app.jar
    assert_fails 2 'would overwrite the jar' inline-learn profile app.jar -o ./app.jar
    assert_fails 1 'cannot write absent/out.csv' inline-learn profile app.jar -o absent/out.csv
    assert_same_file "$COUNTS" app.jar
}

test_check_exit_accepts_other_output() {
    profile "$COUNTS" --check exit -- own-size
    assert_count 1 method 'Main.main([Ljava/lang/String;)V'
}
