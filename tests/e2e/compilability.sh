# shellcheck shell=bash
# HotSpot's own logs show that its compilers still accept methods after inlining.

# shellcheck source=tests/e2e/optimizer.lib.sh
source "$ROOT/tests/e2e/optimizer.lib.sh"

readonly JIT_LOG=(-Xbatch -XX:+PrintCompilation -Xlog:monitormismatch=info -XX:CompileCommand=quiet
    '-XX:CompileCommand=compileonly,Main*::*' '-XX:CompileCommand=compileonly,Case::*')
readonly JIT_REFUSAL='COMPILE SKIPPED|Monitor mismatch|not (OSR )?compilable'

# assert_compiles JAR LOG_PATTERN JVM_FLAG...: on each JDK, with C1 and with C2.
assert_compiles() {
    local jdk compiler
    for jdk in $(jdks); do
        for compiler in -XX:TieredStopAtLevel=1 -XX:-TieredCompilation; do
            "$jdk/bin/java" "${JIT_LOG[@]}" "$compiler" "${@:3}" -jar "$1" >log
            assert_matches log "$2"
            ! grep -E "$JIT_REFUSAL" log || fail "$jdk refuses to compile with $compiler"
        done
    done
}

test_inlined_locks_still_compile() {
    inline_all "$FIXTURES/compilable.jar" out.jar
    javap -c -p -cp out.jar Main | sed -n '/ callOnce(/,/ callNested(/p' >listing
    assert_equal 2 "$(grep -c monitorenter listing)" 'locks inlined into callOnce'
    assert_same_run "$JAVA_HOME" "$FIXTURES/compilable.jar" out.jar
    assert_compiles out.jar 'Main::callUnderTheSameLock' -Xcomp
}

test_hazards_with_locks_still_compile() {
    local name
    for name in synchronized-callee volatile-spin null-lock; do
        inline_all "$HAZARDS/$name.jar" out.jar --whole-program
        assert_compiles out.jar 'Main::main' -Xcomp
    done
}

test_an_inlined_loop_is_replaced_on_the_stack() {
    inline_all "$FIXTURES/compilable.jar" out.jar
    assert_compiles out.jar '%.* Main::callLoop @'
}

test_a_loop_among_arguments_is_replaced_on_the_stack() {
    echo 'public class Main { Main(long n) { System.out.println(n); }
        static long sum(int n) { long s = 0; while (n > 0) s += n--; return s; }
        public static void main(String[] args) { new Main(sum(args.length + 300000)); } }' >Main.java
    build_jar in.jar --main Main Main.java
    inline_all in.jar out.jar
    assert_compiles out.jar '%.* Main::main @'
    assert_same_run "$JAVA_HOME" in.jar out.jar
}

test_the_log_shows_a_refusal() {
    echo 'method relock (Ljava/lang/Object;)I, aload 0, monitorenter, aload 0, monitorenter,
        aload 0, monitorexit, aload 0, monitorexit, iconst_0, ireturn' >relock.txt
    bytecode_tool Assemble relock.txt relock.jar 61 61
    bytecode_tool "${JIT_LOG[@]}" -Xcomp Transcript relock.jar >log
    assert_matches log "$JIT_REFUSAL"
}

test_a_loop_among_arguments_is_inlined_and_compiles() {
    inline_all "$HAZARDS/loops-in-arguments.jar" out.jar
    javap -c -p -cp out.jar Main Main.Box >listing
    ! grep -E 'Method (Main.)?(triangle|count):' listing || fail 'calls are left'
    assert_compiles out.jar 'Main::main' -Xcomp
}

# Inlining every call would fit 8000 bytes, and take more registers than C1 has.
test_a_method_dense_in_calls_still_compiles_with_profiling() {
    local flags=(-XX:TieredStopAtLevel=3 -XX:Tier3InvocationThreshold=2)
    {
        echo 'public class Main { static int at(String s, int i) { return'
        printf 's.charAt(%.0s' {1..30} && printf i && printf ')%.0s' {1..30}
        echo '; } @interface DontInline {} @DontInline static int dense(String s, int i) {'
        printf 'i = at(s, i);%.0s' {1..40}
        echo 'return i; } public static void main(String[] args) {'
        echo 'for (int i = 0; i < 1000; i++) dense(new String(new char[1]), 0); } }'
    } >Main.java
    build_jar dense.jar --main Main Main.java
    inline_all dense.jar out.jar
    "$JAVA_HOME/bin/java" "${JIT_LOG[@]}" "${flags[@]}" -jar out.jar >log
    assert_matches log ' 3 +Main::dense \([0-9]{4} bytes\)'
    ! grep -E "$JIT_REFUSAL" log || fail 'C1 refuses the method'
}
