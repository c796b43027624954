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
