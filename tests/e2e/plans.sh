# shellcheck shell=bash
# Method plans: collecting, training, applying, serving and the study.

# shellcheck source=tests/e2e/optimizer.lib.sh
source "$ROOT/tests/e2e/optimizer.lib.sh"
# shellcheck source=tests/e2e/training.lib.sh
source "$ROOT/tests/e2e/training.lib.sh"

readonly MODEL=$ROOT/tests/formats/plan-model-v1
readonly XZ=$BENCHMARKS/xz.jar

# Ends the process when the test does.
keep_until_exit() {
    # shellcheck disable=SC2064 # The id is meant to be put in now.
    trap "kill $1 2>/dev/null || true" EXIT
}

# stand_in COMMAND: a server in pipes/, which runs the command to answer each request.
stand_in() {
    mkdir -p pipes
    [[ -p pipes/requests ]] || mkfifo pipes/{requests,responses}
    (
        exec <>pipes/requests 1<>pipes/responses
        while read -r first _; do
            if [[ $first == hello ]]; then echo ok; else eval "$1"; fi
        done
    ) &
    keep_until_exit $!
}

bit_names() {
    { inline-learn apply "$XZ" -o none.jar --disable-pass none 2>&1 || true; } |
        sed -n 's/,//g; s/.*the passes are \(.*\)/\1 inlining c2 c2-inlining early late/p'
}

# modifier NAME...: as the protocol writes it.
modifier() {
    local name
    for name in $(bit_names); do
        [[ " $* " == *" $name "* ]] && printf 1 || printf 0
    done
    echo
}

# profile_with_times JAR ARGUMENT...: in profile.csv, as if every method that ran had been sampled.
profile_with_times() {
    inline-learn profile "$1" -o counts.csv --no-samples --check exit --quiet -- "${@:2}"
    sed -n 'p; s/^method,/own-time,/p' counts.csv >profile.csv
}

test_collecting_resumes_and_probes_and_leaves_out_failed_runs() {
    local collect=(inline-learn plan collect "$XZ" -o out --json --whole-program --java ./java)
    # shellcheck disable=SC2016 # For the wrapper to expand.
    wrap_java '[[ -f spoil && $* == */explored/* ]] && rm spoil && echo other'
    "${collect[@]}" --trials 2 -- 1 >first.json
    assert_json first.json '.trials == 2 and .trials_failed == 0 and .methods_probed > 0 and .compile_seconds > 0'
    assert_equal '0|1' "$(query 'SELECT count(nullif(instr(drawn, 1), 0)), count(DISTINCT drawn) FROM plan_records')" 'the null runs'
    assert_equal 1 "$(query 'SELECT min(calls) > 0 AND max(seconds) > 0 FROM plan_records WHERE run = 2')" 'the probed run'
    assert_matches out/profile.csv '^own-time,"?org/tukaani/xz/'
    touch spoil
    run "${collect[@]}" --trials 4 -- 1
    assert_json stdout '.trials == 4 and .trials_failed == 1'
    assert_contains stderr 'run 3 is left out'
    assert_equal 0 "$(query 'SELECT count(*) FROM plan_records WHERE run = 3')" 'the records of the failed run'
    assert_equal "$(jq .methods stdout)" "$(query 'SELECT count(DISTINCT drawn) FROM plan_records WHERE run = 4')" 'modifiers in a run'
    assert_fails 1 'another argument list' "${collect[@]}" --trials 5 -- 2
    assert_fails 1 'is the folder of a' inline-learn train "$XZ" -o out -- 1
    assert_fails 1 'holds plans' inline-learn fit out -o weights.csv
    cp -r out other
    inline-learn plan train out -o one --json >one.json
    inline-learn plan train out other -o two --json >two.json
    assert_json two.json ".hot.merged.instances == 2 * $(jq .hot.merged.instances one.json) and .hot.merged.vectors == $(jq .hot.merged.vectors one.json)"
}

test_a_training_takes_over_the_folder_of_a_collection_with_no_run() {
    restore_sample
    sqlite3 out/experience.db 'DELETE FROM plan_records; DELETE FROM plan_runs'
    inline-learn train "$FIXTURES/calls.jar" -o out --trials 2 --repeats 1 --confirm-runs 2
    run inline-learn fit out -o weights.csv
    assert_status 0
}

