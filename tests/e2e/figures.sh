# shellcheck shell=bash
# shellcheck disable=SC2016 # The wrapper expands its own lines.
# --time-regex and --score-regex, on made-up figures.

# shellcheck source=tests/e2e/training.lib.sh
source "$ROOT/tests/e2e/training.lib.sh"

# prints TEXT_OF_A TEXT_OF_B OPTION...
prints() {
    printf '%b' "$1" >a.txt
    printf '%b' "$2" >b.txt
    cp "$CALLS" a.jar
    cp "$CALLS" b.jar
    wrap_java 'exec cat "${jar%.jar}.txt" >&"${STREAM:-1}"'
    inline-learn compare a.jar b.jar --java ./java --runs 2 --json "${@:3}"
}

test_times_and_scores_point_opposite_ways() {
    run prints 'ok, took 10 ms\n' 'ok, took 2.5e0 ms\n' --time-regex 'took ([\d.e]+) ms'
    assert_json stdout '(.speedup * 1000 | round) == 4000 and .figure == "time-regex" and .seconds_a == null'
    run prints 'x 10\nx 40\n' 'x 80\nx 80\n' --score-regex '^x (\d+)$'
    assert_json stdout '(.speedup * 1000 | round) == 4000'
    STREAM=2 run prints 3 6 --time-regex '\d'
    assert_json stdout '(.speedup * 1000 | round) == 500'
}

test_the_rest_of_the_line_is_still_checked() {
    assert_fails 1 'prints something other' prints 'sum 1 in 10 ms\n' 'sum 2 in 5 ms\n' --time-regex '(\d+) ms'
}

test_a_missing_or_unusable_figure_is_an_error() {
    assert_fails 1 'b.jar: it printed nothing that matches' prints '1 ms' 'soon' --time-regex '(\d+) ms'
    assert_fails 1 "its figure is '0'" prints '0 ms' '1 ms' --time-regex '(\d+) ms'
    assert_fails 1 "its figure is '1,5'" prints '1,5 ms' '1 ms' --time-regex '(\S+) ms'
    assert_fails 2 'missing closing parenthesis' prints 1 1 --time-regex '(\d'
    assert_fails 2 'not both' prints 1 1 --time-regex 1 --score-regex 1
    assert_fails 2 'a duet would distort' prints 1 1 --time-regex 1 --timing duet
}

test_training_learns_from_the_score() {
    wrap_java 'case $jar in */trial-*) echo score 30 ;; */instrumented/*) echo score 1 ;; *) echo score 20 ;; esac'
    run "${TRAIN[@]}" --java ./java --trials 1 --score-regex 'score (\d+)' --json
    assert_json stdout '.verdict == "faster" and (.speedup * 100 | round) == 150 and .figure == "score-regex"'
    assert_contains out/report.html 'own score'
    assert_fails 1 'another --score-regex' "${TRAIN[@]}" --java ./java --trials 2
}
