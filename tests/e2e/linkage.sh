# shellcheck shell=bash
# What failed to load or link goes on failing, and what was never loaded stays so.

# shellcheck source=tests/e2e/jars.lib.sh
source "$ROOT/tests/e2e/jars.lib.sh"

# write_program DECLARATION: the class Fast, which Main prefers if it loads.
write_program() {
    cat >Main.java <<JAVA
interface Codec { int run(int x); }

final class Plain implements Codec { public int run(int x) { return x + 2; } }

$1 { public int run(int x) { return x + 1; } public void interrupt(Thread t) {} }

public class Main {
    static Codec codec;

    static int use(int x) { return codec.run(x); }

    public static void main(String[] args) throws Exception {
        try {
            codec = (Codec) Class.forName("Fast").getDeclaredConstructor().newInstance();
        } catch (LinkageError e) {
            codec = new Plain();
        }
        System.out.println(use(0));
    }
}
JAVA
}

assert_falls_back() {
    inline_all in.jar out.jar
    assert_equal '2 2' "$(java -cp in.jar Main) $(java -cp out.jar Main)"
}

test_no_guard_tests_a_class_with_an_internal_supertype() {
    write_program 'final class Fast implements Codec, sun.nio.ch.Interruptible'
    compile in --add-exports java.base/sun.nio.ch=ALL-UNNAMED Main.java
    pack in in.jar
    assert_falls_back
}

# is_never_tested SOURCE: Fast is compiled against a plain lib.Base, which then becomes this.
is_never_tested() {
    write_program 'final class Fast extends lib.Base implements Codec'
    echo 'package lib; public class Base {}' >Base.java
    compile in Main.java Base.java
    echo "package lib; $1" >Base.java
    compile in Base.java
    pack in in.jar
    assert_falls_back
}

test_no_guard_tests_a_class_that_may_not_extend_its_superclass() {
    is_never_tested 'class Base {}'
    is_never_tested 'public sealed class Base {} final class Only extends Base {}'
    is_never_tested 'public class Base { public final void interrupt(Thread t) {} }'
}

test_no_guard_needs_another_jar() {
    write_program 'final class Fast extends lib.Base implements Codec'
    echo 'package lib; public class Base {}' >Base.java
    compile lib Base.java
    compile app -cp lib Main.java
    pack lib lib.jar
    pack app app.jar
    rewrite app.jar out --policy all lib.jar
    assert_equal '1 2' "$(java -cp out/app.jar:out/lib.jar Main) $(java -cp out/app.jar Main)"
}

# ArrayList has had getFirst() since Java 21.
test_a_newer_jdk_may_hide_a_default_method() {
    local newest mode
    newest=$(jdks | tail -n 1)
    (($(feature_of "$JAVA_HOME") < 21 && $(feature_of "$newest") >= 21)) ||
        skip 'needs a JDK before 21, and a later one'
    cat >Main.java <<'JAVA'
interface Sequence { default Object getFirst() { return "default"; } }

final class Names extends java.util.ArrayList<Object> implements Sequence {}

public class Main {
    static Object first(Sequence sequence) { return sequence.getFirst(); }

    public static void main(String[] args) {
        Names names = new Names();
        names.add("element");
        System.out.println(first(names) + " " + names.getFirst());
    }
}
JAVA
    build_jar in.jar --main Main Main.java
    for mode in '' --whole-program; do
        inline_all in.jar out.jar ${mode:+"$mode"}
        assert_equal 'element element' "$("$newest/bin/java" -jar out.jar)"
        assert_equal 'default default' "$(java -jar out.jar)"
    done
}

test_a_field_that_became_private_stays_out_of_reach() {
    cat >Main.java <<'JAVA'
public class Main {
    static int made(int n) { return new Part(n).x; }

    static int peek(Part part) { return part.x; }

    static int twice(int n) { return 2 * n; }

    public static void main(String[] args) {
        try { System.out.println(made(3)); } catch (IllegalAccessError e) { System.out.println("no"); }
        try { System.out.println(new Part(twice(2)).mine()); } catch (IllegalAccessError e) { System.out.println("no"); }
    }
}
JAVA
    local rest='int x; Part(int x) { this.x = x; } int mine() { return Main.peek(this); } }' mode
    echo "class Part { $rest" >Part.java
    compile in Main.java Part.java
    echo "class Part { private $rest" >Part.java
    compile in -cp in Part.java
    pack in in.jar
    for mode in '' --whole-program; do
        inline_all in.jar out.jar ${mode:+"$mode"}
        assert_equal 'no no' "$(java -cp out.jar Main | xargs)" "the output of '$mode'"
    done
}

# tests_and_interface_calls METHOD: those instructions of it, from the file `listing`.
tests_and_interface_calls() {
    sed -n "/ $1(/,/^\$/p" listing | grep -oE 'instanceof|invokeinterface' | sort | xargs
}

