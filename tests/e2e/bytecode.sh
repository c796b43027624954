# shellcheck shell=bash
# Every opcode, every class-file version, and bytecode that javac never emits.
# tests/bytecode/README.md says how a case is written and run.

# shellcheck source=tests/e2e/optimizer.lib.sh
source "$ROOT/tests/e2e/optimizer.lib.sh"

# assemble CASE VERSION [CALLERS' VERSION]: makes in.jar, and its transcript in `expected`.
assemble() {
    echo "+ assemble $*" >&2
    bytecode_tool Assemble "$ROOT/tests/bytecode/$1.txt" in.jar "$2" "${3:-$2}"
    bytecode_tool Transcript in.jar >expected
    assert_contains expected ' returns '
}

assert_same_transcript() {
    bytecode_tool Transcript "$1" >actual
    assert_same_file expected actual
}

# disassemble JAR CLASS
disassemble() {
    javap -J-XX:TieredStopAtLevel=1 -c -p -cp "$1" "$2"
}

# version_of JAR CLASS
version_of() {
    unzip -p "$1" "$2.class" | od -An -j 7 -N 1 -tu1 | tr -d ' '
}

# assert_inlined JAR [EXCEPTIONS]: Calls still calls no method of Case but constructors and matches.
assert_inlined() {
    local remaining
    remaining=$(disassemble "$1" Calls | awk -F '[.:]' -v allowed="^(${2-}|.<init>.)\$" \
        '/Method Case\./ && $3 !~ allowed && !seen[$3]++ { print $3 }')
    assert_equal '' "$remaining" 'calls that were not inlined'
}

# check_case [EXCEPTIONS]: in.jar behaves the same when rewritten, inlined, and optimized again.
check_case() {
    optimize in.jar rewritten.jar --policy passes-only
    assert_json stdout '.methods_skipped == 0'
    assert_same_transcript rewritten.jar
    inline_all in.jar inlined.jar
    assert_json stdout '.methods_skipped == 0'
    assert_same_transcript inlined.jar
    assert_inlined inlined.jar "${1-}"
    rewrite inlined.jar again.jar --policy all --whole-program
    assert_json stdout '.methods_skipped == 0'
    assert_same_transcript again.jar
}

# Version 49 has no frames and meets the old verifier; 61 has them.
keeps_its_meaning() {
    local version
    for version in 49 61; do
        assemble "$1" "$version"
        check_case "${2-}"
    done
    # Code without frames moves into a class that needs them.
    assemble "$1" 49 61
    optimize in.jar mixed.jar --policy all
    assert_same_transcript mixed.jar
}

for_each keeps_its_meaning dead-code handlers irreducible-loops leftover-stack narrowing \
    stack-shuffles

test_wide_locals() {
    keeps_its_meaning wide-locals 'crowded|next' # These reach the size limit.
    disassemble rewritten.jar Case >listing
    assert_matches listing ': iload_w '
}

test_far_jumps() {
    keeps_its_meaning far-jumps far
    disassemble rewritten.jar Case >listing
    assert_matches listing ': goto_w '
}

test_every_opcode() {
    assemble every-opcode 61
    disassemble in.jar Case | awk '$1 ~ /^[0-9]+:$/ && $2 ~ /^[a-z]/ { print $2 }' | sort -u >used
    # There are 202 opcodes. Three are for subroutines, and javap shows `wide` as 11 forms.
    assert_equal $((202 - 3 - 1 + 11)) "$(wc -l <used)" 'distinct instructions'
    check_case 'dynamic|large|monitor' # One call would lock a constant null.
}

test_subroutines_are_kept() {
    local version jar
    for version in 45 49 50; do
        assemble subroutines "$version"
        inline_all in.jar out.jar
        assert_json stdout '.methods_skipped == 3'
        assert_same_transcript out.jar
        assert_inlined out.jar 'jsr_.*'
        for jar in in out; do
            disassemble "$jar.jar" Case | sed -n '/ jsr_finally(/,$ { s/#[0-9]* *//; p }' >"$jar.code"
        done
        assert_matches in.code ': jsr_w '
        assert_same_file in.code out.code
    done
}

test_class_versions_45_to_69() {
    local version
    # The first and the last, and each side of a change in the format or the verifier.
    for version in 45 48 49 50 51 52 54 55 60 61 69; do
        assemble plain "$version"
        inline_all in.jar out.jar
        assert_json stdout '.methods_skipped == 0'
        assert_same_transcript out.jar
        assert_equal "$version $version" "$(version_of out.jar Case) $(version_of out.jar Calls)"
    done
}

test_new_code_in_an_old_class() {
    assemble every-opcode 61 48
    optimize in.jar out.jar --policy all
    assert_same_transcript out.jar
    assert_equal 48 "$(version_of out.jar Calls)"
}

test_class_version_70_passes_through_with_a_warning() {
    assemble plain 70
    run inline-learn apply in.jar -o out.jar --policy all --rewrite-all
    assert_status 0
    assert_matches stderr 'warning.*(70|newer)'
    assert_same_file in.jar out.jar
}

test_class_version_70_beside_an_older_class() {
    assemble plain 70 61
    optimize in.jar out.jar --policy all --whole-program
    assert_json stdout '.sites_inlined == 0'
    assert_same_file <(unzip -p in.jar Case.class) <(unzip -p out.jar Case.class)
    assert_same_transcript out.jar
}
