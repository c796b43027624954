#!/bin/bash
# The inlining paper's study on the three stand-ins, with its learner and with the default one.
# shellcheck source=benchmarks/measure.lib.sh
source "$(dirname "$0")/measure.lib.sh"
# shellcheck source=benchmarks/study.lib.sh
source benchmarks/study.lib.sh

# The seconds in section 6 of Lhoták (2001), in the order of our columns.
readonly PUBLISHED='compress 19.1 18.63 15.64 16.56 16.2 17.92 15.07
illness 1.41 1.39 1.2 1.38 1.22 1.2 1.08
matrix 3.34 3.44 2.33 2.22 2.21 1.6 1.56'

copy_tool
rows=$(for program in compress illness matrix; do
    argument=$(($(about "$program" jit_argument) / 10))
    echo "$program,$argument,$argument"
done)
study paper-learner "$rows" --paper --trials 500
paper=$(show_study)
study paper-default "$rows" --target no-inline --whole-program --trials 500
printf '\nWith --paper:\n%s\n\nWith the default learner:\n%s\n\nIn the paper:\n' "$paper" "$(show_study)"
awk '{ printf "%s", $1; for (i = 3; i <= NF; i++) printf "\t%.3f", $2 / $i; print "" }' <<<"$PUBLISHED" |
    expand -t 18
