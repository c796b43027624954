# shellcheck shell=bash
# The hard cases are really inlined, and what must stay is refused for the right reason.

# shellcheck source=tests/e2e/optimizer.lib.sh
source "$ROOT/tests/e2e/optimizer.lib.sh"

# calls_in JAR: what each call instruction of each class names.
calls_in() {
    local classes
    mapfile -t classes < <(unzip -Z1 "$1" | sed -n 's/\.class$//p')
    javap -J-XX:TieredStopAtLevel=1 -c -p -cp "$1" "${classes[@]}" | sed -n 's/.* invoke.*Method //p'
}

# assert_reason JAR SITE_PATTERN REASON: an empty reason means that the call is inlined.
assert_reason() {
    inline-learn sites "$1" --policy all >sites.csv
    assert_equal "$3" "$(grep -E -- "$2" sites.csv | sed 's/.*,//' | sort -u)" "the reason for $2"
    assert_matches sites.csv "$2"
}

# assemble_text VERSION CALLERS_VERSION: makes in.jar of the case on standard input.
assemble_text() {
    cat >case.txt
    bytecode_tool Assemble case.txt in.jar "$1" "$2"
}

assert_same_after_inlining() {
    inline-learn apply in.jar -o out.jar --policy all --check-ir --whole-program
    bytecode_tool Transcript in.jar >expected
    bytecode_tool Transcript out.jar >actual
    assert_contains expected ' returns '
    assert_same_file expected actual
}

test_the_hard_cases_leave_no_call() {
    local jdk mode
    calls_in "$FIXTURES/hard.jar" >before
    assert_equal 12 "$(grep -o 'gone[A-Za-z]*' before | sort -u | wc -l)" 'methods called'
    assert_equal 2 "$(grep -c '"<init>":(Ljava/lang/String;Z)V' before)" 'calls with this(...)'
    for mode in '' --whole-program; do
        inline_all "$FIXTURES/hard.jar" out.jar ${mode:+"$mode"}
        assert_json stdout '.methods_skipped == 0'
        calls_in out.jar >after
        assert_lacks after gone
        assert_equal 1 "$(grep -c '"<init>":(Ljava/lang/String;Z)V' after)" 'calls without this(...)'
        for jdk in $(jdks); do
            assert_same_run "$jdk" "$FIXTURES/hard.jar" out.jar
        done
    done
}

test_a_check_of_initialization_does_not_cost_the_inlining() {
    assert_reason "$HAZARDS/wait-for-initializer.jar" 'Slow.run.*>Main.Slow.isFinished' ''
    assert_reason "$HAZARDS/escape-from-initializer.jar" 'Broken.ask.*>Main.Broken.answer' ''
}

test_a_loop_among_arguments_needs_a_class_for_java_8() {
    build_jar 7.jar --main Main --no-warnings --release 7 "$ROOT/tests/hazards/loops-in-arguments/Main.java"
    assert_reason 7.jar 'Main.nested.*>Main.triangle' uninitialized-object
    assert_reason "$HAZARDS/loops-in-arguments.jar" 'Main.nested.*>Main.triangle' ''
}

test_strict_arithmetic_stays_strict() {
    cat >Main.java <<'JAVA'
class Main {
    static strictfp double product(double x) { return x * x; }
    static strictfp double same(double x) { return x; }
    static double loose(double x) { return product(x) + same(x); }
    static strictfp double strict(double x) { return product(x); }
}
JAVA
    build_jar 8.jar --release 8 Main.java
    assert_reason 8.jar 'loose.*>Main.product' strictfp
    assert_reason 8.jar 'loose.*>Main.same' ''
    assert_reason 8.jar 'strict.*>Main.product' ''
    build_jar 17.jar --no-warnings Main.java
    assert_reason 17.jar 'loose.*>Main.product' ''
}

test_an_illegal_expansion_gives_way_to_the_plain_body() {
    cat >Main.java <<'JAVA'
class Main {
    static int run() { return Other.outer(); }
}

class Other {
    private static int secret;

    static int outer() { return inner() + 1; }
    static int inner() { return secret; }
}
JAVA
    build_jar in.jar Main.java
    inline_all in.jar out.jar
    assert_equal $'java/lang/Object."<init>":()V\nOther.inner:()I' "$(calls_in out.jar | sort -fu)"
}

