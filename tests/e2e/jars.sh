# shellcheck shell=bash
# Jars as people ship them: each is optimized, and the result is run.

# shellcheck source=tests/e2e/jars.lib.sh
source "$ROOT/tests/e2e/jars.lib.sh"

JAVA_LIBRARIES=${JAVA_LIBRARIES:-/usr/share/java}
QUICK=(--trials 1 --timing wall --repeats 1 --confirm-runs 2 --target interpreter --quiet)

test_zip64_stored_entries_comments_and_a_launch_script() {
    plain_folder in
    echo text >'in/größe 😀.txt'
    pack in plain.jar -0 -fz
    inline_all plain.jar out.jar
    assert_runs -jar out.jar
    assert_equal "$(unzip -Z1 plain.jar)" "$(unzip -Z1 out.jar)" 'the names'
    zipinfo out.jar >listing
    assert_lacks listing ' def'

    pack in deflated.jar
    echo 'a comment' | zip -qz deflated.jar
    # shellcheck disable=SC2016 # The script expands it.
    printf '#!/bin/sh\nexec java -jar "$0"\n' | cat - deflated.jar >script.jar
    chmod +x script.jar
    inline_all script.jar new.jar
    assert_equal "$PRINTS" "$(./new.jar)"
    assert_equal 'a comment' "$(tail -c 9 new.jar)"
}

test_the_last_of_two_entries_counts() {
    plain_folder in
    pack in in.jar
    LC_ALL=C sed 's/release 1/release 2/' in/app/inner/Sums.class >in/app/inner/Twin.class
    (cd in && zip -q ../in.jar app/inner/Twin.class)
    LC_ALL=C sed -i 's/Twin.class/Sums.class/g' in.jar
    inline_all in.jar out.jar
    assert_equal '19950 8' "$(java -jar out.jar)"
}

test_a_class_whose_name_is_not_ascii() {
    echo 'package größe; public class 𝒳 { public static int one() { return 1; } }' >𝒳.java
    echo 'class Main { public static void main(String[] a) { System.exit(größe.𝒳.one() - 1); } }' \
        >Main.java
    build_jar in.jar --main Main Main.java 𝒳.java
    inline_all in.jar out.jar
    assert_same_file /dev/null stderr
    java -jar out.jar
    inline-learn sites in.jar --policy all --exclude 'größe.𝒳' >sites.csv
    assert_matches sites.csv 'größe/𝒳.one.*,0,excluded$'
}

test_the_metadata_that_macos_adds_is_no_class() {
    plain_folder in
    mkdir -p in/__MACOSX/app
    printf '\0\5\26\7\0\2\0\0' | tee in/app/._Start.class >in/__MACOSX/app/._Start.class
    pack in in.jar
    inline_all in.jar out.jar
    assert_complete
    assert_same_entry in.jar out.jar __MACOSX/app/._Start.class
}

test_the_manifest_names_a_library() {
    take in 'app/*'
    manifest in 'Main-Class: app.Start' 'Class-Path: gone.jar my%20library.jar'
    pack in in.jar
    library_jar 'my library.jar'
    inline_all in.jar out.jar
    assert_complete
    assert_runs -jar out.jar
}

test_a_missing_library_gets_one_line() {
    take in 'app/*'
    pack in in.jar
    library_jar library.jar
    inline_all in.jar out.jar
    assert_json stdout '.sites_inlined >= 3'
    assert_matches stderr '^inline-learn: warning: missing classes: (library.Shape[^ ]*[,;] ){3}'
    assert_equal 1 "$(wc -l <stderr)" 'lines'
    assert_runs -cp out.jar:library.jar app.Start
}

test_a_class_with_versions_is_left_alone() {
    local versioned=in/META-INF/versions/11
    plain_folder in
    manifest in 'Main-Class: app.Start' 'Multi-Release: true'
    take $versioned app/inner/Sums.class
    LC_ALL=C sed -i 's/release 1/release 2/' $versioned/app/inner/Sums.class
    pack in in.jar
    optimize in.jar out.jar --policy all --whole-program
    assert_same_entry in.jar out.jar app/inner/Sums.class
    assert_equal '19950 8' "$(java -jar out.jar)"
}

test_modules_run_on_the_module_path() {
    mkdir -p sources/{app,library} in out
    echo 'module app { requires library; }' >sources/app/module-info.java
    echo 'module library { exports library; }' >sources/library/module-info.java
    cp -r "$ROOT/tests/fixtures/shipped/app" sources/app
    cp -r "$ROOT/tests/fixtures/shipped/library" sources/library
    javac -J-XX:TieredStopAtLevel=1 --module-source-path sources -m app,library -d classes
    pack classes/app in/app.jar
    pack classes/library in/library.jar
    rewrite in/app.jar out --policy all --whole-program in/library.jar
    assert_complete
    assert_same_entry in/app.jar out/app.jar module-info.class
    assert_runs -p out -m app/app.Start
}

