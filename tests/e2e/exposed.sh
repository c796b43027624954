# shellcheck shell=bash
# Guards, late binding, vanishing objects and size limits really show in the bytecode.

# shellcheck source=tests/e2e/optimizer.lib.sh
source "$ROOT/tests/e2e/optimizer.lib.sh"

# build OPTION...: optimizes by a profile, and runs with the usual receivers and with others.
build() {
    cp "$FIXTURES/exposed.jar" in.jar
    [[ -f timed.csv ]] || inline-learn profile --no-samples in.jar -o timed.csv -q >/dev/null
    # As if the run had taken a tenth of a second, however busy the machine is.
    awk -F, -v OFS=, '/^(method|site),/ { $NF = $(NF - 1) * 10 } 1' timed.csv >profile.csv
    run inline-learn apply in.jar -o out.jar --profile profile.csv --check-ir --json "$@"
    assert_status 0
    assert_equal "$(java -jar in.jar; java -jar in.jar other)" \
        "$(java -jar out.jar; java -jar out.jar other)" 'the output'
    javap -J-XX:TieredStopAtLevel=1 -c -p -cp out.jar Main >listing
}

code_of() {
    sed -n "/^  static int $1(/,/^\$/p" listing
}

# assert_count N METHOD EXTENDED_REGEX: so many of its instructions match.
assert_count() {
    assert_equal "$1" "$(code_of "$2" | grep -cE -- "$3")" "'$3' in $(code_of "$2")"
}

test_guards_follow_the_profile_and_keep_the_call() {
    build --policy all --target interpreter
    assert_count 1 one 'instanceof.*Square'
    assert_count 2 one 'getfield.*side'
    assert_count 1 one invokeinterface
    assert_equal 'Square Line' "$(code_of two | sed -n 's/.*instanceof.*Main.//p' | xargs)"
    assert_count 1 shared instanceof
    assert_count 2 shared invokeinterface
    assert_count 1 looped instanceof
    # No jump goes back to the test.
    local test
    test=$(code_of looped | awk '/instanceof/ { print $1 + 0 }')
    assert_equal '' "$(code_of looped | awk -v test="$test" '$2 ~ /^(if|goto)/ && $3 <= test')"
}

test_only_a_jit_compares_classes() {
    build --policy all --target interpreter
    assert_count 0 open 'getClass|instanceof'
    build --policy all --target c1
    assert_count 1 open getClass
    assert_count 1 open 'invokevirtual.*next'
}

test_a_revealed_receiver_needs_no_guard() {
    build --policy all --target interpreter
    assert_count 0 bound 'invokeinterface|invokestatic|instanceof'
    assert_count 1 bound iconst_4
}

test_guards_and_devirtualization_can_be_switched_off() {
    build --policy all --target interpreter --disable-pass guards
    assert_count 0 one instanceof
    assert_count 1 one invokeinterface
    assert_count 0 bound invokeinterface
    build --policy all --target interpreter --disable-pass guards --disable-pass devirtualize
    assert_count 1 bound invokeinterface
}

test_objects_boxes_and_locks_vanish() {
    build --policy all --target interpreter
    assert_count 0 values ': new |invoke|monitor'
    assert_count 1 values ireturn
    assert_count 0 iterated ': new |Integer|invokeinterface'
    build --policy all --target interpreter --disable-pass scalars
    assert_count 3 values ': new '
}

test_a_small_hot_method_stays_small_for_a_jit() {
    build --target interpreter
    assert_count 0 small 'invokestatic.*mix'
    build --target c1
    assert_count 3 small 'invokestatic.*mix'
}

# last_offset: of the instructions of `medium`.
last_offset() {
    code_of medium | awk -F: '/ireturn/ { print $1 + 0 }'
}

# write_eager_weights: TARGET.csv wants every small call.
write_eager_weights() {
    local target
    for target in interpreter c1 tiered; do
        sed -E "s/^# target: .*/# target: $target/; /^(term|constant),/!s/,.*/,0/" \
            "$ROOT/tests/formats/weights-v1.csv" >"$target.csv"
    done
}

# decide_for METHOD: decisions.csv inlines all its sites.
decide_for() {
    awk -F, -v caller="^\"?Main.$1[(]" 'BEGIN { print "# version: 1\nsite,decision" }
        $1 == "site" && $2 ~ caller { print $2 ",1" }' profile.csv >decisions.csv
}

test_a_jit_gets_a_guard_only_by_a_decision() {
    local target
    write_eager_weights
    build --weights interpreter.csv --max-growth 0
    assert_count 1 one instanceof
    decide_for one
    for target in c1 tiered; do
        build --weights "$target.csv" --max-growth 0
        assert_count 0 one 'instanceof|getClass'
        build --weights "$target.csv" --max-growth 0 --decisions decisions.csv
        assert_count 1 one 'instanceof|getClass'
    done
}

