# shellcheck shell=bash
# Programs from tests/generator behave the same after random decisions and random passes.

# check_generated TOOL FIRST_SEED COUNT
check_generated() {
    run java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -jar "$BUILD/tools/generator.jar" "$1" work "${@:2}"
}

# Makes `tool`, which changes a constant of program 2 in whatever inline-learn writes.
make_miscompiling_tool() {
    cat >tool <<'END'
#!/bin/bash
set -e
"$INLINE_LEARN" "$@"
[[ $1 == apply ]] || exit 0
folder=$(dirname "$2")
[[ -d $folder/sources/p2 ]] || exit 0
sed -i 's/return hash +/return hash + 1 +/' "$folder/sources/p2/Trace.java"
javac -J-XX:TieredStopAtLevel=1 -cp "$2" -d wrong "$folder/sources/p2/Trace.java"
jar --update --file "${*: -1}" -C wrong p2/Trace.class
END
    chmod +x tool
}

test_fifty_programs_behave_the_same() {
    check_generated "$INLINE_LEARN" 1 50
    assert_status 0
    assert_json stdout '.programs == 50 and .comparisons == 100 and .methods_skipped == 0'
    assert_json stdout '.sites_inlined > 5000 and .values_logged > 5000'
}

test_a_miscompiled_program_is_named_with_a_command_that_repeats_it() {
    make_miscompiling_tool
    check_generated ./tool 1 3
    assert_status 1
    assert_json stdout '.comparisons == 6 and .failures == 2'
    grep '^seed ' stderr >in-a-batch
    assert_matches in-a-batch '^seed 2, with .*--whole-program.*: expected .*, got '

    run bash -c "$(sed -n 's/^  to reproduce: //p' stderr | tail -n 1)"
    assert_status 1
    assert_equal "$(cat in-a-batch)" "$(grep '^seed ' stderr)"
}

test_the_long_run_records_its_counts_and_resumes() {
    cat >tool <<END
#!/bin/bash
echo "\$1" >>"$PWD/calls"
exec "$INLINE_LEARN" "\$@"
END
    chmod +x tool
    for _ in first again; do
        run env REFERENCE="$PWD/reference" SCRATCH="$PWD/scratch" BINARY="$PWD/tool" AGAIN= \
            PROGRAMS_COUNT=2 "$ROOT/benchmarks/generated.sh"
        assert_status 0
        assert_matches reference/generated.csv '^seeds-1-to-2,generated,2,0,4,[1-9][0-9]*,0,0,'
    done
    assert_equal 'sites apply apply' "$(xargs <calls)"
}

test_the_generator_knows_every_pass() {
    local pass passes
    run inline-learn apply "$FIXTURES/calls.jar" -o out.jar --disable-pass none
    passes=$(sed -n 's/.*the passes are //p' stderr)
    assert_contains stderr 'the passes are guards, '
    for pass in ${passes//,/}; do
        assert_contains "$ROOT/tests/generator/Variant.java" "\"$pass\""
    done
}
