# shellcheck shell=bash
# Methods of extreme shapes are optimized on a small stack, and still verify.

# shellcheck source=tests/e2e/optimizer.lib.sh
source "$ROOT/tests/e2e/optimizer.lib.sh"

keeps_off_the_stack() {
    java -cp "$BUILD/tools/bench-tools.jar:${JAVA_LIBRARIES:-/usr/share/java}/asm.jar" Shapes "$1" 100 1 in.jar
    # With one thread, all the work is on the stack that ulimit sets.
    run bash -c 'ulimit -s 256 && exec "$@"' - inline-learn apply in.jar -o out.jar --policy all \
        --rewrite-all --whole-program --threads 1 --json
    assert_status 0
    assert_json stdout '.methods_changed > 0'
    assert_equal 2 "$(java -jar "$BUILD/tools/link-check.jar" out.jar | grep -c ' linked$')" 'classes that link'
}

for_each keeps_off_the_stack arithmetic branches calls chain fields handlers loops nested-loops objects \
    switch virtual-calls

# catching_jar CATCHES LOCALS STATEMENTS: in.jar, whose main method has the statements under that
# many handlers, which read all the locals. `many()` makes 400 calls that cannot be inlined.
catching_jar() {
    {
        echo 'public class Main { public static void main(String[] args) {'
        seq -f 'int v%g = args.length;' "$2"
        echo "try { $3 }"
        seq -f 'catch (E%g e) { Thread.yield(); }' "$1"
        seq -f 'System.out.print(v%g);' "$2"
        echo "} static void many() { $(calls 400) } }"
        seq -f 'final class E%g extends Error { static final long serialVersionUID = 1; }' "$1"
    } >Main.java
    build_jar in.jar --main Main Main.java
}

calls() {
    printf 'Thread.yield(); %.0s' $(seq "$1")
}

# assert_skipped COUNT [REASON]
assert_skipped() {
    optimize in.jar out.jar --list-skipped
    assert_json stdout ".methods_skipped == $1"
    [[ -z ${2-} ]] || assert_contains stderr "$2"
    assert_same_run "$JAVA_HOME" in.jar out.jar
}

test_calls_times_handlers_are_bounded() {
    catching_jar 256 1 "$(calls 256)"
    assert_skipped 0
    catching_jar 256 1 "$(calls 257)"
    assert_skipped 1 'too many instructions under too many handlers'
}

test_edges_times_locals_are_bounded() {
    catching_jar 200 500 "$(calls 200)"
    assert_skipped 1 'too many paths for its number of locals'
}

test_inlining_keeps_calls_times_handlers_bounded() {
    catching_jar 100 1 'many(); many();'
    optimize in.jar out.jar --policy all
    assert_equal 1 "$(javap -c -cp out.jar Main | grep -c 'Method many:')" 'calls that stay'
    assert_same_run "$JAVA_HOME" in.jar out.jar
}
