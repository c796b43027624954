#!/bin/bash
# The leave-one-out study of method plans, and the built-in plan model.
#
# It takes no PROGRAMS or TRIALS, since a part of the study must not pass for the whole.
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"
# shellcheck source=benchmarks/study.lib.sh
source benchmarks/study.lib.sh

copy_tool
read -ra programs <<<"$REAL_PROGRAMS"
begin_study plans "$(for program in "${programs[@]}"; do
    argument=$(about "$program" jit_argument)
    echo "$program,$((argument / 2)),$argument"
done)"
"$tool" plan crossval --java "$(command -v "$JAVA")" --json --suite "$study/suite.csv" -o "$study" \
    --runs "${ROUNDS:-30}" >"$study/crossval.json"
keep_study plans plan-crossval.csv
"$tool" plan train "${programs[@]/#/$study/programs/}" -o "$(dirname "$TABLE")/plans"
judge_means 'Start-up' .startup.learned.ratio '>= 1.12'
judge_means 'Share of the compile time' .compile_time.learned.ratio '<= 0.5'
for rival in c1_only hot_c2; do
    judge_means "Start-up's low end over $rival's high end" ".startup | .learned.ci95[0] / .$rival.ci95[1]" '> 1'
done
judge_means Throughput .throughput.learned.ratio '>= 0.98'
"$all_met" || exit 3
