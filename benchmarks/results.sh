#!/bin/bash
# Every study, and the built-in weights and plan model that come of them.
#
# Studies rewrite files that the binary embeds, and another binary would start afresh. So each stage
# keeps the binary that it began with, until the last one has ended.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly TARGETS=(interpreter c1 tiered no-inline)
readonly MISSED=3
pinned=${SCRATCH:-results/bench}/unfinished
status=0

# begin_stage NAME
begin_stage() {
    export BINARY=$pinned/$1
    "${MAKE:-make}" study-programs
    if [[ -f $BINARY ]]; then
        echo "Going on with $BINARY; AGAIN=1 starts afresh."
    else
        install -D "${BUILD:-build}/inline-learn" "$BINARY.part"
        mv "$BINARY.part" "$BINARY"
    fi
}

# part NAME [TARGET]: a missed goal holds up no other part.
part() {
    "benchmarks/$1.sh" "${@:2}" || status=$?
    ((status == 0 || status == MISSED)) || exit "$status"
}

[[ -z ${AGAIN-} ]] || rm -rf "$pinned"
begin_stage before-fitting
part versus-paper
part paper
for target in "${TARGETS[@]}"; do
    part crossval "$target"
done
begin_stage after-fitting
for target in "${TARGETS[@]}"; do
    part built-in "$target"
done
part plans
begin_stage after-plans
part built-in-plans
rm -r "$pinned"
exit "$status"
