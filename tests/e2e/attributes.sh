# shellcheck shell=bash
# The attributes as `sites` prints them. The values are worked out from tests/fixtures/sites.

test_each_attribute_has_a_raw_and_a_scaled_column() {
    inline-learn sites "$FIXTURES/sites.jar" >sites.csv
    local pair name raw
    for pair in callee_size=6 caller_size=4 expansion=2.5 arguments=3 constant_arguments=1 \
        callee_callers=3 callee_sites=0 caller_sites=2 live_locals=1 loop_depth=0; do
        name=${pair%=*} raw=${pair#*=}
        sqlite3 :memory: '.import --csv sites.csv sites' '.mode json' \
            "SELECT 0 + $name AS raw, 0 + ${name}_scaled AS scaled FROM sites
             WHERE site = 'Main.twice(I)I>Main.sum(III)I#0'" >"$name.json"
        assert_json "$name.json" ".[0] | .raw == $raw and (.scaled - (1 + $raw | log) | fabs) < 1e-9"
    done
}
