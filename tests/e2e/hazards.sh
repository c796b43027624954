# shellcheck shell=bash
# Each program of tests/hazards prints the same after every legal site is inlined.

# shellcheck source=tests/e2e/optimizer.lib.sh
source "$ROOT/tests/e2e/optimizer.lib.sh"

# These use language features or library classes that Java 8 lacks.
readonly NEEDS_NEWER_RELEASE=(caller-sensitive records-sealed-nestmates runtime-subclass
    super-and-interface-calls switches)

# check_hazard NAME JAR JDK...: optimizes against the first JDK, and runs on all of them.
check_hazard() {
    local name=$1 jar=$2 mode jdk
    for mode in '' --whole-program; do
        # It makes a subclass at run time, which --whole-program promises not to do.
        [[ $name == runtime-subclass && -n $mode ]] && continue
        inline_all "$jar" out.jar --java "$3/bin/java" ${mode:+"$mode"}
        assert_json stdout '.methods_skipped == 0'
        [[ -n $mode ]] || assert_json stdout '.widened == 0'
        for jdk in "${@:3}"; do
            assert_same_run "$jdk" "$jar" out.jar
        done
    done
}

# compile_hazard NAME RELEASE: into RELEASE.jar.
compile_hazard() {
    local sources
    mapfile -t sources < <(find "$ROOT/tests/hazards/$1" -name '*.java')
    "${JDK:-$JAVA_HOME}/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -g -encoding UTF-8 -nowarn \
        -Xlint:none -XDsuppressNotes --release "$2" -d "$2" "${sources[@]}"
    mkdir "$2/META-INF"
    echo 'Main-Class: Main' >"$2/META-INF/MANIFEST.MF"
    (cd "$2" && zip -qr "../$2.jar" .)
}

prints_the_same() {
    local homes release
    mapfile -t homes < <(jdks)
    check_hazard "$1" "$HAZARDS/$1.jar" "${homes[@]}"
    if [[ " ${NEEDS_NEWER_RELEASE[*]} " != *" $1 "* ]]; then
        compile_hazard "$1" 8
        check_hazard "$1" 8.jar "${homes[@]}"
    fi
    # Classes of a release after 25 are passed through, not optimized.
    release=$(feature_of "${homes[-1]}")
    release=$((release < 25 ? release : 25))
    if ((release > 17)); then
        JDK=${homes[-1]} compile_hazard "$1" "$release"
        check_hazard "$1" "$release.jar" "${homes[-1]}"
    fi
}

survives_the_passes_alone() {
    optimize "$HAZARDS/$1.jar" out.jar --policy passes-only
    assert_same_run "$JAVA_HOME" "$HAZARDS/$1.jar" out.jar
}

# The profile chooses the guards and the cold blocks.
survives_its_profile() {
    inline-learn profile --no-samples "$HAZARDS/$1.jar" -o profile.csv --check exit --quiet
    inline_all "$HAZARDS/$1.jar" out.jar --profile profile.csv
    assert_same_run "$JAVA_HOME" "$HAZARDS/$1.jar" out.jar
}

survives_a_second_pass() {
    inline_all "$HAZARDS/$1.jar" once.jar
    rewrite once.jar twice.jar --policy all
    assert_json stdout '.methods_skipped == 0'
    assert_same_run "$JAVA_HOME" "$HAZARDS/$1.jar" twice.jar
}

mapfile -t names < <(basename -a "$ROOT"/tests/hazards/*/)
for_each prints_the_same "${names[@]}"
for_each survives_the_passes_alone "${names[@]}"
for_each survives_its_profile "${names[@]}"
for_each survives_a_second_pass "${names[@]}"
