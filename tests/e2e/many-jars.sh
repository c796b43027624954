# shellcheck shell=bash
# Programs of several jars, and packages that shading has moved.

# shellcheck source=tests/e2e/training.lib.sh
source "$ROOT/tests/e2e/training.lib.sh"

# make_library OUT.jar PACKAGE FACTOR
make_library() {
    printf 'package %s; public class Scale { public static int of(int x, Scale[] more) { return x * %s; } }\n' "$2" "$3" >Scale.java
    build_jar "$1" Scale.java
}

# make_app LIBRARY.jar PACKAGE [CLASS_PATH]
make_app() {
    cat >Main.java <<JAVA
public class Main {
    public static void main(String[] args) {
        int total = 0;
        for (int i = 0; i < 20000; i++) total += $2.Scale.of(i, null);
        System.out.println(total);
    }
}
JAVA
    build_jar app.jar --main Main --cp "$1" Main.java
    [[ -n ${3-} ]] || return 0
    echo "Class-Path: $3" >manifest
    jar --update --file app.jar --manifest manifest
}

test_training_inlines_across_jars_and_keeps_their_layout() {
    make_library lib/scale.jar lib 3
    make_app lib/scale.jar lib lib/scale.jar
    # shellcheck disable=SC2016 # For the wrapper to expand.
    wrap_java '[[ $* == */trial-* ]] && echo 1 ms || echo 2 ms'
    local train=(inline-learn train app.jar lib/scale.jar "${QUICK[@]}" -o out --java ./java --time-regex '(\d) ms' --json)
    run "${train[@]}" --trials 2
    assert_json stdout '.trials_failed == 0 and .verdict == "faster" and .sites_explored == 1'
    assert_matches out/profile.csv '^method,"lib/Scale.of.*,20000,'
    assert_equal "$(java -jar app.jar)" "$(java -jar out/optimized/app.jar)" 'the output'
    eval "$(jq -r .apply stdout)"
    diff -r optimized out/optimized
    inline-learn apply app.jar lib/scale.jar --policy all -o all --quiet
    javap -c -cp all/app.jar Main >code
    assert_lacks code Scale.of
    run inline-learn bisect app.jar lib/scale.jar --policy all
    assert_status 0
    make_library lib/scale.jar lib 5
    assert_fails 1 'another jar' "${train[@]}" --trials 3
    assert_fails 1 'prints something other' inline-learn compare app.jar:lib/scale.jar all/app.jar:all/lib/scale.jar
    assert_fails 1 'have the same name' inline-learn profile lib/scale.jar all/lib/scale.jar --main Main -o profile.csv
}

test_the_class_that_a_manifest_puts_first_is_the_one_that_runs() {
    make_library lib/a.jar lib 3
    make_library lib/b.jar lib 5
    make_app lib/a.jar lib 'lib/b.jar lib/a.jar'
    inline-learn apply app.jar lib/*.jar --policy all --whole-program -o both --quiet
    assert_equal "$(java -jar app.jar)" "$(java -jar both/app.jar)" 'the output'
    run inline-learn apply app.jar lib/a.jar --policy all -o one
    assert_contains stderr 'one lacks 1 of them, such as lib/b.jar'
    run inline-learn compare app.jar one/app.jar --runs 2
    assert_contains stderr 'finds fewer jars'
    inline-learn profile app.jar lib/a.jar -o profile.csv --no-samples --quiet
    cp lib/b.jar one/lib
    assert_equal "$(java -jar app.jar)" "$(java -jar one/app.jar)" 'the output behind a library'
    make_app lib/a.jar lib "$PWD/../${PWD##*/}/lib/a.jar"
    run inline-learn apply app.jar lib/a.jar -o far
    assert_contains stderr 'will not find the optimized lib/a.jar'
}