test_a_hot_method_passes_the_limit_of_c2_only_by_a_decision() {
    write_eager_weights
    build --weights c1.csv --max-growth 0
    assert_count 0 medium 'invokestatic.*mix'
    (($(last_offset) > 325)) || fail 'the method does not reach the limit'
    build --weights tiered.csv --max-growth 0
    (($(last_offset) > 250 && $(last_offset) < 325)) || fail "the method ends at $(last_offset)"
    decide_for medium
    build --weights tiered.csv --max-growth 0 --decisions decisions.csv
    assert_count 0 medium 'invokestatic.*mix'
}

# assert_growth LEAST MOST: in percent.
assert_growth() {
    assert_json stdout "(.code_bytes_out / .code_bytes_in - 1) * 100 | . >= $1 and . <= $2"
}

test_growth_comes_near_its_limit_and_not_past_it() {
    local percent
    inline-learn profile --no-samples "$BENCHMARKS/sat.jar" -o profile.csv -q -- 8 >/dev/null
    for percent in 2 5; do
        run inline-learn apply "$BENCHMARKS/sat.jar" -o out.jar --profile profile.csv --json \
            --target interpreter --whole-program --max-growth "$percent"
        assert_growth "$percent / 2" "$percent"
    done
    run inline-learn apply "$BENCHMARKS/jsoup.jar" -o out.jar --json --policy all --max-growth 10
    assert_growth 5 10
}

test_every_policy_spends_its_room_on_the_hot_sites() {
    local policy
    inline-learn profile --no-samples "$BENCHMARKS/jsoup.jar" -o profile.csv -q -- 2 >/dev/null
    for policy in heuristic all learned; do
        inline-learn sites "$BENCHMARKS/jsoup.jar" --profile profile.csv --target interpreter \
            --whole-program --policy "$policy" --max-growth 5 >sites.csv
        awk -F, '$(NF - 1) == 1 { kept += $(NF - 5) } $NF == "growth" { dropped += $(NF - 5) }
            END { exit !(kept > dropped) }' sites.csv || fail "$policy drops most of the calls"
    done
}

test_idle_methods_are_optimized_only_for_their_room() {
    local apply=(inline-learn apply "$BENCHMARKS/xz.jar" -o out.jar --json --policy passes-only) changed
    changed=$("${apply[@]}" | jq .methods_changed)
    run "${apply[@]}" --max-growth 5
    assert_json stdout ".methods_changed > 0 and .methods_changed < $changed"
}

test_the_passes_alone_keep_the_limit_too() {
    local i
    {
        echo 'public class Main { public static void main(String[] args) { int total = 0;'
        echo 'for (int i = 0; i < 50000; i++) {'
        for i in {1..300}; do echo "total += m$i(i, total);"; done
        echo '} System.out.println(total); }'
        for i in {1..300}; do
            echo "static int m$i(int a, int b) { return Math.max(a, b) * $i + Math.min(a, b * 7)
                + a * a * b * b + (a ^ b) * (a | b) * (a & b) + (a >> b) * (b >> a); }"
        done
        echo '}'
    } >Main.java
    build_jar in.jar --main Main Main.java
    inline-learn profile --no-samples in.jar -o profile.csv -q >/dev/null
    local apply=(inline-learn apply in.jar -o out.jar --profile profile.csv --json --target interpreter)
    run "${apply[@]}" --policy passes-only
    assert_growth 10 100
    run "${apply[@]}" --policy passes-only --max-growth 5
    assert_growth -100 5
    assert_same_run "$JAVA_HOME" in.jar out.jar
}

# methods_with_heat TARGET: of those that call `twice`.
methods_with_heat() {
    inline-learn sites in.jar --target "$1" |
        awk -F, '/>Main.twice/ && $(NF - 5) > 0 { print substr($1, 6, 5) }' | sort -u | xargs
}

test_a_guess_leaves_a_large_method_to_c2() {
    printf 'public class Main {
        static int twice(int a) { return 2 * a; }
        static int small(int a) { return twice(a); }
        static int large(int a) { %s return a; }
        public static void main(String[] args) { System.out.println(small(1) + large(1)); }
    }' "$(printf 'a += twice(a);%.0s' {1..50})" >Main.java
    build_jar in.jar --main Main Main.java
    assert_equal 'large small' "$(methods_with_heat c1)"
    assert_equal small "$(methods_with_heat tiered)"
}
