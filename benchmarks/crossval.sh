#!/bin/bash
# The leave-one-out study on one target, and that target's built-in weights.
#
# It takes no PROGRAMS or TRIALS, since a part of the study must not pass for the whole.
#
# usage: crossval.sh interpreter|c1|tiered|no-inline
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"
# shellcheck source=benchmarks/rounds.lib.sh
source benchmarks/rounds.lib.sh
# shellcheck source=benchmarks/study.lib.sh
source benchmarks/study.lib.sh

use_target "${1-}"
copy_tool
read -ra programs <<<"$REAL_PROGRAMS $(further fitted)"
rows=$(for program in "${programs[@]}"; do
    echo "$program,$(training_argument "$program"),$(about "$program" "$ARGUMENT")"
done)
study "$MEASUREMENT" "$rows" --target "$TARGET" --whole-program --trials 100
"$tool" fit "${programs[@]/#/$study/programs/}" -o "$(dirname "$TABLE")/weights-$TARGET.csv"
show_study
if [[ $TARGET == interpreter || $TARGET == c1 ]]; then
    for rival in heuristic fully_inlined; do
        judge_means "learned_cross's low end over $rival's high end" \
            ".learned_cross.ci95[0] / .$rival.ci95[1]" '> 1'
    done
    judge_means "learned_cross's share of learned_same's gain" 'map_values(.speedup - 1)
        | if .learned_same > 0 then .learned_cross / .learned_same else 0 end' '>= 0.7'
    judge_means 'learned_same over best_encountered' \
        '.learned_same.speedup / .best_encountered.speedup' '>= 0.985'
fi
"$all_met" || exit 3