test_a_library_finds_the_one_that_its_own_manifest_names() {
    make_library lib/inner.jar lib 3
    make_app lib/inner.jar lib lib/outer.jar
    echo 'Class-Path: inner.jar' >manifest
    jar --create --file lib/outer.jar --manifest manifest
    inline-learn apply app.jar lib/*.jar -o out --quiet
    assert_equal "$(java -jar app.jar)" "$(java -jar out/app.jar)" 'the output'
    assert_fails 1 'go after --' inline-learn train app.jar manifest
}

test_only_what_a_module_may_name_moves_into_it() {
    mkdir -p sources/{app/app,library/{api,hidden}}
    echo 'module app { requires library; }' >sources/app/module-info.java
    echo 'module library { requires java.logging; exports api; uses Runnable; }' >sources/library/module-info.java
    echo 'package hidden; public class Secret extends RuntimeException { public static int value = 4; }' >sources/library/hidden/Secret.java
    cat >sources/library/api/Api.java <<'JAVA'
package api;

public class Api {
    public static int field;
    public static int plain(int x) { return x * 5; }
    public static int hidden() { return hidden.Secret.value; }
    public static int catches(int x) { try { return 9 / x; } catch (hidden.Secret e) { return 0; } catch (RuntimeException e) { return 1; } }
    public static int unread() { return java.util.logging.Level.FINE.intValue(); }
    public static boolean uses() { return java.util.ServiceLoader.load(Runnable.class).iterator().hasNext(); }
}
JAVA
    cat >sources/app/app/Main.java <<'JAVA'
package app;

import static api.Api.*;

public class Main {
    public static void main(String[] args) {
        System.out.println(java.util.List.of(plain(args.length), hidden(), catches(args.length), unread(), uses()));
    }
}
JAVA
    javac -J-XX:TieredStopAtLevel=1 --module-source-path sources -m app,library -d classes
    inline-learn apply classes/{app,library} --policy all --whole-program -o out --quiet
    assert_equal "$(java -p classes -m app/app.Main)" "$(java -p out -m app/app.Main)" 'the output'
    javap -c out/app/app/Main.class >code
    assert_equal 'hidden catches unread uses' "$(grep -oP 'Method api/Api\.\K\w+' code | xargs)" 'the calls that stay'
}

test_a_jar_that_names_a_concealed_package_is_not_taken_to_reach_it() {
    mkdir -p library/{api,hidden,friendly}
    echo 'module library { exports api; exports friendly to java.base; }' >library/module-info.java
    echo 'package hidden; public class Secret { public static int value = 4; }' >library/hidden/Secret.java
    echo 'package friendly; public class Favour { public static int value = 5; }' >library/friendly/Favour.java
    cat >library/api/Api.java <<'JAVA'
package api;

public class Api {
    public static int plain(int x) { return x * 5; }
    public static int hidden() { return hidden.Secret.value; }
    public static int friendly() { return friendly.Favour.value; }
}
JAVA
    cat >Main.java <<'JAVA'
import static api.Api.*;

public class Main {
    public static void main(String[] args) {
        System.out.println(plain(args.length) + " " + hidden() + " " + friendly());
    }
}

class NeverRun {
    static int peek() { return hidden.Secret.value + friendly.Favour.value; }
}
JAVA
    javac -J-XX:TieredStopAtLevel=1 -d in/library library/*.java library/*/*.java
    javac -J-XX:TieredStopAtLevel=1 -d in/app -cp in/library Main.java
    inline-learn apply in/{app,library} --policy all -o out --quiet
    assert_equal '0 4 5' "$(java -p out/library --add-modules library -cp out/app Main)" 'the output'
    assert_equal 'hidden friendly' "$(javap -c out/app/Main.class | grep -oP 'Method api/Api\.\K\w+' | xargs)" 'the calls that stay'
}

test_relocate_follows_shading() {
    make_library scale.jar org.lib 3
    make_app scale.jar org.lib
    inline-learn profile app.jar scale.jar -o profile.csv --no-samples --quiet
    printf '%s\n' '# version: 1' site,decision "$(grep -o '"Main.main[^,]*Scale.of[^,]*' profile.csv),1" >decisions.csv
    make_library scale.jar app.shaded.lib 3
    make_app scale.jar app.shaded.lib
    local apply=(inline-learn apply app.jar scale.jar -o out --policy passes-only --decisions decisions.csv --profile profile.csv
        --max-stale 0 --json)
    assert_fails 3 '--max-stale 0 is not met' "${apply[@]}" --relocate org.li=app.shaded.li
    run "${apply[@]}" --relocate org=other --relocate org.lib=app.shaded.lib
    assert_json stdout '.stale_rows == 0 and .sites_inlined == 1'
    assert_fails 2 '--relocate takes two packages' "${apply[@]}" --relocate org.lib
}
