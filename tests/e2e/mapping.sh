# shellcheck shell=bash
# Stack traces through inlined code, with and without --mapping.

# shellcheck source=tests/e2e/optimizer.lib.sh
source "$ROOT/tests/e2e/optimizer.lib.sh"

# frames_of FILE: each frame of our own classes, as the method and its line.
frames_of() {
    sed -nE 's/^\s*at ((Main|other)[^(]*)\([^:]*:([0-9]+)\)$/\1 \3/p; /^java/p' "$1"
}

# retrace MAPPING TRACE
retrace() {
    local libraries=${JAVA_LIBRARIES:-/usr/share/java}
    "$JAVA_HOME/bin/java" -cp "$libraries/proguard-retrace.jar:$libraries/proguard.jar" \
        proguard.retrace.ReTrace "$@"
}

# The file `retraced` has the frames of the original, which the file `inlined` lacks.
assert_restored() {
    "$JAVA_HOME/bin/java" -jar "$FIXTURES/traces.jar" >original
    frames_of original >expected
    frames_of retraced >actual
    assert_matches expected '^other.Table.lookUp 5$'
    assert_lacks inlined lookUp
    ! grep -E 'Square|Circle|Inverse' inlined || fail 'a guard or a vanished object has a frame'
    assert_same_file expected actual
}

test_retrace_restores_the_original_frames() {
    inline_all "$FIXTURES/traces.jar" out.jar --mapping mapping.txt
    "$JAVA_HOME/bin/java" -jar out.jar >inlined
    retrace mapping.txt inlined >retraced
    assert_restored
}

test_two_mappings_restore_a_jar_that_was_optimized_twice() {
    inline_all "$FIXTURES/traces.jar" once.jar --mapping first.txt --exclude 'other.*'
    inline_all once.jar twice.jar --mapping second.txt
    "$JAVA_HOME/bin/java" -jar twice.jar >inlined
    retrace second.txt inlined >between
    retrace first.txt between >retraced
    assert_restored
}

test_without_a_mapping_inlined_code_has_the_line_of_its_call() {
    inline_all "$FIXTURES/traces.jar" out.jar
    "$JAVA_HOME/bin/java" -jar "$FIXTURES/traces.jar" >original
    "$JAVA_HOME/bin/java" -jar out.jar >inlined
    frames_of original | grep -E '^(java|Main.main |Main.Lazy.<clinit> )' >expected
    frames_of inlined >actual
    assert_same_file expected actual
}

test_the_mapping_does_not_depend_on_threads() {
    inline_all "$BUILD/benchmarks/sat.jar" one.jar --mapping one.txt --threads 1
    inline_all "$BUILD/benchmarks/sat.jar" four.jar --mapping four.txt --threads 4
    assert_matches one.txt ' -> '
    assert_same_file one.txt four.txt
    assert_same_file one.jar four.jar
}

test_a_bad_mapping_path_loses_nothing() {
    cp "$FIXTURES/traces.jar" in.jar
    run inline-learn apply in.jar -o out.jar --mapping ./in.jar
    assert_status 2
    assert_fails 2 'would replace' inline-learn apply in.jar -o out.jar --mapping ./out.jar
    assert_fails 2 'would replace' inline-learn apply in.jar -o out.jar --from . --mapping profile.csv
    assert_no_file out.jar
    run inline-learn apply in.jar -o in.jar --policy all --mapping absent/mapping.txt
    assert_status 1
    assert_same_file "$FIXTURES/traces.jar" in.jar
}
