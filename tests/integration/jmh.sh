# shellcheck shell=bash
# Real JMH. No test depends on a speed: scores differ by the work that a flag asks for.

readonly JMH=$BUILD/jmh
readonly BRIEF=(-f 1 -wi 0 -i 1 -r 100ms)

test_training_profiles_the_forks_and_carries_over_to_production() {
    run inline-learn train "$JMH/benchmarks.jar" -o out --target c1 --trials 1 --repeats 1 --confirm-runs 2 \
        --json -- -f 1 -wi 0 -i 1 -r 10ms squares
    assert_json stdout '.figure == "jmh" and .trials == 1 and .trials_failed == 0'
    inline-learn profile "$JMH/benchmarks.jar" -o unforked.csv --quiet -- -f 0 -wi 0 -i 1 -r 10ms squares
    assert_contains unforked.csv 'Square.area'
    inline-learn profile "$JMH/benchmarks.jar" -o profile.csv --quiet -- "${BRIEF[@]}" -rf csv -p copies=7
    # Each receiver is from another fork, and the loop shows the user's parameter.
    assert_matches profile.csv '^receiver,.*,shapes/Shapes[$]Square,'
    assert_matches profile.csv '^receiver,.*,shapes/Shapes[$]Strip,'
    assert_equal 8 "$(awk -F, '$2 ~ /^"?shapes.Shapes.total/ { count[$1] = $4 } END { print count["loops"] / count["method"] }' profile.csv)" 'tests of the loop a call'
    assert_lacks profile.csv '>org/apache/'
    assert_contains out/decisions.csv 'bench/ShapesBenchmark.squares'
    run inline-learn apply "$JMH/production.jar" --decisions out/decisions.csv --profile profile.csv --max-stale 0 -o fast.jar --json
    assert_json stdout '.stale_rows == 0'
    assert_lacks stderr 'no rows'
}

test_its_own_classes_are_left_alone() {
    inline-learn apply "$JMH/benchmarks.jar" --policy all --whole-program --rewrite-all -o out.jar --quiet
    unzip -q "$JMH/benchmarks.jar" -d before
    unzip -q out.jar -d after
    assert_equal 'bench/ShapesBenchmark.class shapes' \
        "$(diff -rq before after | sed -E 's|^Files before/(shapes\|[^ ]*).*|\1|; s|^shapes.*|shapes|' | uniq | xargs)" 'what changed'
}

test_scores_of_opposite_modes_are_combined() {
    # With a mode read the wrong way, or a fork that misses the flag, the ratio would be 1 or 100.
    run inline-learn compare "$JMH"/benchmarks.jar{,} --jvm-arg-a -Dwork=10000 --jvm-arg '-Dtext=a "b" c' --target interpreter --runs 2 --json -- "${BRIEF[@]}" -p copies=30
    assert_json stdout '.figure == "jmh" and .speedup > 800'
}

test_a_benchmark_that_throws_or_is_missing_fails() {
    assert_fails 1 'the total is 0' inline-learn profile "$JMH/benchmarks.jar" -o profile.csv -- "${BRIEF[@]}" -p copies=-1 -foe false
    assert_fails 1 'No matching benchmarks' inline-learn profile "$JMH/benchmarks.jar" -o profile.csv -- nothing
    assert_fails 1 'JMH left no scores' inline-learn profile "$JMH/benchmarks.jar" -o profile.csv -- -l
    assert_fails 1 'runs JMH' inline-learn plan collect "$JMH/benchmarks.jar" -o plans
}