test_a_folder_given_twice_is_bad_usage() {
    restore_sample
    assert_fails 2 'given twice' inline-learn plan train out ./out -o model
}

test_bisect_says_that_it_leaves_out_the_flags_of_plans() {
    run inline-learn bisect "$FIXTURES/workload.jar" --plans builtin
    assert_status 0
    assert_contains stderr "without the plans' flags for the JIT"
}

restore_sample() {
    mkdir out
    sqlite3 out/experience.db <"$ROOT/tests/formats/plans-v1.sql"
}

test_a_store_keeps_its_plans_when_passes_are_added() {
    restore_sample
    assert_equal 0 "$(query "SELECT count(*) FROM facts WHERE value LIKE '%guards%'")" 'facts that know the guards'
    inline-learn plan export out -o data --quiet
    assert_contains data/labels.csv "# bits: $(bit_names)"
    assert_contains data/records.csv 'out,1,sampled,Sample.m1()V,cold,c2,'
    assert_contains data/records.csv 'out,6,sampled,Sample.m0()V,cold,sccp identities algebra instances switches early,'
}

test_no_table_of_an_export_has_two_columns_of_one_name() {
    local table
    restore_sample
    inline-learn plan export out -o data --quiet
    assert_matches data/methods.csv '^folder,method,level,.*,store,'
    for table in data/*.csv; do
        assert_equal '' "$(grep -m 1 -v '^#' "$table" | tr , '\n' | sort | uniq -d)" "the repeated columns of $table"
    done
}

test_stock_liblinear_trains_on_the_export_and_agrees() {
    local level
    restore_sample
    run inline-learn plan train out -o model
    assert_matches stdout '^warm +[0-9]+ +[0-9]+ +[0-9]+ +[0-9.]+ +[0-9]+ +[2-9] '
    inline-learn plan export out -o data --quiet
    assert_equal "$(query 'SELECT count(*) FROM plan_records')" "$(grep -c '^out,' data/records.csv)" 'the records'
    inline-learn plan serve model --pipes pipes --quiet &
    keep_until_exit $!
    wait_until test -p pipes/requests
    exec 3>pipes/requests 4<pipes/responses
    for level in cold warm hot; do
        liblinear-train -q -s 4 -c 10 -B 1 "data/$level.txt" "data/$level.model"
        liblinear-predict -q "data/$level.txt" "data/$level.model" stock
        liblinear-predict -q "data/$level.txt" "model/$level.model" ours
        assert_same_file stock ours
        # The features again, from the scaled ones, and what the server says to them.
        awk -F '[ ,:]' -v level="$level" '
            NR == FNR { if ($1 == level) { least[$2] = $4; most[$2] = $5 }; next }
            { delete scaled; for (i = 2; i < NF; i += 2) scaled[$i] = $(i + 1); printf "%s", level
              for (i = 1; i <= 71; i++) printf " %.0f", least[i] + scaled[i] * (most[i] - least[i]); print "" }' \
            data/scaling.csv "data/$level.txt" >&3
        while read -r label; do
            read -r answer <&4
            # shellcheck disable=SC2046 # A word for each name.
            assert_equal "$(modifier $(sed -n "s/^$level,$label,//p" data/labels.csv))" "$answer" "$level label $label"
        done <stock
        [[ $level != warm ]] || (($(sort -u stock | wc -l) > 1)) || fail 'the sample has one answer only'
    done
    echo 'warm 1 2' >&3
    echo 'hello 2' >&3
    assert_equal $'error a request is a level and 71 numbers up to 65535\nerror this server speaks version 1 of the protocol' \
        "$(head -n 2 <&4)" 'the refusals'
    : >empty.txt
    liblinear-train -q -s 4 -B 1 empty.txt data/cold.model
    inline-learn apply "$CALLS" --plans data -o out.jar --quiet
    assert_fails 1 'would no longer fit' inline-learn plan export out -o model
}

test_a_server_gives_the_same_files_as_the_model() {
    local apply=(inline-learn apply "$XZ" --profile profile.csv --runtime-dir /srv --json) file
    profile_with_times "$XZ" 1
    inline-learn plan serve "$MODEL" --pipes pipes --quiet &
    keep_until_exit $!
    mkdir direct served again
    "${apply[@]}" --plans "$MODEL" -o direct/ >direct.json
    assert_json direct.json '.methods_planned > 0'
    wait_until test -p pipes/requests
    "${apply[@]}" --plan-server pipes -o served/ >/dev/null &
    "${apply[@]}" --plan-server pipes -o again/ >/dev/null
    wait $!
    for file in xz.jar{,.jvmargs,.directives,.commands}; do
        assert_same_file "direct/$file" "served/$file"
        assert_same_file "direct/$file" "again/$file"
    done
    assert_contains direct/xz.jar.jvmargs '=/srv/xz.jar.commands'
    assert_fails 1 'another server is using' inline-learn plan serve builtin --pipes pipes
}

test_a_dead_silent_or_wrong_server_is_an_error() {
    local apply=(inline-learn apply "$CALLS" -o out.jar --plan-server pipes --plan-timeout 1s)
    assert_fails 1 'start `inline-learn plan serve' "${apply[@]}"
    assert_fails 1 "MODEL --pipes 'a b'" inline-learn apply "$CALLS" -o out.jar --plan-server 'a b'
    mkdir pipes
    mkfifo pipes/{requests,responses}
    assert_fails 1 'none has been listening' "${apply[@]}"
    stand_in 'exit'
    assert_fails 1 'ended before it had answered' "${apply[@]}" --plan-timeout 100s
    stand_in 'echo 012; exit'
    assert_fails 1 "it answers '012', and not" "${apply[@]}" --plan-timeout 100s
    stand_in 'echo error no model; exit'
    assert_fails 1 'it refuses: no model' "${apply[@]}" --plan-timeout 100s
    stand_in :
    assert_fails 1 'no answer in 1 s' "${apply[@]}"
    assert_no_file out.jar
}

test_any_bits_give_a_correct_program_on_every_jdk() {
    local name jdk
    # shellcheck disable=SC2016 # For the server to expand.
    stand_in '[[ -n ${bits-} ]] || RANDOM=1; for _ in ${bits:=$(bit_names)}; do printf $((RANDOM % 2)); done; echo'
    mkdir 'a b#é'
    for name in vanishing-objects memory-and-loops synchronized-callee guarded-calls; do
        profile_with_times "$HAZARDS/$name.jar"
        inline-learn apply "$HAZARDS/$name.jar" -o 'a b#é/out.jar' --plan-server pipes --profile profile.csv \
            --policy all --check-ir --quiet
        "$JAVA_HOME/bin/java" -jar "$HAZARDS/$name.jar" >expected
        for jdk in $(jdks); do
            (cd / && "$jdk/bin/java" "@$OLDPWD/a b#é/out.jar.jvmargs" -jar "$OLDPWD/a b#é/out.jar") >actual 2>errors
            assert_same_file expected actual
            assert_equal "$(grep -c DirectivesFile 'a b#é/out.jar.jvmargs' || true)" "$(wc -l <errors)" 'lines on stderr'
            [[ ! -s errors ]] || assert_matches errors '^[0-9] compiler directives added$'
        done
    done
    JAVA_TOOL_OPTIONS="'-XX:VMOptionsFile=a b#é/out.jar.jvmargs'" java -jar 'a b#é/out.jar' >actual 2>errors
    assert_same_file expected actual
    assert_contains errors 'compiler directives added'
}

# Its methods `cold`, `warm` and `hot` get those levels. Two more are hot: one is missing
# from in.jar, and one has a name that HotSpot's patterns cannot spell.
make_levels() {
    cat >Main.java <<'JAVA'
public class Main {
    static int cold(int x) { return x * 31 + (x >> 3) + (x % 7 == 0 ? 1 : 2) + (x & 0); }

    static int warm(int x) { return x * 13 + (x >> 1) + small(x) + (x & 0); }

    static int hot(int x) { return x * 17 + (x >> 2) + small(x) + (x & 0); }

    static int small(int x) { return x + 1; }

    static class Plugin {
        static int plugged(int x) { return x * 19 + (x >> 4); }
    }

    static class Odd {
        static int oddé(int x) { return x * 23 + (x >> 5); }
    }

    public static void main(String[] args) {
        int total = 0;
        for (int i = 0; i < 12000; i++) total += cold(i) + hot(i) + (i < 100 ? warm(i) : 0) + Plugin.plugged(i) + Odd.oddé(i);
        System.out.println(total);
    }
}
JAVA
    build_jar in.jar --main Main Main.java
    inline-learn profile in.jar -o profile.csv --no-samples --quiet
    # shellcheck disable=SC2016 # They are classes.
    printf 'own-time,%s(I)I,,%d\n' Main.cold 1 Main.warm 10 Main.hot 1000 'Main$Plugin.plugged' 500 'Main$Odd.oddé' 500 >>profile.csv
    cp in.jar all.jar
    zip -qd in.jar "Main\$Plugin.class"
}

# plan_levels COLD WARM HOT: applies these names of bits to them, and inlines only `small`.
plan_levels() {
    printf '%s\n' "$@" >wanted
    run inline-learn apply in.jar -o out.jar --plan-server pipes --profile profile.csv --policy all --rewrite-all \
        '--exclude-site=Main.main([Ljava/lang/String;)V>Main'{.cold,.hot,.warm,\$Odd.oddé}'(I)I#0'
    assert_status 0
}

# compilations JDK FLAG...: each method that the JIT compiles, with its last level.
compilations() {
    "$1/bin/java" "${@:2}" @out.jar.jvmargs -Xbatch -XX:+PrintCompilation -cp out.jar:all.jar Main 2>&1 |
        sed -nE 's/.* ([1-4]) +Main[A-Za-z$]*::(cold|warm|hot|plugged|odd).*bytes\)$/\2 \1/p' | sort -s -k1,1 |
        awk '{ last[$1] = $2 } END { for (name in last) print name, last[name] }' | sort | xargs
}

test_each_bit_reaches_its_method_and_the_jit_obeys() {
    local jdk
    make_levels
    # shellcheck disable=SC2016 # For the server to expand.
    stand_in 'case $first in cold) row=1 ;; warm) row=2 ;; hot) row=3 ;; esac; modifier $(sed -n "${row}p" wanted)'
    plan_levels c2 'early inlining sccp identities algebra' ''
    assert_contains stderr 'classes that were not found'
    javap -c -p -cp out.jar Main >code
    assert_equal 'warm warm' "$(awk '/^  static/ { name = $3 } /Method small|iand/ { print substr(name, 1, 4) }' code | xargs)" \
        'the methods with a call or a needless operation'
    for jdk in $(jdks); do
        assert_equal 'cold 1 hot 4 odd 4 plugged 4 warm 3' "$(compilations "$jdk")" 'the compilations'
    done
    assert_equal 'cold 1 odd 4 plugged 4 warm 3' "$(compilations "$JAVA_HOME" -XX:CompileCommand=exclude,Main.hot)" \
        "the compilations under the user's own command"
    plan_levels late '' 'c2-inlining inlining'
    for jdk in $(jdks); do
        assert_equal 'cold 3 hot 4 odd 4 plugged 4' "$(compilations "$jdk")" 'the later compilations'
        "$jdk/bin/java" @out.jar.jvmargs -Xbatch -XX:+PrintInlining -cp out.jar:all.jar Main >/dev/null 2>inlining
        assert_matches inlining 'Main::small .*disallowed'
    done
}

test_c2_is_switched_off_when_the_plans_leave_it_little() {
    local jdk
    make_levels
    sed -i '/^own-time,Main.Plugin/d' profile.csv
    # shellcheck disable=SC2016 # For the server to expand.
    stand_in 'case $first in cold) row=1 ;; warm) row=2 ;; hot) row=3 ;; esac; modifier $(sed -n "${row}p" wanted)'
    plan_levels c2 early c2
    assert_contains stdout 'switch C2 off'
    assert_equal '' "$(grep -i directives out.jar.jvmargs || true)" 'the flags for directives'
    for jdk in $(jdks); do
        assert_equal 'cold 1 hot 1 odd 1 plugged 1 warm 1' "$(compilations "$jdk")" 'the compilations'
    done
    plan_levels '' c2 c2
    assert_equal 'cold 4 hot 1 odd 4 plugged 4' "$(compilations "$JAVA_HOME")" 'the compilations when the cold methods keep C2'
    printf '%s\n' c2 c2 '' >wanted
    inline-learn apply in.jar -o out.jar --plan-server pipes --profile profile.csv --runtime-dir /srv --json >kept.json
    assert_json kept.json '.c2_off == false'
    assert_contains out.jar.jvmargs '=/srv/out.jar.directives'
}

test_a_model_for_other_passes_or_features_is_refused() {
    local apply=(inline-learn apply "$CALLS" -o out.jar --plans model)
    assert_fails 1 'model is no model' "${apply[@]}"
    cp -r "$MODEL" model
    sed -i 's/^# bits: sccp/# bits: gvn/' model/labels.csv
    assert_fails 1 'another list of passes' "${apply[@]}"
    cp "$MODEL/labels.csv" model
    sed -i 's/,nodes,/,trees,/' model/scaling.csv
    assert_fails 1 'another list of features' "${apply[@]}"
    cp "$MODEL/scaling.csv" model
    truncate -s -9 model/warm.model
    assert_fails 1 'warm.model: expected another weight' "${apply[@]}"
    assert_no_file out.jar
    restore_sample
    sqlite3 out/experience.db "UPDATE facts SET value = 'gvn' WHERE key = 'list of plan bits'"
    assert_fails 1 'another list of passes or features' inline-learn plan train out -o new
    assert_fails 2 '--select takes' inline-learn plan train out -o new --select worst
    assert_fails 2 'not both' "${apply[@]}" --plan-server pipes
    assert_fails 2 'needs a second word' inline-learn plan
}

test_the_built_in_model_works_with_any_profile() {
    run inline-learn apply "$XZ" -o out.jar --plans builtin
    assert_contains stderr 'the plans leave the JIT alone'
    assert_same_file /dev/null out.jar.jvmargs
    inline-learn profile "$XZ" -o profile.csv --quiet -- 25 # Long enough for C2 to take part.
    assert_matches profile.csv '^c2-time,'
    run inline-learn apply "$XZ" -o out.jar --plans builtin --profile profile.csv --max-stale 0 --policy heuristic --json
    assert_json stdout '.methods_planned > 0 and .sites_inlined > 0 and (.versions.plans | length) == 12'
    assert_equal "$(java -jar "$XZ" 1)" "$(java @out.jar.jvmargs -jar out.jar 1)" 'the output'
}

test_a_study_leaves_each_program_out() {
    local study=(inline-learn plan crossval --suite suite.csv -o study --trials 1 --runs 2 --iterations 2 --json)
    printf '%s\n' name,jar,args "<b>,$BENCHMARKS/matrix.jar,30" "exits,$FIXTURES/timed.jar,exit" >suite.csv
    run "${study[@]}"
    assert_status 0
    assert_contains stderr 'main ends the JVM'
    assert_json stdout '[.programs[].throughput.learned.ratio | type] == ["number", "null"]'
    inline-learn plan train study/programs/exits -o without --quiet
    assert_same_file without/scaling.csv study/programs/+*/model-startup/scaling.csv
    assert_contains study/report.html '<td>&#60;b&#62;</td>'
    assert_equal 3 "$(grep -c '<svg' study/report.html)" 'charts'
    cp study/plan-crossval.csv first.csv
    "${study[@]}" >/dev/null
    assert_same_file first.csv study/plan-crossval.csv
    # Made-up times, in which the learned plans halve both kinds.
    sed -i -E 's/^[0-9].*/2,8,1,4,2,8,2,8,2,8,2,8/' study/programs/*/rounds-startup.csv
    run "${study[@]}"
    assert_json stdout '.geometric_mean | [.startup.learned, .compile_time.learned, .startup.shuffled]
        | map(.ratio * 100 | round) == [200, 50, 100]'
}
