# shellcheck shell=bash
# Code that needs an optional module or class stays where its absence does no harm.

# shellcheck source=tests/e2e/optimizer.lib.sh
source "$ROOT/tests/e2e/optimizer.lib.sh"

test_a_runtime_without_the_module_still_starts() {
    inline_all "$FIXTURES/optional.jar" out.jar --whole-program
    assert_equal $'no SQL\nsetting\npresent' "$("$JAVA_HOME/bin/java" --limit-modules java.base -jar out.jar)" \
        'the output'
}

test_a_probe_for_a_missing_class_still_fails() {
    cp "$FIXTURES/optional.jar" in.jar
    zip -qd in.jar "Main\$Gone.class"
    inline_all in.jar out.jar --whole-program
    assert_equal $'no address\nsetting\nabsent' "$("$JAVA_HOME/bin/java" -jar out.jar)" 'the output'
}

test_a_nest_whose_host_cannot_load_shares_nothing() {
    inline_all "$FIXTURES/optional.jar" out.jar
    run "$JAVA_HOME/bin/java" --limit-modules java.base -jar out.jar
    assert_status 0
    assert_contains stdout setting
}

# WrongThreadException came with Java 19, and the verifier loads every class that is caught.
test_a_guard_around_a_newer_class_holds_on_an_older_jdk() {
    local newest
    newest=$(jdks | tail -n 1)
    (($(feature_of "$JAVA_HOME") < 19 && $(feature_of "$newest") >= 19)) ||
        skip 'needs a JDK before 19, and a later one'
    cat >Main.java <<'JAVA'
public class Main {
    static class Modern {
        static int parse(String text) {
            try { return Integer.parseInt(text); } catch (WrongThreadException e) { return -1; }
        }
    }

    static int length(String text) { return text.length(); }

    public static void main(String[] args) {
        System.out.println(Runtime.version().feature() >= 19 ? Modern.parse("1") : length("old"));
    }
}
JAVA
    "$newest/bin/javac" -source 17 -target 17 -Xlint:-options -d classes Main.java
    jar --create --file in.jar --main-class Main -C classes .
    inline_all in.jar out.jar --java "$newest/bin/java" --whole-program
    assert_same_run "$JAVA_HOME" in.jar out.jar
}

test_a_guard_from_an_optional_jar_stays_behind_its_test() {
    mkdir opt
    cat >Main.java <<'JAVA'
public class Main {
    static int sum(opt.Step step, boolean present) {
        int total = 0;
        for (int i = 0; i < 10; i++) total += present ? opt.Extra.call(step, i) : i;
        return total;
    }

    public static void main(String[] args) {
        System.out.println(sum(args.length > 0 ? opt.Extra.make() : x -> x, args.length > 0));
    }
}
JAVA
    echo 'package opt; public interface Step { int of(int x); }' >opt/Step.java
    cat >opt/Extra.java <<'JAVA'
package opt;

public class Extra {
    public static final class Twice implements Step {
        public int of(int x) { return 2 * x; }
    }

    public static int call(Step step, int x) { return step.of(x); }

    public static Step make() { return new Twice(); }
}
JAVA
    javac -d classes Main.java opt/*.java
    (cd classes && zip -q ../app.jar Main.class opt/Step.class && zip -q ../extra.jar opt/Extra*)
    inline-learn apply app.jar extra.jar -o out --policy all --check-ir --quiet
    javap -c -cp out/app.jar Main >code
    assert_matches code 'instanceof.*Twice'
    assert_equal 45 "$("$JAVA_HOME/bin/java" -cp out/app.jar Main)" 'the output without the jar'
    assert_equal 90 "$("$JAVA_HOME/bin/java" -cp out/app.jar:out/extra.jar Main x)" 'the output with it'
}

test_a_class_under_java_is_never_loaded_for_a_guard() {
    mkdir -p java/odd
    cat >Main.java <<'JAVA'
package app;

public class Main {
    public interface Step { int of(int x); }

    static int call(Step step) { return step.of(1); }

    public static void main(String[] args) {
        System.out.println(call(x -> x + 1));
        try {
            System.out.println(java.odd.Twice.one());
        } catch (SecurityException e) {
            System.out.println("prohibited");
        }
    }
}
JAVA
    cat >java/odd/Twice.java <<'JAVA'
package java.odd;

public final class Twice implements app.Main.Step {
    public int of(int x) { return 2 * x; }

    public static int one() { return 1; }
}
JAVA
    javac -d classes Main.java java/odd/Twice.java
    jar --create --file in.jar --main-class app.Main -C classes .
    inline_all in.jar out.jar
    assert_equal $'2\nprohibited' "$("$JAVA_HOME/bin/java" -jar out.jar)" 'the output'
}