test_either_annotation_forbids_inlining() {
    cat >Main.java <<'JAVA'
class Main {
    @interface NeverInline {}
    @interface DontInline {}
    @interface DontInlineLater {}
    @DontInline static class Marked { static int member() { return 1; } }
    @NeverInline static int never() { return 2; }
    @DontInlineLater static int other() { return 3; }
    static int run() { return Marked.member() + never() + other(); }
}
JAVA
    build_jar in.jar Main.java
    assert_reason in.jar '>.*(member|never)' annotated
    assert_reason in.jar '>Main.other' ''
}

test_guards_and_vanishing_objects_heed_annotations_and_exclusion() {
    cat >Main.java <<'JAVA'
class Main {
    @interface DontInline {}
    interface Shape { int area(); }
    interface Opaque { @DontInline int size(); }
    static final class Plain implements Shape { public int area() { return 1001; } }
    static final class Marked implements Shape { @DontInline public int area() { return 1002; } }
    static final class Sized implements Opaque { public int size() { return 1003; } }
    static class Built { int value; @DontInline Built(int value) { this.value = value * 1004; } }
    static class Asked { int value; @DontInline int get() { return value * 1005; } }
    static class Left { int value; Left(int value) { this.value = value * 1006; } }
    static class Heir extends Left { Heir(int value) { super(value); } }
    static class Gone { int value; Gone(int value) { this.value = value * 1007; } }

    static int guarded(Shape shape, Opaque opaque) { return shape.area() + opaque.size(); }
    static int built(int value) { return new Built(value).value; }
    static int asked() { return new Asked().get(); }
    static int inherited(int value) { return new Heir(value).value; }
    static int gone(int value) { return new Gone(value).value; }
}
JAVA
    build_jar in.jar Main.java
    local mode
    for mode in '' --whole-program; do
        inline_all in.jar out.jar --exclude '*Left' ${mode:+"$mode"}
        assert_equal '1001 1007' "$(javap -c -p -cp out.jar Main | grep -oE '\<100[0-9]$' | sort -u | xargs)"
    done
}

# Before version 53, any method of a class may write its final fields.
test_a_final_field_is_written_only_by_its_class() {
    assemble_text 52 52 <<'CASE'
final total I
method store (I)I, iload 0, putstatic Case total I, getstatic Case total I, ireturn
CASE
    assert_reason in.jar '>Case.store' final-field-write
    assert_same_after_inlining
}

test_a_forbidden_final_write_does_not_move_into_an_initializer() {
    assemble_text 61 61 <<'CASE'
final total I
helper store ()V, iconst_1, putstatic Case total I, return
helper <clinit> ()V, catch from to failed, from: invokestatic Case store ()V, to: return
failed: pop, return
method read ()I, getstatic Case total I, ireturn
CASE
    assert_reason in.jar '>Case.store' unresolved
    assert_same_after_inlining
}

test_a_dynamic_constant_moves_only_within_its_class() {
    assemble_text 61 61 <<'CASE'
helper load ()Ljava/lang/Object;, ldc dynamic I, areturn
method relay ()Ljava/lang/Object;, invokestatic Case load ()Ljava/lang/Object;, areturn
method direct ()Ljava/lang/Object;, ldc dynamic J, areturn
CASE
    assert_reason in.jar '>Case.load' ''
    assert_reason in.jar '>Case.direct' invokedynamic
    assert_same_after_inlining
}

test_newer_code_stays_out_of_an_older_class() {
    assemble_text 61 52 <<<'method one ()I, iconst_1, ireturn'
    assert_reason in.jar '>Case.one' class-version
    assemble_text 52 61 <<<'method one ()I, iconst_1, ireturn'
    assert_reason in.jar '>Case.one' ''
}

test_monitors_that_the_jit_cannot_pair_stay_in_their_method() {
    assemble_text 61 61 <<'CASE'
method relock (Ljava/lang/Object;)I, aload 0, monitorenter, aload 0, monitorenter
aload 0, monitorexit, aload 0, monitorexit, iconst_0, ireturn
CASE
    assert_reason in.jar 'Calls.relock\(.*>Case.relock' synchronized
}

test_code_that_cannot_link_or_be_lifted_stays() {
    assemble_text 49 49 <<'CASE'
helper one ()I, iconst_1, ireturn
method broken ()I, invokestatic Case absent ()I, ireturn
method old ()I, jsr sub, invokestatic Case one ()I, ireturn, sub: astore 0, ret 0
CASE
    assert_reason in.jar '>Case.(absent|broken)' unresolved
    assert_reason in.jar '>Case.one' caller-kept
    assert_reason in.jar '>Case.old' callee-kept
}

test_an_optional_class_is_given_as_the_reason() {
    assert_reason "$FIXTURES/optional.jar" '>Main.SqlSupport.describe' optional-class
}
