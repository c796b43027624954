# shellcheck shell=bash
# What the tests of packaging share. They take the fixture `shipped` apart and pack it again.

# shellcheck source=tests/e2e/optimizer.lib.sh
source "$ROOT/tests/e2e/optimizer.lib.sh"

readonly PRINTS='19850 8'

# take FOLDER PATTERN...: the fixture's files that match.
take() {
    mkdir -p "$1"
    unzip -qo "$FIXTURES/shipped.jar" "${@:2}" -d "$1"
}

# manifest FOLDER LINE...
manifest() {
    mkdir -p "$1/META-INF"
    printf '%s\n' 'Manifest-Version: 1.0' "${@:2}" >"$1/META-INF/MANIFEST.MF"
}

# compile FOLDER JAVAC_ARGUMENT...
compile() {
    javac -J-XX:TieredStopAtLevel=1 -d "$@"
}

# pack FOLDER OUT ZIP_OPTION...
pack() {
    local output
    output=$(realpath -m "$2")
    (cd "$1" && zip -qr "${@:3}" "$output" .)
}

# plain_folder FOLDER: the program with its library.
plain_folder() {
    take "$1" 'app/*' 'library/*'
    manifest "$1" 'Main-Class: app.Start'
}

library_jar() {
    take library-classes 'library/*'
    pack library-classes "$1"
}

# nested_folder FOLDER BOOT-INF|WEB-INF: with a launcher.
nested_folder() {
    take "$1" Main.class
    take "$1/$2/classes" 'app/*'
    mkdir "$1/$2/lib"
    library_jar "$1/$2/lib/library.jar"
    manifest "$1" 'Main-Class: Main'
}

# assert_runs JAVA_ARGUMENT...
assert_runs() {
    assert_equal "$PRINTS" "$(java "$@")" "the output of java $*"
}

# assert_same_entry FIRST.jar SECOND.jar NAME
assert_same_entry() {
    unzip -p "$1" "$3" >first.entry
    unzip -p "$2" "$3" >second.entry
    assert_same_file first.entry second.entry
}

# The last `apply --json` found all that the program needs, and had nothing to warn of.
assert_complete() {
    assert_json stdout '.sites_inlined >= 3 and .methods_skipped == 0'
    assert_same_file /dev/null stderr
}
