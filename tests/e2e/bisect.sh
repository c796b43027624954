# shellcheck shell=bash
# `bisect` on a program that looks at what optimizing may change.

OBSERVER=$FIXTURES/observer.jar
BISECT=(inline-learn bisect "$OBSERVER" --target interpreter)
FIRST='Main.hasFirst()Z>Main.first()Ljava/lang/RuntimeException;#0'
SECOND='Main.hasSecond()Z>Main.second()Ljava/lang/RuntimeException;#0'

# assert_causes JSON_ARRAY: of the last `run`, a list of "kind name" for each fault.
assert_causes() {
    assert_status 0
    assert_json stdout ".verdict == \"found\" and [.faults[] | [.causes[] | .kind + \" \" + .name]] == $1"
}

choose_first() {
    printf '# version: 1\nsite,decision\n%s,1\n' "$FIRST" >"$1"
}

test_the_printed_options_avoid_independent_faults() {
    run "${BISECT[@]}" --policy all -- first plain second
    assert_status 0
    assert_contains stdout 'line 1 is "false", not "true"'
    assert_equal "  --exclude-site '$FIRST' --exclude-site '$SECOND'" "$(tail -n 1 stdout)"
    eval "inline-learn apply \"\$OBSERVER\" --policy all -o out.jar $(tail -n 1 stdout)"
    assert_equal $'true\n10\ntrue' "$(java -jar out.jar first plain second)"
}

test_two_sites_that_differ_only_together() {
    run "${BISECT[@]}" --policy all --json -- either
    assert_causes "[[\"site $FIRST\", \"site $SECOND\"]]"
    assert_json stdout ".options == [\"--exclude-site\", \"$FIRST\"]"
}

test_a_guarded_call_and_a_vanishing_object() {
    cat >Main.java <<'JAVA'
public class Main {
    interface Source { Throwable make(); }
    static final class Real implements Source { public Throwable make() { return new Error(); } }
    static final class Empty implements Source { public Throwable make() { return null; } }
    static final class Holder { Throwable made = new Error(); }

    static Source[] sources = {new Real(), new Empty()};

    static boolean shows(Throwable made, String frame) {
        java.io.StringWriter text = new java.io.StringWriter();
        made.printStackTrace(new java.io.PrintWriter(text));
        return text.toString().contains(frame);
    }

    public static void main(String[] args) {
        System.out.println(args.length == 0 ? shows(sources[0].make(), "Real") : shows(new Holder().made, "Holder"));
    }
}
JAVA
    build_jar in.jar --main Main Main.java
    run inline-learn bisect in.jar --policy all --json
    assert_status 0
    assert_json stdout '[.faults[].causes[].name] | length == 1 and (.[0] | contains("Source.make"))'
    run inline-learn bisect in.jar --policy all --json -- holder
    assert_status 0
    assert_json stdout '[.faults[].causes[] | .name | sub(".*>Main."; "")] | sort == ["Holder.<init>()V#0", "scalars"]'
}

test_a_pass() {
    run "${BISECT[@]}" --policy passes-only --json -- index
    assert_causes '[["pass sccp"]]'
    assert_json stdout '.options == ["--disable-pass", "sccp"]'
}

test_rewriting_alone_and_a_widening() {
    run "${BISECT[@]}" --policy passes-only --rewrite-all --json -- local
    assert_causes '[["rewriting Main.length(Ljava/lang/String;)I"]]'
    assert_json stdout '.options == ["--exclude", "Main"]'
    run "${BISECT[@]}" --policy all --whole-program --json -- widened
    assert_causes '[["widening Safe"]]'
    assert_json stdout '.options == ["--exclude", "Safe"]'
}

test_an_exit_status_from_a_training_folder() {
    mkdir out
    choose_first rows.csv
    printf '# verdict: faster\n# target: interpreter\n# whole program: no\n' |
        cat - rows.csv >out/decisions.csv
    sed 's/^# target:.*/# target: interpreter/' "$ROOT/tests/formats/weights-v1.csv" >out/weights.csv
    inline-learn profile --no-samples "$OBSERVER" -o out/profile.csv
    run inline-learn bisect "$OBSERVER" --from out --check exit --json -- exit
    assert_causes "[[\"site $FIRST\"]]"
    assert_json stdout '.outcome == "crashed" and (.symptom | contains("exit status 7"))'
}

test_a_hang_from_decisions_and_one_warning() {
    choose_first decisions.csv
    echo 'Gone.a()V>Gone.b()V#0,1' >>decisions.csv
    run "${BISECT[@]}" --policy passes-only --decisions decisions.csv --timeout 3s --json -- hang
    assert_causes "[[\"site $FIRST\"]]"
    assert_json stdout '.symptom | contains("timed out")'
    assert_equal 1 "$(grep -c 'match nothing' stderr)" 'warnings'
}

test_nothing_differs() {
    run "${BISECT[@]}" --policy all --exclude-site "$FIRST" --json -- first
    assert_status 0
    assert_json stdout '.verdict == "same" and .runs == 1 and .options == [] and .sites_inlined > 0'
    run "${BISECT[@]}" --policy all -- plain clock
    assert_status 0
    assert_contains stdout 'Nothing differs'
    assert_contains stdout 'only 1 of its 2 lines'
}

test_the_current_folder_as_the_input() {
    unzip -q "$OBSERVER"
    run inline-learn bisect . --policy all --json -- first
    assert_causes "[[\"site $FIRST\"]]"
}

test_no_answer_is_a_failure() {
    assert_fails 1 'varies by itself in every line' "${BISECT[@]}" --json -- clock
    assert_json stdout '.verdict == "varies"'
    assert_fails 1 'even an unchanged copy' "${BISECT[@]}" --policy all -- place
    assert_fails 1 'ClassNotFoundException' "${BISECT[@]}" --main Missing
    assert_fails 2 'unknown option -o' "${BISECT[@]}" -o out.jar
    assert_fails 2 "no pass 'none'" "${BISECT[@]}" --disable-pass none
}