test_no_call_is_bound_or_guarded_beside_an_access_that_fails() {
    cat >Main.java <<'JAVA'
interface Step { int next(int x); }

final class Up implements Step { public int next(int x) { return x + 1; } }

final class Down implements Step { public int next(int x) { return x - 1; } }

public class Main {
    static Step step = new Up();

    static int through(Step any, int x) { return any.next(x); }

    static int lawful(Part part, int x) { return x < 0 ? part.open : step.next(x > 5000 ? through(new Down(), x) : x); }

    static int unlawful(Part part, int x) { return x < 0 ? part.secret : step.next(x > 5000 ? through(new Down(), x) : x); }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 1000; i++) sum += lawful(null, i) + unlawful(null, i);
        System.out.println(sum);
        try { System.out.println(unlawful(new Part(), -1)); } catch (IllegalAccessError e) { System.out.println("no"); }
    }
}
JAVA
    echo 'class Part { int open, secret; }' >Part.java
    compile in Main.java Part.java
    echo 'class Part { int open; private int secret; }' >Part.java
    compile in Part.java
    manifest in 'Main-Class: Main'
    pack in in.jar
    inline-learn profile --no-samples in.jar -o profile.csv -q >/dev/null
    rewrite in.jar out.jar --policy all --target interpreter --profile profile.csv
    assert_equal '1001000 no' "$(java -jar out.jar | xargs)"
    javap -c -p -cp out.jar Main >listing
    assert_equal 'instanceof invokeinterface' "$(tests_and_interface_calls lawful)"
    assert_equal 'invokeinterface invokeinterface' "$(tests_and_interface_calls unlawful)"
}

test_no_pass_removes_an_access_that_fails() {
    mkdir a
    cat >Main.java <<'JAVA'
import a.*;

public class Main {
    static int written() { Part part = new Part(); part.fixed = 9; return part.fixed; }

    static int unused(Part part) { if (part == null) return 0; int value = part.secret; return 1; }

    static boolean tested(Part part) { return part == null || part instanceof Base; }

    static boolean cast(Part part) { Object any = part; return (Base) any != null; }

    public static void main(String[] args) {
        try { System.out.println(written()); } catch (IllegalAccessError e) { System.out.println("no"); }
        try { System.out.println(unused(new Part())); } catch (IllegalAccessError e) { System.out.println("no"); }
        try { System.out.println(tested(new Part())); } catch (IllegalAccessError e) { System.out.println("no"); }
        try { System.out.println(cast(new Part())); } catch (IllegalAccessError e) { System.out.println("no"); }
    }
}
JAVA
    echo 'package a; public class Base {}' >a/Base.java
    echo 'package a; public class Part extends Base { public int fixed, secret; }' >a/Part.java
    compile in Main.java a/*.java
    echo 'package a; class Base {}' >a/Base.java
    echo 'package a; public class Part extends Base { public final int fixed; int secret; public Part() { fixed = 3; } }' >a/Part.java
    compile in a/*.java
    pack in in.jar
    local mode
    for mode in '' --whole-program; do
        rewrite in.jar out.jar --policy all ${mode:+"$mode"}
        assert_equal 'no no no no' "$(java -cp out.jar Main | xargs)" "the output of '$mode'"
    done
}

test_a_class_that_became_hidden_stays_out_of_reach() {
    mkdir a b
    cat >a/Main.java <<'JAVA'
package a;

public class Main {
    static int twice(int n) { return 2 * n; }

    public static void main(String[] args) {
        try { System.out.println(b.User.array(twice(1)).length); } catch (IllegalAccessError e) { System.out.println("no"); }
        try { System.out.println(b.User.literal()); } catch (IllegalAccessError e) { System.out.println("no"); }
        try { System.out.println(b.User.isArray(args)); } catch (IllegalAccessError e) { System.out.println("no"); }
        try { System.out.println(b.User.inherited(new Hidden())); } catch (IllegalAccessError e) { System.out.println("no"); }
        try { System.out.println(b.User.caught(new Hidden())); } catch (IllegalAccessError e) { System.out.println("no"); }
    }
}
JAVA
    cat >b/User.java <<'JAVA'
package b;

public class User {
    public static Object[] array(int n) { return new a.Hidden[n]; }

    public static Object literal() { return a.Hidden.class; }

    public static boolean isArray(Object any) { return any instanceof a.Hidden[]; }

    public static String inherited(a.Hidden hidden) { return hidden.getMessage(); }

    public static int caught(Error error) { try { throw error; } catch (a.Hidden hidden) { return 1; } }
}
JAVA
    local mode
    echo 'package a; public class Hidden extends Error {}' >a/Hidden.java
    compile in a/*.java b/User.java
    echo 'package a; class Hidden extends Error {}' >a/Hidden.java
    compile in a/Hidden.java
    pack in in.jar
    for mode in '' --whole-program; do
        inline_all in.jar out.jar ${mode:+"$mode"}
        assert_equal 'no no no no no' "$(java -cp out.jar a.Main | xargs)" "the output of '$mode'"
    done
}