test_a_spring_boot_jar() {
    nested_folder in BOOT-INF
    touch in/META-INF/BOOT.SF
    pack in in.jar -n .jar
    inline_all in.jar out.jar --whole-program
    assert_complete
    assert_runs -jar out.jar
    assert_same_entry in.jar out.jar Main.class
    assert_same_entry in.jar out.jar BOOT-INF/lib/library.jar
    assert_fails 1 'optimize it alone' inline-learn apply in.jar "$FIXTURES/calls.jar" -o both
    assert_fails 1 'drop --main' inline-learn profile in.jar --main app.Start -o profile.csv
}

test_a_class_that_the_launcher_hides_is_not_inlined_from() {
    nested_folder in BOOT-INF
    take in app/inner/Sums.class
    LC_ALL=C sed -i 's/release 1/release 2/' in/app/inner/Sums.class
    pack in in.jar -n .jar
    optimize in.jar out.jar --policy all
    assert_equal '19950 8' "$(java -jar out.jar)"
}

test_training_a_spring_boot_jar() {
    nested_folder in BOOT-INF
    pack in in.jar -n .jar
    inline-learn train in.jar "${QUICK[@]}" -o trained
    assert_contains trained/profile.csv 'method,app/inner/Sums.release()I,,100,'
    assert_matches trained/trials.csv '^1,[0-9.]+,.*,$'
    inline-learn apply in.jar --from trained -o out.jar
    assert_same_file trained/optimized.jar out.jar
    assert_runs -jar out.jar
}

test_a_war() {
    nested_folder in WEB-INF
    pack in in.war
    inline_all in.war out.war
    assert_complete
    assert_runs -jar out.war
    zip -qd in.war META-INF/MANIFEST.MF
    assert_fails 1 'has no launcher for the classes in WEB-INF/classes/' inline-learn train in.war

    # What was measured on a jar of its classes fits the war.
    pack in/WEB-INF/classes classes.jar
    inline-learn profile --no-samples classes.jar --main app.Start --cp 'in/WEB-INF/lib/*' -o profile.csv --quiet
    inline-learn apply in.war --profile profile.csv --max-stale 0 -o out.war
}

test_a_folder_of_classes() {
    plain_folder in
    mkdir in/empty
    install -m 755 /dev/null in/tool.sh
    run inline-learn apply in/ -o out --policy all --json
    assert_complete
    assert_equal 'Files in/app/Start.class and out/app/Start.class differ' "$(diff -rq in out || true)"
    [[ -x out/tool.sh ]] || fail 'tool.sh is no longer executable'
    assert_runs -cp out app.Start
    inline-learn apply in -o out.jar --policy all
    assert_runs -jar out.jar
    inline-learn profile --no-samples in -o profile.csv --quiet
    assert_contains profile.csv 'method,app/inner/Sums.release()I,,100,'
    assert_fails 1 'train a jar of it' inline-learn train in
    assert_fails 2 'part of the input' inline-learn apply in -o in/new/out

    touch -d 2020-01-01 in/tool.sh
    inline-learn apply in -o in --policy all
    diff -r in out
    assert_equal 2020 "$(date -r in/tool.sh +%Y)" 'the year of an unchanged file'
}

test_a_folder_beside_a_jar() {
    take classes 'app/*'
    library_jar library.jar
    run inline-learn apply classes/. library.jar -o out --policy all --json
    assert_complete
    assert_runs -cp out/classes:out/library.jar app.Start
}

test_signatures_are_stripped_on_request() {
    local store=(-J-XX:TieredStopAtLevel=1 -keystore keys -storepass secret) command
    plain_folder in
    pack in unsigned.jar
    keytool -genkeypair "${store[@]}" -alias key -keyalg EC -dname CN=test
    jarsigner "${store[@]}" -signedjar in.jar unsigned.jar key
    for command in apply sites profile train; do
        assert_fails 1 'give --strip-signatures' inline-learn $command in.jar -o refused
    done
    assert_no_file refused

    inline_all in.jar out.jar --strip-signatures
    assert_runs -jar out.jar
    unzip -tq out.jar
    assert_equal "$(unzip -Z1 unsigned.jar | sort)" "$(unzip -Z1 out.jar | sort)" 'the names'
    assert_equal "$(cat in/META-INF/MANIFEST.MF)" \
        "$(unzip -p out.jar META-INF/MANIFEST.MF | tr -d '\r')" 'the manifest'
    inline-learn sites in.jar --strip-signatures -o sites.csv
    assert_contains sites.csv 'Sums.twice'
    inline-learn profile --no-samples in.jar --strip-signatures -o profile.csv --quiet
    assert_contains profile.csv 'method,app/inner/Sums.release()I,,100,'

    # Checking the signature would slow the original down, and so look like a gain.
    inline-learn train in.jar --strip-signatures "${QUICK[@]}" -o trained \
        --jvm-arg "-Xlog:class+load:file=$PWD/loaded-%p.log"
    assert_equal 0 "$(cat loaded-*.log | grep -cF "$PWD/in.jar")" 'classes from the signed jar'
    grep -qF trained/unsigned/in.jar loaded-*.log
    assert_json trained/summary.json '.apply | contains(" --strip-signatures")'
    inline-learn apply in.jar --strip-signatures --from trained -o shipped.jar
    assert_same_file trained/optimized.jar shipped.jar

    unzip -q in.jar -d folder
    inline-learn apply folder -o folder --strip-signatures
    assert_equal MANIFEST.MF "$(ls folder/META-INF)"
}

