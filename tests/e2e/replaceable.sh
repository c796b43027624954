# shellcheck shell=bash
# What is true of the input as given must not be assumed where a part of it can be replaced or
# left out: another version of a class, or a library without its client.

# shellcheck source=tests/e2e/jars.lib.sh
source "$ROOT/tests/e2e/jars.lib.sh"

test_a_cast_stays_if_a_version_drops_the_supertype() {
    cat >Main.java <<'JAVA'
class Base {}

class Part extends Base {}

class Heir extends Part {}

public class Main {
    static String describe(Object value) {
        try {
            return (Base) value != null ? "a Base" : "null";
        } catch (ClassCastException e) {
            return "no Base";
        }
    }

    public static void main(String[] args) {
        System.out.println(describe(new Part()) + ", " + describe(new Heir()));
    }
}
JAVA
    echo 'class Part {}' >Part.java
    compile in Main.java
    compile in/META-INF/versions/11 Part.java
    manifest in 'Main-Class: Main' 'Multi-Release: true'
    pack in in.jar
    inline_all in.jar out.jar
    assert_equal 'no Base, no Base' "$(java -jar out.jar)"
    assert_equal 'a Base, a Base' "$(java -Djdk.util.jar.enableMultiRelease=false -jar out.jar)"
}

# Only the versions look at the stack: directly, by a class with no base, through a lambda, or by
# calling back.
test_frames_that_a_version_sees_stay() {
    cat >Main.java <<'JAVA'
public class Main {
    static final class Holder {
        String name = Who.direct();
    }

    static String first() { return Who.direct(); }
    static String second() { return Who.helped(); }
    static String third() { return Front.ask(); }
    static String fourth() { return Who.supplier().get(); }
    static String fifth() { return Who.back(); }
    static int unseen(int value) { return value + 1; }

    public static void main(String[] args) {
        System.out.println(String.join(" ", new Holder().name, first(), second(), third(), fourth(), fifth()));
        System.exit(unseen(args.length - 1));
    }
}
JAVA
    cat >Who.java <<'JAVA'
class Who {
    static String direct() { return "none"; }
    static String helped() { return "none"; }
    static String back() { return "none"; }
    static java.util.function.Supplier<String> supplier() { return () -> "none"; }
}

class Front {
    static String ask() { return Who.helped(); }
    static String look() { return new Throwable().getStackTrace()[2].getMethodName(); }
}
JAVA
    mkdir version
    cat >version/Who.java <<'JAVA'
class Who {
    static String direct() { return new Throwable().getStackTrace()[1].getMethodName(); }
    static String helped() { return Helper.look(); }
    static String back() { return Front.look(); }

    static java.util.function.Supplier<String> supplier() {
        return () -> new Throwable().getStackTrace()[1].getMethodName();
    }
}

class Helper {
    static String look() {
        return new Throwable().getStackTrace()[2].getMethodName() + "<"
            + new Throwable().getStackTrace()[3].getMethodName();
    }
}
JAVA
    local expected='<init> first second<main ask<third fourth fifth'
    compile library Who.java
    compile library/META-INF/versions/11 -cp library version/Who.java
    manifest library 'Multi-Release: true'
    pack library library.jar
    compile client -cp library Main.java
    pack client client.jar
    assert_equal "$expected" "$(java -cp client.jar:library.jar Main)"
    inline_all client.jar out.jar --cp library.jar
    assert_equal "$expected" "$(java -cp out.jar:library.jar Main)"
    cp client/*.class library
    pack library in.jar
    inline_all in.jar out.jar
    assert_equal "$expected" "$(java -cp out.jar Main)"
    inline-learn sites in.jar --policy all >sites.csv
    assert_matches sites.csv 'unseen.*,1,$'
}

test_a_library_never_comes_to_name_its_client() {
    cat >Host.java <<'JAVA'
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

public abstract class Host {
    public abstract int size();

    public int twice() { return 2 * size(); }

    public static void main(String[] args) throws Exception {
        ClassLoader child = new URLClassLoader(new URL[] {Path.of(args[0]).toUri().toURL()});
        System.out.println(((Host) child.loadClass(args[1]).getConstructor().newInstance()).twice());
    }
}
JAVA
    cat >Plugin.java <<'JAVA'
public class Plugin extends Host {
    public int length = 21;

    public int size() { return length; }

    public int thrice() { return twice() + size(); }
}
JAVA
    compile host Host.java
    compile plugin -cp host Plugin.java
    pack host host.jar
    pack plugin plugin.jar
    rewrite host.jar out --policy all --whole-program plugin.jar
    assert_json stdout '.sites_inlined >= 2'
    assert_equal 42 "$(java -cp out/host.jar Host out/plugin.jar Plugin)"
}

test_no_library_is_overwritten_however_it_is_named() {
    mkdir lib
    take in 'app/*'
    manifest in 'Main-Class: app.Start' 'Class-Path: named.jar'
    pack in in.jar
    library_jar named.jar
    cp named.jar lib/matched.jar
    assert_fails 1 'would replace a library' inline-learn apply in.jar -o named.jar
    assert_fails 1 'would replace a library' inline-learn apply in.jar --cp 'lib/*' -o lib/matched.jar
    assert_fails 1 'would replace a library' inline-learn apply in.jar -o out.jar --mapping named.jar
    assert_no_file out.jar
    assert_same_file named.jar lib/matched.jar
    assert_runs -jar in.jar
}
