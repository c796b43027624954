#!/bin/bash
# The share of executed calls that each reason for refusing to inline costs.
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"

COLUMNS_MEASURED=mode,reason,percent_of_calls

# A site's id may hold commas, so the columns are counted from the end.
shares() {
    awk -F, -v mode="$1" '
        { sub(/\r$/, "") }
        NR == 1 { for (i = 1; i <= NF; i++) from_end[$i] = NF - i; next }
        {
            reason = $(NF - from_end["reason"])
            heat[reason == "" ? "inlined" : reason] += $(NF - from_end["heat"])
            total += $(NF - from_end["heat"])
        }
        END { for (reason in heat) if (heat[reason] > 0)
                  printf "%s,%s,%.3f\n", mode, reason, 100 * heat[reason] / total }' | sort
}

measure_one() {
    local flag mode
    inline_learn profile "$2" --no-samples -o "$3/profile.csv" -- "$(about "$1" jit_argument)" >"$3/profile.json"
    for flag in '' --whole-program; do
        mode=${flag:-default}
        "$tool" sites "$2" --java "$(command -v "$JAVA")" --policy all --profile "$3/profile.csv" \
            ${flag:+"$flag"} | shares "${mode#--}"
    done
}

measure_all "$REAL_PROGRAMS"
echo 'Mean percent of executed calls:'
# shellcheck disable=SC2016 # The variable is jq's.
figure '(map(.program) | unique | length) as $programs | group_by([.mode, .reason])[]
    | "  \(.[0].mode) \(.[0].reason) \(map(.percent_of_calls) | add / $programs * 100 | round / 100)"'
finish
