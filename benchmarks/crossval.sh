#!/bin/bash
# The leave-one-out study on one target, and that target's built-in weights.
#
# usage: crossval.sh interpreter|c1|tiered|no-inline
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"
# shellcheck source=benchmarks/rounds.lib.sh
source benchmarks/rounds.lib.sh
# shellcheck source=benchmarks/study.lib.sh
source benchmarks/study.lib.sh

# judge_means WHAT JQ_FILTER COMPARISON: the filter sees each strategy's geometric mean.
judge_means() {
    verdict "$1" "$(jq ".geometric_mean | map_values(.speedup) | $2" "$study/crossval.json")" "$3"
}

use_target "${1-}"
copy_tool
read -ra programs <<<"${PROGRAMS:-$REAL_PROGRAMS $(further fitted)}"
rows=$(for program in "${programs[@]}"; do
    echo "$program,$(training_argument "$program"),$(about "$program" "$ARGUMENT")"
done)
study "$MEASUREMENT" "$rows" --target "$TARGET" --whole-program --trials "${TRIALS:-100}"
inline_learn fit "${programs[@]/#/$study/programs/}" -o "$(dirname "$TABLE")/weights-$TARGET.csv"
show_study
if [[ $TARGET == interpreter || $TARGET == c1 ]]; then
    judge_means 'learned_cross over heuristic' '.learned_cross / .heuristic' '> 1'
    judge_means 'learned_cross over fully_inlined' '.learned_cross / .fully_inlined' '> 1'
    judge_means "learned_cross's share of learned_same's gain" \
        'if .learned_same > 1 then (.learned_cross - 1) / (.learned_same - 1) else 0 end' '>= 0.7'
    judge_means 'learned_same over best_encountered' '.learned_same / .best_encountered' '>= 0.985'
fi
"$all_met" || exit 3
