# shellcheck shell=bash
# Weights, decisions and profiles that were saved again, sorted or cut short on their way.

SAMPLES=$ROOT/tests/formats

# sites_with KIND [FILE]: the table of sites, with FILE as the weights, decisions or profile.
sites_with() {
    local jar=calls.jar
    [[ $1 != profile ]] || jar=counts.jar
    inline-learn sites "$FIXTURES/$jar" --policy passes-only ${2:+"--$1=$2"}
}

# As a spreadsheet in Germany saves it. Only ids are quoted, and they hold no comma.
german_copy() {
    sed -E '/^#/!{s/,/;/g; s/([0-9])\.([0-9])/\1,\2/g}; s/^#.*/"&";;/; s/$/\r/; 1s/^/\xef\xbb\xbf/' "$1"
}

test_saved_and_sorted_copies_read_the_same() {
    local kind copy
    for kind in weights decisions profile; do
        sites_with "$kind" "$SAMPLES/$kind-v1.csv" >expected
        sites_with "$kind" >without
        ! cmp -s expected without || fail "the $kind sample changes nothing"
        german_copy "$SAMPLES/$kind-v1.csv" >german.csv
        sort german.csv >german-sorted.csv
        sort "$SAMPLES/$kind-v1.csv" >sorted.csv
        tac "$SAMPLES/$kind-v1.csv" >reversed.csv
        for copy in german german-sorted sorted reversed; do
            sites_with "$kind" "$copy.csv" >"$kind-$copy"
            assert_same_file expected "$kind-$copy"
        done
    done
}

test_a_cut_inside_the_last_row_is_refused() {
    local kind
    for kind in weights decisions profile; do
        head -n -1 "$SAMPLES/$kind-v1.csv" | head -c -2 >cut.csv
        assert_fails 1 "cut.csv, line $(grep -c '' cut.csv): the file is cut short" \
            sites_with "$kind" cut.csv
    done
}

test_an_error_shows_control_characters_as_escapes() {
    sed 's/^constant,/\x1b[2J,/' "$SAMPLES/weights-v1.csv" >odd.csv
    assert_fails 1 "unknown term '\\x1b[2J'" sites_with weights odd.csv
}

test_a_saved_table_of_sites_that_lost_rows_is_refused() {
    inline-learn sites "$FIXTURES/calls.jar" -o sites.csv
    head -n -3 sites.csv >cut.csv
    assert_fails 1 'the file is cut short' sites_with decisions cut.csv
}

test_a_header_without_rows_gives_a_warning() {
    local kind
    for kind in decisions profile; do
        grep -E '^(#|kind,|site,decision)' "$SAMPLES/$kind-v1.csv" >bare.csv
        run sites_with "$kind" bare.csv
        assert_status 0
        assert_contains stderr 'warning: bare.csv has a header but no rows'
        run sites_with "$kind" "$SAMPLES/$kind-v1.csv"
        assert_lacks stderr 'no rows'
    done
}
