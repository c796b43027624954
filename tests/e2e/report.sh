# shellcheck shell=bash
# report.html, as a browser shows it.

# shellcheck source=tests/e2e/training.lib.sh
source "$ROOT/tests/e2e/training.lib.sh"

# shellcheck disable=SC2016 # It is for gnuplot and the shell to misread.
readonly ODD='<img src=x>&amp;"'\''`touch hit`_^{TEXT0}'

# browse PAGE WIDTH: prints what Chromium finds on the page, as JSON. The page forbids scripts, so
# the one that looks is added to a copy without that rule.
browse() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --user-data-dir="$PWD/browser")
    (($(id -u) != 0)) || flags+=(--no-sandbox)
    sed '/Content-Security-Policy/d' "$1" | cat - "$ROOT/tests/e2e/report-probe.html" >probed.html
    chromium "${flags[@]}" --window-size="$2,900" --dump-dom "file://$PWD/probed.html" 2>browser.log |
        sed -n 's/.*data-found="\([^"]*\)".*/\1/p' | base64 --decode
}

assert_sound() {
    assert_json "$1" '.foreign == [] and .repeatedIds == 0 and .brokenReferences == 0 and (.overflows | not)'
    assert_json "$1" 'all(.figures[]; .width > 250 and .height > 100 and .shapes > 5)'
}

test_a_trainings_report_leads_with_the_verdict() {
    cp "$CALLS" "$ODD.jar"
    inline-learn train "$ODD.jar" "${QUICK[@]}" --repeats 2 --trials 3 -o out
    cp out/report.html first.html
    inline-learn report out
    assert_same_file first.html out/report.html
    assert_contains out/outcomes.csv ',1,access'
    sed -i 's|Main.main[^>]*>Counter.add|<script>x</script>|' out/outcomes.csv
    inline-learn report out
    browse out/report.html 600 >found.json
    assert_sound found.json
    assert_equal "Training of $ODD.jar" "$(jq -r .title found.json)"
    assert_json found.json ".lead | startswith(\"Verdict: $(jq -r .verdict out/summary.json). \")"
    assert_json found.json '[.figures[].name] | length == 14 and .[:5] == ["Speedup by strategy",
        "Speedup by trial", "Error during training", "The noise of repeated measurements", "callee_size"]'
    assert_json found.json 'any(.rows[]; .[0] == "<script>x</script>(I)V#0" and .[3] == "--whole-program.")'
    assert_json found.json 'any(.rows[]; (.[0] | endswith("Main.square(I)I#0")) and (.[2] | endswith("%")))'

    run env PATH=/nowhere "$INLINE_LEARN" report out
    assert_status 0
    assert_contains stderr 'gnuplot is not installed'
    assert_lacks out/report.html '<svg'
    assert_contains out/report.html 'Main.square'

    cp out/report.html last.html
    echo '{"version": 1, ' >out/summary.json
    assert_fails 1 out/summary.json inline-learn report out
    assert_same_file last.html out/report.html
    rm out/{summary.json,weights.csv,outcomes.csv}
    inline-learn report out
    assert_contains out/report.html 'No verdict'
    assert_fails 1 'holds neither' inline-learn report .
}

test_a_studys_names_stay_text() {
    copy_programs "$ODD" '=1+1'
    inline-learn crossval "$ODD.jar" '=1+1.jar' --timing wall --repeats 1 --trials 2 --runs 2 -o out
    assert_no_file hit
    assert_matches out/crossval.csv "^'=1\+1,"
    browse out/report.html 1200 >found.json
    assert_sound found.json
    assert_json found.json '.lead | startswith("Verdict: ")'
    assert_json found.json '.figures | length == 15'
    assert_equal "$ODD|=1+1|(mean)" "$(jq -r '.figures[0].texts | .[index("=1+1") - 1:][:3] | join("|")' found.json)"
}
