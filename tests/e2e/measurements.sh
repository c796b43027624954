# shellcheck shell=bash
# The scripts behind the bench-* targets. Timed ones get a made-up tool, with made-up results.

# measure NAME [VARIABLE=VALUE...]
measure() {
    run env REFERENCE="$PWD/reference" SCRATCH="$PWD/scratch" PROGRAMS= AGAIN= TRIALS= BINARY= \
        "${@:2}" "$ROOT/benchmarks/$1.sh"
}

# Makes `tool`, which logs the jar it is given and prints the file <program>.json, or fails.
make_tool() {
    cat >tool <<END
#!/bin/bash
program=\$(basename "\$5" .jar)
echo "\$program" >>"$PWD/calls"
cat "$PWD/\$program.json"
END
    chmod +x tool
}

# compared LOW HIGH PROGRAM...
compared() {
    local program
    for program in "${@:3}"; do
        printf '{"runs": 10, "speedup": 1, "ci95": [%s, %s]}' "$1" "$2" >"$program.json"
    done
}

test_round_trip_writes_a_row_with_its_origin() {
    measure round-trip PROGRAMS=xz
    assert_matches reference/round-trip.csv \
        '^xz,real,([0-9]+,){4}[1-9][0-9]*,0,yes,[^,]+,[^,]+,[0-9]{4}-[0-9-]{5},[^,]+$'
    assert_contains stdout 'no verdict, 1 of 6 programs measured'
}

test_an_interrupted_measurement_resumes() {
    make_tool
    compared 0.995 1.005 xz rhino
    measure noise BINARY="$PWD/tool"
    assert_status 1
    compared 0.995 1.005 h2 jsoup math sat
    measure noise BINARY="$PWD/tool"
    assert_status 0
    assert_equal 'xz rhino h2 h2 jsoup math sat' "$(xargs <calls)"
    assert_contains stdout '0.99 to 1.01: 6 (target >= 5): met'

    echo '# another binary' >>tool
    measure noise BINARY="$PWD/tool" PROGRAMS=math
    assert_equal math "$(tail -n 1 calls)"
    assert_equal 7 "$(wc -l <reference/noise.csv)" 'lines of the table'
}

test_stand_ins_do_not_count_towards_a_goal() {
    make_tool
    compared 0.995 1.005 matrix xz rhino h2 jsoup
    compared 0.98 1.005 math sat
    measure noise BINARY="$PWD/tool" PROGRAMS='matrix xz rhino h2 jsoup math sat'
    assert_status 3
    assert_contains stdout '0.99 to 1.01: 4 (target >= 5): NOT MET'
    assert_matches reference/noise.csv '^matrix,stand-in,2500,10,1,.*,unknown$'
}

test_a_missing_key_is_not_recorded_as_a_figure() {
    make_tool
    compared 0.995 1.005 jsoup
    measure default BINARY="$PWD/tool" PROGRAMS=jsoup
    assert_contains stderr 'a key is missing'
    assert_no_file reference/default.csv
}

test_an_unknown_program_is_named() {
    make_tool
    measure noise BINARY="$PWD/tool" PROGRAMS=gzip
    assert_status 2
    assert_contains stderr "There is no benchmark 'gzip'"
}
