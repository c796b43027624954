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

test_a_mistyped_word_gets_a_suggestion() {
    assert_fails 2 "did you mean 'train'?" inline-learn trian app.jar
    assert_fails 2 "did you mean 'plan collect'?" inline-learn plan colect
    assert_fails 2 'did you mean --whole-program?' inline-learn apply app.jar --hole-programm
    assert_fails 2 "unknown command 'frobnicate'" inline-learn frobnicate
    assert_lacks stderr 'did you mean'
}

test_colour_is_only_for_a_terminal_that_wants_it() {
    unset NO_COLOR
    TERM=xterm run script --quiet --command 'inline-learn trian' /dev/null
    assert_contains stdout $'\e[1;31m'
    TERM=xterm NO_COLOR=1 run script --quiet --command 'inline-learn trian' /dev/null
    assert_contains stdout 'inline-learn: unknown'
    assert_lacks stdout $'\e'
}

# completions WORD...: for the last of them.
completions() {
    COMP_WORDS=(inline-learn "$@") COMP_CWORD=$#
    _inline_learn inline-learn "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

test_bash_completes_commands_options_and_choices() {
    # shellcheck source=packaging/completion.sh
    source "$ROOT/packaging/completion.sh"
    assert_equal 'profile plan' "$(completions p)"
    assert_equal 'collect crossval' "$(completions plan c)"
    assert_equal '--output' "$(completions plan train --o)"
    assert_equal 'tiered c1 interpreter no-inline' "$(completions apply --target '')"
    assert_equal 'c1' "$(completions apply --target = c)"
    assert_equal '' "$(completions train app.jar -- --t)$(completions apply --from '')"
}

test_apply_starts_no_jvm() {
    mkdir -p jdk/bin
    ln -s "$JAVA_HOME"/{lib,release} jdk
    printf '%s\n' '#!/bin/sh' "touch '$PWD/started'" >jdk/bin/java
    chmod +x jdk/bin/java
    JAVA_HOME=$PWD/jdk PATH=$PWD/jdk/bin run "$INLINE_LEARN" apply "$FIXTURES/calls.jar" -o out.jar --policy all --json
    assert_json stdout '.sites_inlined > 0'
    assert_no_file started
}
