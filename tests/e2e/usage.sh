# shellcheck shell=bash
# What every command shares: help, the version, and the status of bad usage.

test_version() {
    run inline-learn --version
    assert_status 0
    assert_matches stdout '^inline-learn [0-9]+\.[0-9]+\.[0-9]+$'
}

test_every_listed_command_has_help() {
    local commands command
    mapfile -t commands < <(inline-learn --help | sed -n '/^Commands:/,/^$/s/^  \([a-z ]*[a-z]\)  *[A-Z].*/\1/p')
    [[ ${commands[*]} == *compare*'plan serve'* ]] || fail "the overview lists: ${commands[*]}"
    for command in "${commands[@]}"; do
        # shellcheck disable=SC2086 # It may be two words.
        run inline-learn $command --help
        assert_status 0
        assert_contains stdout "Usage: inline-learn $command "
        assert_contains stdout "  inline-learn $command "
        assert_lacks stdout '(null)'
    done
}

test_bad_usage() {
    assert_fails 2 'no command given' inline-learn
    assert_fails 2 "unknown command 'comp'" inline-learn comp
    assert_fails 2 'too few arguments' inline-learn compare a.jar
    assert_fails 2 'unknown option --run;' inline-learn compare a.jar b.jar --run 5
    assert_same_file /dev/null stdout
}

test_messages_pass_no_control_character_to_the_terminal() {
    local name=$'\e[2J.jar'
    assert_fails 2 "unknown command '\\x1b[2J.jar'" inline-learn "$name"
    assert_fails 2 '-o \x1b[2J.jar names a jar' inline-learn sites a.jar -o "$name"
    cp "$FIXTURES/workload.jar" "$name"
    run inline-learn compare "$name" "$name" --runs 2 --jvm-arg -Dmode=clock
    assert_contains stderr 'warning: the output of \x1b[2J.jar varies'
}

test_a_full_stdout_is_a_failure() {
    assert_fails 1 'cannot write to stdout' bash -c 'inline-learn --version >/dev/full'
}