test_coverage_probes_are_left_alone() {
    local jacoco=$JAVA_LIBRARIES/org.jacoco.core.jar:jacocoagent.jar part
    for part in asm asm-analysis asm-commons asm-tree; do
        jacoco+=:$JAVA_LIBRARIES/$part.jar
    done
    unzip -q "$JAVA_LIBRARIES/org.jacoco.agent.jar" jacocoagent.jar
    plain_folder in
    java -XX:TieredStopAtLevel=1 -cp "$jacoco" "$ROOT/tests/tools/Coverage.java" \
        in/app/inner/Sums.class
    pack in in.jar
    optimize in.jar out.jar --policy all --whole-program --cp "$jacoco"
    assert_contains stderr 'app/inner/Sums.class left unchanged: instrumented for coverage'
    assert_same_entry in.jar out.jar app/inner/Sums.class
    unzip -p out.jar app/Start.class >Start.class
    assert_lacks Start.class jacoco
    assert_runs -cp "out.jar:$jacoco" app.Start
    assert_contains jacoco.exec app/inner/Sums
}

test_excluded_and_annotated_code_is_not_inlined() {
    plain_folder in
    pack in in.jar
    inline-learn sites in.jar --policy all --exclude 'app.inner.*' >sites.csv
    assert_matches sites.csv 'Sums.twice.*,0,excluded$'
    assert_matches sites.csv 'Start.guarded.*,0,annotated$'
    optimize in.jar out.jar --policy all --exclude 'app.inner.*'
    assert_same_entry in.jar out.jar app/inner/Sums.class
    assert_runs -jar out.jar
}

test_never_inline_on_a_method_or_its_class() {
    inline-learn sites "$FIXTURES/marked.jar" --policy all >sites.csv
    assert_matches sites.csv 'Shielded.inClass.*,0,annotated$'
    assert_matches sites.csv '>Main.onMethod.*,0,annotated$'
    assert_matches sites.csv '>Main.otherName.*,1,$'
}

# rewritten_in JAR: what javap shows of that method of the fixture `marked`.
rewritten_in() {
    javap -J-XX:TieredStopAtLevel=1 -p -v -cp "$1" Main | sed -n '/String rewritten(/,/^$/p'
}

test_rewritten_code_keeps_only_tables_that_still_fit() {
    inline_all "$FIXTURES/marked.jar" out.jar
    rewritten_in "$FIXTURES/marked.jar" >before
    rewritten_in out.jar >after
    local text
    for text in otherName ownLocal CAST LOCAL_VARIABLE; do
        assert_contains before $text
        assert_lacks after $text
    done
    local length=$(($(sed -n 's/^ *\([0-9]*\): areturn$/\1/p' after) + 1))
    assert_matches after "^ +0 +$length +0 givenWords +Ljava/util/List;$"
    assert_matches after "^ +0 +$length +0 givenWords +Ljava/util/List<Ljava/lang/Object;>;$"
    assert_matches after "^ +0 +$length +1 givenNumber +J$"
    assert_same_run "$JAVA_HOME" "$FIXTURES/marked.jar" out.jar
    assert_contains actual.out 'Checked() java.lang.String'
}

test_defining_classes_draws_a_warning_for_a_whole_program() {
    inline_all "$HAZARDS/runtime-subclass.jar" out.jar --whole-program
    assert_matches stderr '^inline-learn: warning: Main[^ ]* defines classes at run time'
    inline_all "$HAZARDS/runtime-subclass.jar" out.jar
    assert_lacks stderr 'defines classes'
    take loader Main.class
    take in 'app/*' 'library/*'
    run inline-learn sites in --whole-program --cp loader
    assert_contains stderr 'Main defines classes at run time'
}

# Renaming attributes of a class, of a method and of its code makes them unknown.
test_unknown_attributes_survive_unless_they_point_into_rewritten_code() {
    plain_folder in
    LC_ALL=C sed -i 's/SourceFile/OddOfClass/; s/Exceptions/OddOfMains/;
        s/LineNumberTable/OddOfTheirCodes/' in/app/Start.class
    inline-learn apply in -o out --policy all
    javap -J-XX:TieredStopAtLevel=1 -p -v in/app/Start.class out/app/Start.class >listing
    assert_equal 1 "$(grep -A 1 'OddOfClass: length' listing | sort -u | grep -c '^ *00 ')"
    assert_equal 2 "$(grep -c 'OddOfClass: length' listing)" 'on the class'
    assert_equal 2 "$(grep -c 'OddOfMains: length' listing)" 'on the method'
    # Four methods have it before, and the two without inlined calls have it after.
    assert_equal 6 "$(grep -c 'OddOfTheirCodes: length' listing)" 'in code'
    assert_runs -cp out app.Start
}
