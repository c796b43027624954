# shellcheck shell=bash
# shellcheck disable=SC2016 # The stand-ins expand their own lines.
# `make results` with stand-ins for its parts, whose studies change the binary as real ones do.

prepare() {
    local part
    mkdir benchmarks build
    cp "$ROOT/benchmarks/results.sh" benchmarks
    echo old >weights
    printf '%s\n' '#!/bin/bash' 'cp weights build/inline-learn' >builder
    for part in versus-paper paper crossval built-in plans built-in-plans; do
        printf '%s\n' '#!/bin/bash' "echo $part"' $1 $(cat "$BINARY") >>log' \
            "[[ $part != crossval ]] || echo new >weights" \
            "[[ $part != plans ]] || echo newest >weights" \
            '[[ ${FAILING-} != "'"$part"' $1" ]] || exit "$STATUS"' >"benchmarks/$part.sh"
    done
    chmod +x builder benchmarks/*
}

results() {
    : >log
    run env -u SCRATCH -u AGAIN BUILD=build MAKE=./builder "$@" benchmarks/results.sh
}

test_an_interrupted_run_goes_on_with_its_binary() {
    prepare
    results FAILING='crossval c1' STATUS=130
    assert_status 130
    assert_equal 'crossval c1 old' "$(tail -n 1 log)"
    results
    assert_status 0
    assert_equal 'versus-paper paper crossval' "$(awk '$NF == "old" { print $1 }' log | uniq | xargs)"
    assert_equal 'built-in plans' "$(awk '$NF == "new" { print $1 }' log | uniq | xargs)"
    assert_equal 'built-in-plans newest' "$(tail -n 1 log)"
    results
    assert_equal 0 "$(grep -c old log || true)" 'parts of the next run with the old binary'
}

test_a_missed_goal_holds_up_nothing() {
    prepare
    results FAILING='crossval c1' STATUS=3
    assert_status 3
    assert_equal 'built-in-plans newest' "$(tail -n 1 log)"
}
