# shellcheck shell=bash
# The example project, built by Maven and by Gradle outside the checkout.

copy_example() {
    cp -r "$ROOT/examples/orbits" "$1"
    rm -rf "$1"/{target,build,.gradle}
}

# elsewhere COMMAND...: in another time zone and locale, and logging each JVM's classes in loaded/.
elsewhere() {
    mkdir -p loaded
    TZ=Pacific/Kiritimati JAVA_TOOL_OPTIONS="-Duser.language=de -Duser.country=DE -Xlog:class+load:file=$PWD/loaded/%p" "$@"
}

# check_release PLAIN.jar OPTIMIZED.jar COVERAGE.html: after a build by `elsewhere`.
check_release() {
    javap -c -cp "$1" com.example.orbits.Orbit >plain
    javap -c -cp "$2" com.example.orbits.Orbit >optimized
    (($(grep -c 'Method .*Vector.times' optimized) < $(grep -c 'Method .*Vector.times' plain))) || fail 'nothing was inlined'
    assert_equal "$(java -jar "$1" 3)" "$(java -jar "$2" 3)" 'the output'
    assert_contains "$3" com.example.orbits
    grep -l "orbits.Orbit source: .*/$(basename "$2")" loaded/* >test-runs || fail 'no test ran on the optimized jar'
    assert_contains "$(head -n 1 test-runs)" com.example.orbits.OrbitTest
    assert_lacks "$(head -n 1 test-runs)" org.jacoco.agent
}

# Renames a method that the decisions name.
drift() {
    find "$1/src" -name '*.java' -exec sed -i 's/\btimes(/scaled(/g' {} +
}

test_maven() {
    local mvn=(mvn --batch-mode --quiet)
    export MAVEN_OPTS=-XX:TieredStopAtLevel=1
    copy_example first
    copy_example 'sécond one'
    (cd first && "${mvn[@]}" package -DskipTests)
    elsewhere env --chdir 'sécond one' "${mvn[@]}" verify
    assert_same_file first/target/orbits.jar 'sécond one/target/orbits.jar'
    check_release 'sécond one'/target/{orbits-plain.jar,orbits.jar,site/jacoco/index.html}
    drift first
    run env --chdir first "${mvn[@]}" package -DskipTests
    assert_status 1
    assert_contains stderr '--max-stale 10 is not met'
}

test_gradle() {
    local gradle=(gradle --no-daemon --quiet --gradle-user-home "$BUILD/gradle")
    export GRADLE_OPTS=-XX:TieredStopAtLevel=1
    copy_example first
    copy_example 'sécond one'
    (cd first && "${gradle[@]}" assemble)
    elsewhere env --chdir 'sécond one' "${gradle[@]}" build
    assert_same_file {first,'sécond one'}/build/libs/orbits-optimized.jar
    check_release 'sécond one'/build/{libs/orbits.jar,libs/orbits-optimized.jar,reports/jacoco/test/html/index.html}
}
